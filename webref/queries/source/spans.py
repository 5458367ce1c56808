"""The colours and links of source lines."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from webref.model.places import GENERATED_FOLDER
from webref.model.source.corpus import INTRINSICS
from webref.model.source.extent import group_of
from webref.model.source.homes import units_of_file
from webref.model.source.spellings import QUALIFIED_NAME, as_intrinsic, lists_intrinsics, record_names
from webref.queries.source.colours import colours
from webref.queries.source.lines import SourceLine
from webref.queries.source.tests import links_in_test
from webref.search.pasted.mentions import Subject
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot
from webref.store.symbols import LINK_STYLES, Span, StoredSymbol, Symbols

_NAME = re.compile(QUALIFIED_NAME)
_FIRST_NAME = re.compile(r"^ *\w+")
_GENERATED_TEXT = re.compile(r'//.*|/\*.*?(?:\*/|$)|^[|\\]\*.*|"(?:[^"\\]|\\.)*"?|^#\w+')
_STYLE_BY_FIRST_CHARACTER = {'"': "string", "#": "directive"}


class Marks(Struct):
    spans: list[Span]
    symbols: dict[int, StoredSymbol]  # the targets of the links
    units: list[str]  # the file's, the nearest first
    subjects: list[Subject] = []  # the targets of the spans of style SUBJECT_STYLE, by position
    included: dict[int, str] = {}  # the paths that the spans of style `include` lead to


def marks(snapshot: Snapshot, path: str, lines: Sequence[SourceLine]) -> Marks:
    file, symbols = snapshot.files.get(path), snapshot.symbols
    if file is None:
        return Marks([], {}, [])
    units = snapshot.cached(_units, path)
    if path.startswith(GENERATED_FOLDER):
        return _generated_marks(symbols, path, lines, units)
    if not symbols.has_outline(file.id):
        return _lexed_marks(snapshot, file, lines, units)
    spans = symbols.spans(file.id, (line.line for line in lines))
    linked = symbols.with_ids({span[4] for span in spans if span[3] in LINK_STYLES})
    included = {span[4]: snapshot.files.with_id(span[4]).path for span in spans if span[3] == "include"}
    return Marks(spans, linked, units, included=included)


def _units(snapshot: Snapshot, path: str) -> list[str]:
    return [unit.name for unit in units_of_file(snapshot.manifest.units, path)]


def _lexed_marks(
    snapshot: Snapshot, file: SourceFile, lines: Sequence[SourceLine], units: list[str]
) -> Marks:
    if not lines:
        return Marks([], {}, units)
    links, subjects = links_in_test(snapshot, file, lines) if group_of(file.path) == "tests" else ([], [])
    spans = [*colours(snapshot, file, lines), *links]
    spans.sort(key=lambda span: (span[0], span[1]))
    return Marks(spans, {}, units, subjects)


def _generated_marks(symbols: Symbols, path: str, lines: Sequence[SourceLine], units: list[str]) -> Marks:
    """These files are too large to analyse whole, and so regular that each line can be read alone."""
    names = list(_spellings(path, lines))
    meanings = {spelling: record_names(spelling) for spelling in {name[3] for name in names}}
    records = _records(symbols, {name for found in meanings.values() for name in found}, units)
    targets = {
        spelling: next((records[name] for name in found if name in records), None)
        for spelling, found in meanings.items()
    }
    spans: list[Span] = [
        (
            line.line,
            found.start() + 1,
            len(found[0]),
            _STYLE_BY_FIRST_CHARACTER.get(found[0][0], "comment"),
            0,
        )
        for line in lines
        for found in _GENERATED_TEXT.finditer(line.text)
    ]
    spans += [(*name[:3], "reference", target.id) for name in names if (target := targets[name[3]])]
    spans.sort(key=lambda span: (span[0], span[1]))
    return Marks(spans, {record.id: record for record in records.values()}, units)


def _spellings(path: str, lines: Sequence[SourceLine]) -> Iterator[tuple[int, int, int, str]]:
    """Line, column, length and spelling. Of `AMDGPU::X`, the link is the `X`; of `Intrinsic::x`, all."""
    is_enum = lists_intrinsics(path)
    for line in lines:
        for found in (_FIRST_NAME if is_enum else _NAME).finditer(line.text):
            spelling = found[0].lstrip()
            length = len(spelling if spelling.startswith(as_intrinsic("")) else spelling.rpartition(":")[2])
            yield line.line, found.end() - length + 1, length, as_intrinsic(spelling) if is_enum else spelling


def _records(symbols: Symbols, names: set[str], units: Sequence[str]) -> dict[str, StoredSymbol]:
    """The unit's own record of each name, else that of Intrinsics."""
    found = symbols.records(names)
    return {
        record.name: record for unit in (INTRINSICS, *units) for record in found if unit in record.unit_names
    }
