"""How every layer reads bytes as text and lines."""
