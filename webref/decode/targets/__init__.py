"""What a target's C++ adds to its records. dialects.py joins each `DIALECTS`, keyed by its name."""
