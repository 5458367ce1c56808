"""What programs call: intrinsics, builtins and C functions, and the code that each compiles to."""
