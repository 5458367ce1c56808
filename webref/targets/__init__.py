"""What webref knows of each of LLVM's targets that no record says. Each has a TOML file here."""
