"""What navigation needs of a unit's records: where each is made, and what uses it outside the source text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from webref.catalog.context import Context
from webref.model.places import Place
from webref.model.records.record import Record, RecordSet
from webref.model.records.values import name_spans
from webref.model.source.spellings import QUALIFIED_NAME, as_intrinsic, lists_intrinsics, record_names

_NAME = re.compile(QUALIFIED_NAME)
# Starting with one set of characters makes this three times as fast as `\n|NAME`.
_NAME_OR_LINE_END = re.compile(r"[A-Za-z_\n](?:(?<=\n)|(?<!\w.)[\w:]*)", re.ASCII)
_STRING = re.compile(r'"[^"]*"')
_FIRST_NAME_OR_LINE_END = re.compile(r"\n|(?m:^) *\w+")
_COMPUTED_CAST = re.compile(r'!(?:cast|exists)\s*<\s*(\w+)\s*>\s*\((?!\s*"[^"]*"\s*\))')
_SCALAR_TYPE = re.compile(r"(?:list<)*(?:bit|bits<\d+>|int|string|code)>*")
_TABULATED_CLASSES = ("Instruction", "Intrinsic", "SearchableTable")


class NamedRecord(Struct, frozen=True, gc=False, array_like=True):
    name: str
    path: str
    line: int
    last_line: int


class RecordUses(Struct):
    records: list[NamedRecord]  # those that the unit owns
    notes: dict[str, str]  # by record: what uses it without spelling its name
    namespaces: set[str]  # those in which C++ finds the records
    productive: set[Place]  # the statements that made a record
    rows: dict[str, dict[str, list[int]]]  # by generated file, then by record: the lines that name it


def record_uses(context: Context) -> RecordUses:
    records, unit = context.records, context.unit
    owned = [record for record in records if context.owns(record)]
    named = [record for record in owned if not record.is_anonymous]
    namespaces = {field.value.strip('"') for field in records.table if field.name == "Namespace"}
    return RecordUses(
        records=[NamedRecord(r.name, r.place.path, r.place.line, r.origin[-1].last_line) for r in named],
        notes=dict(_notes(context)),
        namespaces=(namespaces | {unit.name, unit.target or ""}) - {""},
        productive={Place(s.path, s.line) for origin in {r.origin for r in owned} for s in origin},
        rows={out.path: _rows(records, out.path, context.text(out.path) or "") for out in unit.generated},
    )


def _notes(context: Context) -> Iterator[tuple[str, str]]:
    """Of several notes on one record, the last counts."""
    records = context.records
    texts = (context.text(path) or "" for path in context.unit.files)
    for name in sorted({name for text in texts for name in _COMPUTED_CAST.findall(text)}):
        yield from _noted(records.of_class(name), f"A !cast<{name}> of a computed name can reach it.")
    for name in _named_by_values(records):
        yield name, "The value of another record holds it."
    tables = (*records.of_class("GenericTable"), *records.of_class("GenericEnum"))
    for name in (*(table.string("FilterClass") for table in tables), *_TABULATED_CLASSES):
        yield from _noted(records.of_class(name), f"llvm-tblgen lists it with every other {name}.")


def _noted(records: list[Record], note: str) -> Iterator[tuple[str, str]]:
    return ((record.name, note) for record in records)


def _named_by_values(records: RecordSet) -> set[str]:
    """Values run to tens of megabytes, but have few distinct words."""
    held = map(records.table.__getitem__, set().union(*(record.field_ids for record in records)))
    words: set[str] = set()
    for value in {field.value for field in held if not _SCALAR_TYPE.fullmatch(field.type)}:
        words.update(_STRING.sub("", value).split())
    names = {word[start:end] for word in words for start, end in name_spans("dag", word)}
    return {name for name in names if (record := records.get(name)) and not record.is_anonymous}


def _rows(records: RecordSet, path: str, text: str) -> dict[str, list[int]]:
    is_enum = lists_intrinsics(path)
    rows: dict[str, set[int]] = defaultdict(set)
    for token, lines in _lines_by_token(
        _FIRST_NAME_OR_LINE_END if is_enum else _NAME_OR_LINE_END, text
    ).items():
        for spelling in _NAME.findall(token):
            meanings = record_names(as_intrinsic(spelling) if is_enum else spelling)
            record = next(filter(None, map(records.get, meanings)), None)
            if record and not record.is_anonymous:
                rows[record.name].update(lines)
    return {name: sorted(lines) for name, lines in rows.items()}


def _lines_by_token(pattern: re.Pattern[str], text: str) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = defaultdict(list)
    line = 1
    for token in pattern.findall(text):
        if token == "\n":
            line += 1
        else:
            lines[token].append(line)
    return lines
