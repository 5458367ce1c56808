"""Records, classes and multiclasses."""
