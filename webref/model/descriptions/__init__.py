"""Prose that is quoted from LLVM's and the vendors' manuals."""
