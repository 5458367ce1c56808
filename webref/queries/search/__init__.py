"""Search results and their help."""
