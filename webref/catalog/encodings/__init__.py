"""The bits of instructions."""
