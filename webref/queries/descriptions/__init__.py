"""What an operation does, in words, and where those words come from."""
