"""A cross-linked reference to LLVM's TableGen sources, their records and the generated tables."""
