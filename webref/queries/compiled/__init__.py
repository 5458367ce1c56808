"""What intrinsics, builtins and IR instructions compile to, and the way back from an opcode."""
