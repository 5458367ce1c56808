"""Instruction selection: DAG nodes, generic opcodes and their patterns."""
