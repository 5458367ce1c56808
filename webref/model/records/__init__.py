"""TableGen records, with their values, classes and tables."""
