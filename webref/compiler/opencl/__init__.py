"""OpenCL's builtins, compiled with clang and libclc's bitcode."""
