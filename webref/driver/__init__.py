"""Compiles a reader's own code, confined. It reads no snapshot; `compiler` is for the indexer's examples."""
