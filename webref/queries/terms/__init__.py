"""What the manuals define."""
