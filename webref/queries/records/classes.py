"""A class or a multiclass: how to use it, what builds on it, and the records that it produced."""

from collections.abc import Iterable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from webref.model.places import Place
from webref.model.records.classes import (
    INSTANTIATION,
    SUBCLASS,
    SUBMULTICLASS,
    ClassFact,
    Definition,
    Member,
    MulticlassFact,
    Product,
)
from webref.model.source.corpus import INTRINSICS
from webref.queries.arguments import Window
from webref.queries.page import EntryPage, unknown
from webref.queries.records.values import Mentions, mentions
from webref.queries.source.lines import Excerpt, excerpt
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot

D = TypeVar("D", bound=Definition)

RECORDS_SHOWN = 100
_SOURCE_LINES = 60


class Use(Struct, gc=False):
    """A subclass, or a defm that instantiates a multiclass."""

    unit: str
    name: str
    path: str
    line: int


class DefinitionPage(Definition, EntryPage, kw_only=True):
    type_classes: dict[str, str]  # the class that each type of an argument or a field names
    subclasses: list[Use]  # the direct ones
    source: Excerpt
    records: list[RecordName]
    total: int
    window: Window


class ClassPage(DefinitionPage, kw_only=True):
    classes: tuple[str, ...]
    fields: tuple[Member, ...]
    inherited: tuple[Member, ...]
    mentions: Mentions  # of the inherited values


class MulticlassPage(DefinitionPage, kw_only=True):
    statements: tuple[Product, ...]
    instantiations: list[Use]


def class_page(snapshot: Snapshot, unit: str, name: str, window: Window | None = None) -> ClassPage:
    fact, window = _find(snapshot, ClassFact, unit, name), window or Window(0, RECORDS_SHOWN)
    # The targets add records of their own to the classes of Intrinsics.td.
    scope = None if fact.unit == INTRINSICS else fact.unit
    records, total = snapshot.records.of_class(scope, name, window.start, window.n)
    return ClassPage(
        **_common(snapshot, fact, window),
        subclasses=sorted(_uses(snapshot, SUBCLASS, fact), key=lambda use: use.name.lower()),
        records=records,
        total=total,
        type_classes=_type_classes(snapshot, fact.unit, fact.arguments + fact.fields + fact.inherited),
        mentions=mentions(snapshot, fact.unit, fact.inherited),
    )


def multiclass_page(snapshot: Snapshot, unit: str, name: str, window: Window | None = None) -> MulticlassPage:
    fact, window = _find(snapshot, MulticlassFact, unit, name), window or Window(0, RECORDS_SHOWN)
    # A chain through a multiclass holds one of its statements, or the step to one of its bases.
    places = [Place(statement.path, statement.line) for statement in fact.statements]
    places += [Place(fact.path, fact.line)] if fact.parents else []
    records, total = snapshot.records.made_at(places, window.start, window.n)
    return MulticlassPage(
        **_common(snapshot, fact, window),
        subclasses=_uses(snapshot, SUBMULTICLASS, fact),
        records=records,
        total=total,
        type_classes=_type_classes(snapshot, fact.unit, fact.arguments),
        instantiations=_uses(snapshot, INSTANTIATION, fact),
    )


def _find(snapshot: Snapshot, kind: type[D], unit: str, name: str) -> D:
    unit = snapshot.unit(unit).name
    fact = snapshot.facts.get(kind, unit, name) or snapshot.facts.get(kind, INTRINSICS, name)
    return fact or unknown(snapshot, kind.kind, unit, name)


def _common(snapshot: Snapshot, fact: Definition, window: Window) -> dict[str, Any]:
    source = excerpt(snapshot, fact.path, fact.line, fact.last_line, _SOURCE_LINES)
    return {**asdict(fact), "source": source, "window": window}


def _type_classes(snapshot: Snapshot, unit: str, members: Iterable[Member]) -> dict[str, str]:
    named = {member.type: member.type.rpartition("<")[2].strip("> ") for member in members}
    return {
        written: name
        for written, name in named.items()
        if snapshot.entries.get("class", unit, name) or snapshot.entries.get("class", INTRINSICS, name)
    }


def _uses(snapshot: Snapshot, relation: str, fact: Definition) -> list[Use]:
    links = snapshot.links.incoming(relation, [fact.name], fact.unit)
    return [
        Use(link.source_unit, link.source, link.place.path, link.place.line) for link in links if link.place
    ]
