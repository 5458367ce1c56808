"""Reads the intrinsics of Clang's headers, with clang itself."""
