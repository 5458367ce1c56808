"""The lines that use a symbol, by file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from webref.model.places import GENERATED_FOLDER
from webref.search.file_table import FileTable
from webref.store.snapshot import Snapshot
from webref.store.symbols import Use

DEFINING_ROLES = ("definition", "declaration")

_TARGETS = "llvm/lib/Target/"
_PREVIEW_FILES = 12
PREVIEW_ROWS = 8
_CONTEXT_BEFORE = 100
_CONTEXT_AFTER = 140
_NAME = re.compile(r"\b[A-Za-z_]\w*")
_AFFIXES = re.compile(r"^int_|RegClass(?:ID)?$")
_WORD = re.compile(r"\w*")

file_of: Callable[[Use], int] = attrgetter("file")


class Row(Struct, gc=False):
    """A line, cut to what stands around the name."""

    line: int
    before: str
    match: str
    after: str
    scope: str


class FileRows(Struct):
    path: str
    total: int
    rows: list[Row]


class References(Struct):
    """The first lines in each file that name a record."""

    name: str
    symbol: int | None = None
    total: int = 0
    note: str = ""  # what uses the record without spelling its name
    files: list[FileRows] = []


def record_references(snapshot: Snapshot, unit: str, name: str) -> References:
    symbols = snapshot.symbols
    symbol = next((found for found in symbols.records([name]) if unit in found.unit_names), None)
    if symbol is None:
        return References(name)
    uses = [use for use in symbols.uses([symbol.id])[symbol.id] if use.role not in DEFINING_ROLES]
    files = [list(own) for _, own in groupby(in_reading_order(snapshot, uses), file_of)]
    # Generated files come last, but are never the ones left out.
    paths = snapshot.cached(FileTable).paths
    generated = [own for own in files if paths[own[0].file].startswith(GENERATED_FOLDER)]
    chosen = files[: len(files) - len(generated)][:_PREVIEW_FILES] + generated[:_PREVIEW_FILES]
    shown = [file_rows(snapshot, name, own[:PREVIEW_ROWS], len(own)) for own in chosen]
    return References(name, symbol.id, sum(map(len, files)), symbol.note, shown)


def in_reading_order(snapshot: Snapshot, uses: Iterable[Use], own_folder: str = "") -> list[Use]:
    """One for each line. Those below `own_folder` come first; then TableGen, the targets' C++, other C++ and
    generated files, each by folder."""
    by_file: dict[int, dict[int, Use]] = defaultdict(dict)
    for use in uses:
        by_file[use.file].setdefault(use.line, use)
    paths = snapshot.cached(FileTable).paths

    def rank(file: int) -> tuple[bool, bool, bool, bool, list[str]]:
        path = paths[file]
        is_generated, is_own = path.startswith(GENERATED_FOLDER), path.startswith(own_folder)
        return (
            is_generated,
            not is_own,
            not path.endswith(".td"),
            not path.startswith(_TARGETS),
            path.rsplit("/", 1),
        )

    files = sorted(by_file, key=rank) if len(by_file) > 1 else by_file
    return [by_file[file][line] for file in files for line in sorted(by_file[file])]


def file_rows(snapshot: Snapshot, name: str, uses: Sequence[Use], total: int) -> FileRows:
    """The uses are all in one file."""
    file = snapshot.files.with_id(uses[0].file)
    texts = snapshot.files.lines_at(file, [use.line for use in uses])
    scope_of = snapshot.symbols.scope_name
    rows = [_row(use, text, name, scope_of(use.scope)) for use, text in zip(uses, texts, strict=True)]
    return FileRows(file.path, total, rows)


def _row(use: Use, text: str, name: str, scope: str) -> Row:
    if use.column:
        found = _WORD.match(text, use.column - 1)
    else:
        stem = name.removeprefix("int_")
        # No word before the last space ahead of the stem can hold it, and a generated line can be long.
        start = text.rfind(" ", 0, max(text.find(stem), 0)) + 1
        words = (word for word in _NAME.finditer(text, start) if stem in word[0])
        found = next((word for word in words if word[0] == name or _AFFIXES.sub("", word[0]) == stem), None)
    start, end = found.span() if found else (0, 0)
    before, after = text[:start].lstrip(), text[end:].rstrip()
    if len(before) > _CONTEXT_BEFORE:
        before = "…" + before[-_CONTEXT_BEFORE:]
    if len(after) > _CONTEXT_AFTER:
        after = after[:_CONTEXT_AFTER] + "…"
    return Row(use.line, before, text[start:end], after, scope)
