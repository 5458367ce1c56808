"""What Clang needs to be told for each target, and which headers it has for it."""
