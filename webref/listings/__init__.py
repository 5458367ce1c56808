"""Reads a compiler's assembly, a disassembly or an object file, and works out what its code does."""
