/* One of clang's headers for CUDA includes a file of this name, and needs nothing from it. */
