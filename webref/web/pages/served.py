"""The modules whose pages are served and exported."""

from webref.web.pages import (
    builtins,
    classes,
    descriptions,
    diff,
    encodings,
    home,
    instructions,
    intrinsics,
    lists,
    opencl,
    processors,
    records,
    search,
    source,
    symbols,
    tables,
)

ALL_PAGES = (
    builtins.pages,
    classes.pages,
    descriptions.pages,
    diff.pages,
    encodings.pages,
    home.pages,
    instructions.pages,
    intrinsics.pages,
    lists.pages,
    opencl.pages,
    processors.pages,
    records.pages,
    search.pages,
    source.pages,
    symbols.pages,
    tables.pages,
)
