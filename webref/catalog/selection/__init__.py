"""Instruction selection, from the records and from llvm-tblgen's selector back ends."""
