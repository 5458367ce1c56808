"""OpenCL C's builtins, with every overload that their generic signatures expand to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TypeVar

from webref.catalog.context import Context
from webref.catalog.opencl.comments import comments_by_builtin
from webref.catalog.opencl.sections import Sections
from webref.catalog.opencl.types import Expansion, expand_type, extensions_of
from webref.model.facts import Entry, Finding, Notice
from webref.model.intrinsics.opencl import OpenclBuiltin, Overload, prototype
from webref.model.records.record import Record, RecordSet
from webref.model.source.corpus import OPENCL
from webref.sources.layout import OPENCL_HEADER

T = TypeVar("T")

_ATTRIBUTES = {"IsConst": "const", "IsPure": "pure", "IsConv": "convergent"}


def derive(context: Context) -> Iterator[Finding]:
    if context.unit.name != OPENCL:
        return
    records, root = context.records, context.unit.root
    declared = _records_by_name(records)
    if not declared:
        yield Notice(OPENCL, "No record derives from Builtin, so there are no OpenCL builtins.")
    sections = Sections(root, context.text(root) or "")
    header = context.text(OPENCL_HEADER) if OPENCL_HEADER in context.files else None
    comments = comments_by_builtin(OPENCL_HEADER, header or "")
    if header and not comments:
        yield Notice(OPENCL, f"Builtins have no comments: webref finds none in {OPENCL_HEADER}.")
    expand = cache(lambda name: expand_type(records, records[name]))
    for name, group in declared.items():
        signatures = {record: [expand(part) for part in record.refs("Signature")] for record in group}
        statements = sorted({record.origin[-1] for record in group}, key=lambda step: (step.path, step.line))
        builtin = OpenclBuiltin(
            unit=OPENCL,
            name=name,
            statements=statements,
            generic_types=_distinct(part.generic for parts in signatures.values() for part in parts),
            overloads=[each for record in group for each in _overloads(records, record, signatures[record])],
            sections=_distinct(sections.at(step.line) for step in statements if step.path == root),
            comments=comments.get(name, []),
        )
        yield builtin
        yield _entry(builtin, signatures[group[0]])


def _distinct(items: Iterable[T | None]) -> list[T]:
    return [item for item in dict.fromkeys(items) if item is not None]


def _records_by_name(records: RecordSet) -> dict[str, list[Record]]:
    """Each name's records in the order of the file, which is that of their anonymous numbers."""
    declared: dict[str, list[Record]] = defaultdict(list)
    for record in sorted(records.of_class("Builtin"), key=lambda record: (len(record.name), record.name)):
        declared[record.string("Name")].append(record)
    return declared


def _overloads(records: RecordSet, record: Record, signature: list[Expansion]) -> Iterator[Overload]:
    """Generic types advance together, and one with fewer choices starts over."""
    own = extensions_of(records, record)
    attributes = tuple(word for field, word in _ATTRIBUTES.items() if record.flag(field))
    since, until = _version(records, record, "MinVersion") or "1.0", _version(records, record, "MaxVersion")
    path, line = record.origin[-1].path, record.origin[-1].line
    for turn in range(max(len(part.choices) for part in signature)):
        types = [part.choices[turn % len(part.choices)] for part in signature]
        extensions = tuple(dict.fromkeys(own + tuple(name for each in types for name in each.extensions)))
        parameters = tuple(each.spelling for each in types[1:])
        yield Overload(types[0].spelling, parameters, extensions, attributes, since, until, path, line)


def _version(records: RecordSet, record: Record, field: str) -> str | None:
    version = records.get(record.ref(field))
    number = version.integer("ID") if version else None
    return f"{number // 100}.{number % 100 // 10}" if number else None


def _entry(builtin: OpenclBuiltin, first: list[Expansion]) -> Entry:
    overloads = builtin.overloads
    summary = prototype(first[0].written, builtin.name, tuple(part.written for part in first[1:]))
    return Entry(
        kind="opencl",
        unit=OPENCL,
        name=builtin.name,
        summary=f"{summary} · {len(overloads)} overloads" if len(overloads) > 1 else summary,
        description=" ".join((builtin.description or "").split()),
        facets={
            "section": tuple(_distinct(section.title for section in builtin.sections)),
            "extension": tuple(_distinct(name for overload in overloads for name in overload.extensions)),
            "version": tuple(_distinct(version for overload in overloads for version in overload.versions)),
        },
    )
