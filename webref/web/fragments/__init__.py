"""Source lines and bit cells, for which a template's macro is several times too slow."""
