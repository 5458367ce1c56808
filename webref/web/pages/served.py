"""The modules whose pages are served and exported."""

from webref.web.pages import (
    codegen,
    compiling,
    diff,
    encodings,
    entries,
    explain,
    home,
    registers,
    search,
    selection,
    source,
)

ALL_PAGES = (
    codegen.pages,
    compiling.pages,
    diff.pages,
    encodings.pages,
    entries.pages,
    explain.pages,
    home.pages,
    registers.pages,
    search.pages,
    selection.pages,
    source.pages,
)
