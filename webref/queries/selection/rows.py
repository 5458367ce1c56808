"""A pattern as the pages and their JSON twins give it."""

from msgspec import Struct

from webref.model.places import Place
from webref.model.selection.patterns import Import, Pattern, PatternTables, Term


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


def pattern_row(tables: PatternTables, pattern: Pattern) -> PatternRow:
    gate = tables.gates[pattern.gate]
    return PatternRow(
        pattern.source_text,
        pattern.result_text,
        pattern.instructions,
        gate.predicates,
        gate.undecided,
        gate.processors,
        gate.mode,
        tests_of(pattern.source),
        pattern.complexity,
        pattern.place,
        pattern.record or None,
        pattern.global_isel,
    )


def tests_of(source: Term) -> tuple[str, ...]:
    """Keys of `PatternTables.tests`."""
    names: list[str] = []
    for term in source.walk():
        names += (*term.conditions, term.operator) if term.role == "complex" else term.conditions
    return tuple(dict.fromkeys(names))
