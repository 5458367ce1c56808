"""How to compile for each target, as far as its records do not say."""
