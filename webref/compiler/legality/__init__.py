"""What the legalizer of GlobalISel does with each generic opcode, as llc tells."""
