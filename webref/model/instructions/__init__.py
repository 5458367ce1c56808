"""Instructions and opcodes, with their operands, operations and costs."""
