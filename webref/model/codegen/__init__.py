"""The options and the passes of the code generator."""
