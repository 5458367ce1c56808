"""For each opcode, a statement of inline assembly that clang compiles to it."""
