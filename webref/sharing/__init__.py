"""A snapshot as one file, and bringing such a file into an index."""
