"""The MCP server: the terminal's answers, for coding agents."""
