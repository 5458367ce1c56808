"""Changes in the form that their readers think in: bit diagrams and signatures."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, takewhile
from operator import eq, itemgetter, ne

from msgspec import Struct
from msgspec.structs import replace

from webref.model.intrinsics.intrinsic import Builtin, Intrinsic
from webref.model.intrinsics.opencl import OpenclBuiltin
from webref.model.source.corpus import INTRINSICS, OPENCL
from webref.queries.diff.comparison import Subject
from webref.queries.encodings.diagram import Diagram, diagram_of
from webref.queries.encodings.layouts import Formats
from webref.store.snapshot import Snapshot

_MAX_LAYOUTS = 50  # as many as a page has records
_SHORT_VALUE = 80
_CONTEXT_WORDS = 12
_PLAIN_BITS = re.compile(r"\{ [^()]+ \}")
_WORD = re.compile(r"\w+|\W")
_TYPE_SPELLINGS = (
    (r"\b(long|short) int\b", r"\1"),
    (r"\b__builtin_va_list_ref\b", "__builtin_va_list &"),
    (r" *([*&]+) *", r" \1"),
)


class LayoutChange(Struct):
    unit: str
    name: str
    old: Diagram | None
    new: Diagram | None


class SignatureChange(Struct):
    kind: str  # intrinsic, opencl or builtin
    name: str
    record: str  # an intrinsic's
    removed: list[str]
    added: list[str]


def marked_against(text: str, other: str | None) -> list[tuple[str, bool]]:
    """A value in runs, each with whether it differs from the other value."""
    words, others = _WORD.findall(text), _WORD.findall(other or "")
    if len(words) == len(others):
        differs = list(map(ne, words, others))
    else:
        head, tail = _common_ends(words, others)
        differs = [head <= at < len(words) - tail for at in range(len(words))]
    if all(differs):  # marking it all would say nothing
        return [(text, False)]
    runs = groupby(zip(words, differs, strict=True), key=itemgetter(1))
    return [("".join(word for word, _ in run), is_marked) for is_marked, run in runs]


def narrowed(field: str, old: str, new: str) -> tuple[str, str, str]:
    """A change of a long value, cut to where it differs: `Inst{30-25}`, `0b101011`, `0b111101`."""
    if max(len(old), len(new)) <= _SHORT_VALUE:
        return field, old, new
    are_bits = all(_PLAIN_BITS.fullmatch(value) for value in (old, new)) and old.count(",") == new.count(",")
    were, are = (value[2:-2].split(", ") if are_bits else _WORD.findall(value) for value in (old, new))
    head, tail = _common_ends(were, are)
    if are_bits and head < len(were):
        high, differing = len(were) - head - 1, slice(head, len(were) - tail)
        span = f"{high}-{tail}" if high > tail else tail
        return f"{field}{{{span}}}", _bits(were[differing]), _bits(are[differing])
    start, spare = max(head - _CONTEXT_WORDS, 0), max(tail - _CONTEXT_WORDS, 0)
    old, new = (
        "…" * bool(start) + "".join(words[start : len(words) - spare]) + "…" * bool(spare)
        for words in (_WORD.findall(old), _WORD.findall(new))
    )
    return field, old, new


def _bits(bits: list[str]) -> str:
    return "0b" + "".join(bits) if set(bits) <= {"0", "1"} else f"{{ {', '.join(bits)} }}"


def _common_ends(one: list[str], other: list[str]) -> tuple[int, int]:
    """How many items they share at the start, and how many of the rest at the end."""
    head = sum(takewhile(bool, map(eq, one, other)))
    return head, sum(takewhile(bool, map(eq, reversed(one[head:]), reversed(other[head:]))))


def layout_changes(old: Snapshot, new: Snapshot, subjects: Iterable[Subject]) -> Iterator[LayoutChange]:
    for subject in islice(subjects, _MAX_LAYOUTS):
        unit, name = subject.unit, subject.name
        before, after = (
            diagram_of(side.records.many(unit, [name])[name], side.cached(Formats, unit).is_reversed, ())
            for side in (old, new)
        )
        if before or after:
            yield LayoutChange(unit, name, before, after)


def signature_changes(old: Snapshot, new: Snapshot, units: set[str]) -> Iterator[SignatureChange]:
    """Of what both snapshots have; `units` are those with any changed record."""
    for kind, read, may_differ in (
        ("intrinsic", _declarations, INTRINSICS in units),
        ("opencl", _overloads, OPENCL in units),
        ("builtin", _builtins, True),  # Clang's lists are no unit
    ):
        before, after = (read(old), read(new)) if may_differ else ({}, {})
        for key in sorted(before.keys() & after.keys()):
            removed, added = sorted(before[key] - after[key]), sorted(after[key] - before[key])
            if removed or added:
                yield SignatureChange(kind, *key, removed, added)


def _declarations(snapshot: Snapshot) -> dict[tuple[str, str], set[str]]:
    return {(fact.name, fact.record): {generic_signature(fact)} for fact in snapshot.facts.all(Intrinsic)}


def generic_signature(fact: Intrinsic) -> str:
    """Without the arguments' names and the declaration's choice of types, which comments and tests decide."""
    bare = [
        replace(argument, name="immarg" * any(each.name == "immarg" for each in argument.attributes))
        for argument in fact.arguments
    ]
    overloaded = "; ".join(f"{parameter.name} is {parameter.accepts}" for parameter in fact.type_parameters)
    return " // ".join(filter(None, [replace(fact, arguments=tuple(bare)).signature(fact.name), overloaded]))


def _overloads(snapshot: Snapshot) -> dict[tuple[str, str], set[str]]:
    return {(fact.name, ""): prototypes(fact) for fact in snapshot.facts.all(OpenclBuiltin)}


def prototypes(fact: OpenclBuiltin) -> set[str]:
    return {
        " // needs ".join(filter(None, [overload.prototype(fact.name), ", ".join(overload.extensions)]))
        for overload in fact.overloads
    }


def _builtins(snapshot: Snapshot) -> dict[tuple[str, str], set[str]]:
    facts = snapshot.facts.all(Builtin)
    return {(fact.name, ""): {plain_signature(fact.signature)} for fact in facts if fact.signature}


def plain_signature(signature: str) -> str:
    """Clang's .def and .td lists spell the same types differently."""
    for spelling, plain in _TYPE_SPELLINGS:
        signature = re.sub(spelling, plain, signature)
    return signature
