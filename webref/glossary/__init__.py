"""What the parts of names mean. The words are data, one file for each target; reading.py has the format."""
