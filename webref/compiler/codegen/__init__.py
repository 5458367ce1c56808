"""Options and passes, as llc lists them."""
