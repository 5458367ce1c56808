"""The forms in which people paste machine code. `pasted_bytes.read_pasted` tells them apart."""
