"""Finds and runs LLVM's programs, for the indexer, `verify` and the server alike. It downloads nothing."""
