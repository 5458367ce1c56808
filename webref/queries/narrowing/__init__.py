"""A page as it holds for one processor."""
