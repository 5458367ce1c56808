"""The C++ that concerns an opcode: what names its records, and what asks about its flags or tables."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

from webref.model.instructions.instruction import OpcodeFact
from webref.model.places import Place
from webref.model.records.tables import Table
from webref.queries.instructions.constants import enumerator_value
from webref.queries.source.references import DEFINING_ROLES, FileRows, file_rows, in_reading_order
from webref.store.snapshot import Snapshot
from webref.store.symbols import StoredSymbol, Use

_FLAGS_FIELD = "TSFlags"
_TESTED_FLAGS = re.compile(rf"\b{_FLAGS_FIELD}\s*&\s*\(?([\w:]+(?:\s*\|\s*[\w:]+)*)")
_RECORDS_WITH_FLAGS = 8  # of an opcode's leading records, whose flags are read
_LONGEST_ACCESSOR = 5  # lines; a longer function does more than answer the question
_MOST_WRAPS = 2  # as isMFMA wraps isMAI, which wraps the flag; beyond that the question drifts
_SHOWN_FILES = 10
_SHOWN_ROWS = 3


class LinkedSymbol(Struct, frozen=True):
    name: str
    id: int
    uses: int  # lines


class CheckingFile(Struct, frozen=True):
    path: str
    line: int  # the first
    total: int


class Check(Struct, frozen=True):
    """A bit of TSFlags or a table, with the C++ that asks about it."""

    kind: Literal["flag", "table"]
    name: str
    place: Place
    through: list[LinkedSymbol]  # the enumerator or the look-ups, and the short functions that wrap them
    files: list[CheckingFile]  # the one with the most lines first


class OpcodeCode(Struct):
    references: list[Place] = []  # every line that names one of its records
    records: list[LinkedSymbol] = []  # those that are named
    files: list[FileRows] = []  # the first of those lines
    checks: list[Check] = []  # the one that the least code asks about first


def opcode_code(snapshot: Snapshot, fact: OpcodeFact) -> OpcodeCode:
    symbols = snapshot.symbols
    records = [found for found in symbols.records(fact.records) if fact.unit in found.unit_names]
    uses = symbols.uses((record.id for record in records), generated=False)
    named = {record: own for record in records if (own := _in_cpp(snapshot, uses[record.id]))}
    ordered = in_reading_order(snapshot, (use for own in named.values() for use in own))
    by_file = [list(own) for _, own in groupby(ordered, key=lambda use: use.file)]
    return OpcodeCode(
        references=[Place(snapshot.files.with_id(use.file).path, use.line) for use in ordered],
        records=[LinkedSymbol(record.name, record.id, len(own)) for record, own in named.items()],
        files=[file_rows(snapshot, "", own[:_SHOWN_ROWS], len(own)) for own in by_file[:_SHOWN_FILES]],
        checks=sorted(_checks(snapshot, fact), key=lambda check: sum(file.total for file in check.files)),
    )


def _checks(snapshot: Snapshot, fact: OpcodeFact) -> list[Check]:
    flags, bits = snapshot.cached(_flag_checks, fact.unit), 0
    for record in snapshot.records.several(
        fact.unit, fact.leading[:_RECORDS_WITH_FLAGS] if flags else ()
    ).values():
        bits |= record.integer(_FLAGS_FIELD) or 0
    tables = snapshot.cached(_table_checks, fact.unit).get(fact.name, [])
    return [*(check for bit, check in flags if bit & bits), *tables]


def _flag_checks(snapshot: Snapshot, unit: str) -> list[tuple[int, Check]]:
    """Each enumerator of one bit that the unit's C++ masks TSFlags with."""
    symbols, folder = snapshot.symbols, _folder(snapshot, unit)
    uses = symbols.uses(symbol.id for symbol in symbols.named(_FLAGS_FIELD))
    spellings: set[str] = set()
    for use in _in_cpp(snapshot, (use for own in uses.values() for use in own), folder, by_name=True):
        text = " ".join(snapshot.files.lines(snapshot.files.with_id(use.file), use.line, use.line + 1))
        spellings.update(name.strip() for names in _TESTED_FLAGS.findall(text) for name in names.split("|"))
    meanings = (
        [s for s in symbols.named(spelling) if s.path.startswith(folder)] for spelling in sorted(spellings)
    )
    enumerators = (own[0] for own in meanings if len(own) == 1 and own[0].kind == "enumerator")
    values = {symbol: enumerator_value(snapshot, symbol) or 0 for symbol in enumerators}
    return [
        (value, _check(snapshot, "flag", symbol.name, Place(symbol.path, symbol.line), [symbol], folder))
        for symbol, value in values.items()
        if value > 0 and value.bit_count() == 1
    ]


