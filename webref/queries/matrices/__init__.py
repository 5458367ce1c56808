"""Which lane and register holds each element of a matrix instruction's operands."""
