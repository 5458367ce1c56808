"""The forms in which people paste machine code. `reading.read_pasted` tells them apart."""
