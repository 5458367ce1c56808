"""Searchable tables and enums."""
