"""HTML that a page repeats hundreds of times, for which a template's macro is several times too slow."""
