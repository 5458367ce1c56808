"""Finds entries, and ranks them."""
