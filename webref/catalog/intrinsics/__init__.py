"""LLVM's intrinsics."""
