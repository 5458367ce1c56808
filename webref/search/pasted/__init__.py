"""What pasted text, or the text of a test, is about."""
