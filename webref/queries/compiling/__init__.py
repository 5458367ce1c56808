"""The page that compiles a reader's own code."""
