"""The definitions and references in TableGen text; llvm-tblgen's dump to records."""
