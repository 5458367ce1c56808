"""Explains a pasted failure of instruction selection or of the legalizer."""
