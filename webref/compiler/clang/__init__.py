"""Compiles calls in C: of Clang's builtins, and of the intrinsics in its headers."""
