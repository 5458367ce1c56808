"""The bits of instructions, and the formats that they share."""
