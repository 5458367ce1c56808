"""Three steps: understand.py reads a query, find.py answers it, and queries/search presents it."""
