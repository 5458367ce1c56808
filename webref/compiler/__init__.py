"""Asks llc and clang what intrinsics, builtins and IR instructions compile to."""
