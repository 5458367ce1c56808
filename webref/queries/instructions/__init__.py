"""Instructions, and the opcodes that gather them by mnemonic."""
