"""A pattern as the pages and their JSON twins give it."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from webref.model.places import Place
from webref.model.processors import Predicate
from webref.model.selection.patterns import CppTest, Import, Pattern, PatternTables
from webref.queries.selection.stored import pattern_tables
from webref.store.snapshot import Snapshot

_OPERATOR = re.compile(r"(?<=\()([^\s(),:]+)")


class PatternRow(Struct, gc=False):
    source: str
    result: str
    instructions: tuple[str, ...]
    predicates: tuple[str, ...]
    undecided: tuple[str, ...]  # predicates that webref cannot judge, so `processors` may be too many
    processors: tuple[str, ...]
    mode: str  # such as wave64, where it applies in only one of a processor's modes
    conditions: tuple[str, ...]  # the fragments and ComplexPatterns whose C++ must accept the source
    complexity: int
    place: Place
    record: str | None
    global_isel: Import | None
    types: tuple[str, ...]
    family: int
    rank: int | None = None  # on a node's page: when the selector tries it, from 1


class Glossary(Struct):
    """What the names in some patterns stand for."""

    conditions: dict[str, CppTest] = {}
    predicates: dict[str, Predicate] = {}


class Linked(Struct, frozen=True, gc=False):
    """A word of a dag, and the entry that it names."""

    text: str
    kind: str
    name: str


def pattern_row(tables: PatternTables, pattern: Pattern, rank: int | None = None) -> PatternRow:
    gate = tables.gates[pattern.gate]
    return PatternRow(
        pattern.source_text,
        pattern.result_text,
        pattern.instructions,
        gate.predicates,
        gate.undecided,
        gate.processors,
        gate.mode,
        pattern.tests,
        pattern.complexity,
        pattern.place,
        pattern.record or None,
        pattern.global_isel,
        pattern.types,
        pattern.family,
        rank,
    )


def glossary(tables: PatternTables, rows: Iterable[PatternRow]) -> Glossary:
    lists = dict.fromkeys((row.conditions, row.predicates) for row in rows)
    return Glossary(
        {name: tables.tests[name] for conditions, _ in lists for name in conditions},
        {name: tables.predicates[name] for _, predicates in lists for name in predicates},
    )


def dag_pieces(snapshot: Snapshot, unit: str, text: str) -> Iterator[str | Linked]:
    """The text of a source or a result, with the operators that have a page set apart."""
    tables = pattern_tables(snapshot, unit)
    for position, piece in enumerate(_OPERATOR.split(text)):
        yield (_linked(tables, piece) or piece) if tables and position % 2 else piece


def _linked(tables: PatternTables, word: str) -> Linked | None:
    if operator := tables.operators.get(word):
        return (
            Linked(word, "intrinsic", operator.intrinsic)
            if operator.intrinsic
            else Linked(word, "node", word)
        )
    if opcodes := tables.opcodes.get(word):
        return Linked(word, "opcode", opcodes[0])
    return Linked(word, "record", word) if word in tables.opcodes or word in tables.tests else None
