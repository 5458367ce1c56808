"""Source files, and the names in them."""
