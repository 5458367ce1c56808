"""What is particular to X86."""
