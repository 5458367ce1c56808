"""Finds the edits behind a changed record.

llvm-tblgen says what a value is, but not what it was computed from. So this package evaluates just the
changed field again, and each value carries the edited lines that went into it. The result counts only where
it equals tblgen's.
"""
