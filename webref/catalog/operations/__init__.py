"""What an instruction computes, read from the patterns that select it."""
