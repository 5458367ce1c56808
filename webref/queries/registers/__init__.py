"""Registers, their classes, calling conventions and the codes of inline assembly."""
