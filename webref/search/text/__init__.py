"""Finds source files and their lines."""