def _table_checks(snapshot: Snapshot, unit: str) -> dict[str, list[Check]]:
    """By the mnemonics that the tables hold."""
    found: dict[str, list[Check]] = defaultdict(list)
    for table in snapshot.facts.all(Table, unit):
        columns = (column for column in table.columns if column.kind == "instruction")
        if mnemonics := {cell.entry for column in columns for cell in column.values}:
            lookups = [symbol for lookup in table.lookups for symbol in snapshot.symbols.named(lookup.name)]
            check = _check(snapshot, "table", table.name, table.place, lookups, _folder(snapshot, unit))
            for mnemonic in mnemonics if check.files else ():
                found[mnemonic].append(check)
    return dict(found)


def _check(
    snapshot: Snapshot,
    kind: Literal["flag", "table"],
    name: str,
    place: Place,
    roots: Sequence[StoredSymbol],
    folder: str,
) -> Check:
    reached, waiting, through = dict.fromkeys(roots, 0), list(roots), []
    asking: list[Use] = []
    for symbol in waiting:
        uses = _in_cpp(snapshot, snapshot.symbols.uses([symbol.id], generated=False)[symbol.id], folder)
        for accessor in filter(
            None, (_accessor(snapshot, use) for use in uses if reached[symbol] < _MOST_WRAPS)
        ):
            if accessor not in reached:
                reached[accessor] = reached[symbol] + 1
                waiting.append(accessor)
        asking += uses
        if uses:
            through.append(LinkedSymbol(symbol.name, symbol.id, len(uses)))
    ordered = in_reading_order(snapshot, asking)
    firsts = {use.file: use.line for use in reversed(ordered)}
    counts = Counter(use.file for use in ordered).most_common()
    files = [CheckingFile(snapshot.files.with_id(file).path, firsts[file], total) for file, total in counts]
    return Check(kind, name, place, through, files)


def _accessor(snapshot: Snapshot, use: Use) -> StoredSymbol | None:
    """The function that the use stands in, if that is short."""
    path = snapshot.files.with_id(use.file).path
    for symbol in snapshot.symbols.named(snapshot.symbols.scope_name(use.scope)):
        is_around = symbol.path == path and symbol.first_line <= use.line <= symbol.last_line
        is_short = symbol.last_line - symbol.first_line < _LONGEST_ACCESSOR
        if is_around and is_short and symbol.kind in ("function", "method"):
            return symbol
    return None


def _in_cpp(snapshot: Snapshot, uses: Iterable[Use], folder: str = "", *, by_name: bool = False) -> list[Use]:
    """The references outside TableGen. A match by the name alone counts only with `by_name`."""
    exact = (use for use in uses if use.role not in DEFINING_ROLES and (by_name or not use.by_name))
    paths = ((use, snapshot.files.with_id(use.file).path) for use in exact)
    return [use for use, path in paths if path.startswith(folder) and not path.endswith(".td")]


def _folder(snapshot: Snapshot, unit: str) -> str:
    return posixpath.join(posixpath.dirname(snapshot.unit(unit).root), "")
