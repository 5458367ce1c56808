"""Joins the analyses of all files into one table of symbols, for `passes/navigation.py`."""
