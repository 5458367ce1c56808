"""The indexed tree: its units, files, symbols and tests."""
