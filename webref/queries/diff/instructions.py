"""An added instruction as its reviewer wants to see it: its syntax, its bits and its patterns."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from webref.model.intrinsics.intrinsic import PRODUCES
from webref.model.places import Place
from webref.model.records.record import Record
from webref.queries.diff.comparison import Subject
from webref.queries.encodings.diagram import Diagram, diagram_of
from webref.queries.encodings.layouts import Formats
from webref.queries.instructions.target import target_of
from webref.queries.records.values import mentions, readable_value
from webref.store.snapshot import Snapshot

_MOST_INSTRUCTIONS = 200
_MOST_PATTERNS = 8


class WrittenPattern(Struct):
    source: str
    result: str  # empty for the instruction's own pattern
    place: Place


class AddedInstruction(Struct):
    unit: str
    name: str
    syntax: str
    bits: str  # such as `000100001000 rs{3-0}`; empty where the record has no encoding
    diagram: Diagram | None
    patterns: list[WrittenPattern]  # as their records state them; for a real form, those of its pseudos too
    pattern_count: int


def added_instructions(snapshot: Snapshot, subjects: Iterable[Subject]) -> Iterator[AddedInstruction]:
    for subject in islice((each for each in subjects if each.kind == "instruction"), _MOST_INSTRUCTIONS):
        unit, name = subject.unit, subject.name
        record, target = snapshot.records.many(unit, [name])[name], target_of(snapshot, unit)
        form = target.forms.get(name)
        syntax = target.syntax(form) if form else None
        diagram = diagram_of(record, snapshot.cached(Formats, unit).is_reversed, ())
        links = snapshot.links.incoming(PRODUCES, [name, *(form.pseudos if form else ())], unit)
        producers = list(dict.fromkeys(link.source for link in links))
        shown = snapshot.records.many(unit, producers[:_MOST_PATTERNS]).values()
        yield AddedInstruction(
            unit,
            name,
            " ".join((syntax.written or syntax.text if syntax else record.string("AsmString")).split()),
            _bits(diagram) if diagram else "",
            diagram,
            sorted((_written(snapshot, unit, each) for each in shown), key=lambda each: each.place),
            len(producers),
        )


def _bits(diagram: Diagram) -> str:
    cells = (cell for row in diagram.rows for cell in row)
    return " ".join(cell.bits or cell.name + cell.span or "?" * cell.width for cell in cells)


def _written(snapshot: Snapshot, unit: str, record: Record) -> WrittenPattern:
    def text(name: str) -> str:
        field = record.field(name)
        value = readable_value(field, mentions(snapshot, unit, [field])) if field else ""
        return value.removeprefix("[").removesuffix("]")

    return WrittenPattern(text("PatternToMatch") or text("Pattern"), text("ResultInstrs"), record.place)
