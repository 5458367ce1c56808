"""Clang's builtins."""
