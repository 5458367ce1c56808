"""Processors and their features."""
