"""llvm-objdump and llvm-mc read and write the text. Every start of theirs while serving is here."""
