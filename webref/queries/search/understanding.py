"""How a query was read: what was corrected, set aside, taken for a filter, or recognised as pasted."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Entry
from webref.model.instructions.node_patterns import NodeChoice, NodePatterns
from webref.queries.home import Example
from webref.search.entries.matching import EntrySearch
from webref.search.filters import Filters
from webref.search.index.folder import name_table
from webref.search.pasted.shapes import ASSEMBLY, MESSAGE, REGISTER
from webref.search.pasted.subject import Subject
from webref.search.rules import (
    COMPILED_KINDS,
    DECIDED_KINDS,
    MOST_PATTERNS_SHOWN,
    MOST_PROCESSORS_SHOWN,
    NOTES,
)
from webref.search.syntax import Query, without_fields
from webref.store.snapshot import Snapshot


class ImpliedFilter(Struct):
    word: str
    filter: str  # as one would type it
    without: str  # the query without the word


class FoundPattern(Struct):
    unit: str
    choice: NodeChoice


class Understanding(Struct, kw_only=True):
    most_processors: ClassVar[int] = MOST_PROCESSORS_SHOWN
    notes: list[str] = []  # all of the below that a reader should know, in sentences
    corrected: str | None = None  # what was searched for instead
    set_aside: list[str] = []
    filters: list[ImpliedFilter] = []
    shape: str | None = None  # of pasted text
    subject: str | None = None  # the name that it is about
    has_other_registers: bool = False  # than the target of that name has
    processors: list[str] | None = None  # that have the subject of an error message
    patterns: list[FoundPattern] = []  # that select a pasted node, for its type
    unknown: int = 0  # entries that `cpu:` left out because it is not known whether they pass
    undecided: int = 0  # opcodes that it kept although some of their processors are not decided
    wider: Example | None = None  # a query that has what a note says is missing


def understanding(snapshot: Snapshot, query: Query, filters: Filters, search: EntrySearch) -> Understanding:
    ranking, first = search.ranking, [search.entry(row) for row in search.window(0, 1)]
    cpus = [*filters.cpus[0], *filters.cpus[1]]
    cpus += (cpu for scope in search.scopes if scope.field == "cpu" for cpu in scope.values)
    found = Understanding(unknown=search.unknown_count, undecided=search.undecided_count)
    if first:
        found.corrected, found.set_aside = ranking.corrected or None, ranking.set_aside
        found.filters = [
            ImpliedFilter(
                scope.text, f"{scope.field}:{','.join(scope.values)}", _without(query.text, scope.text)
            )
            for scope in search.scopes
        ]
    notes = {
        "corrected": found.corrected,
        "set_aside": ", ".join(found.set_aside),
        "respelled": first and ranking.respelled,
        "unknown": found.unknown and f"{found.unknown:,}",
        "undecided": found.undecided and f"{found.undecided:,}",
        "cpu_and_kinds": any(filters.cpus) and ",".join(_kinds_without_processors(filters)),
    }
    values = {"cpus": " or ".join(cpus), "first": first[0][0].name if first else ""}
    found.notes = [NOTES[name].format(own=own, **values) for name, own in notes.items() if own]
    if found.unknown and any(filters.cpus):
        found.wider = Example(without_fields(query.text, "cpu"), "without cpu:")
    if ranking.subject:
        _add_subject(found, snapshot, ranking.subject, query, first[0] if first else None)
    return found


def _without(text: str, words: str) -> str:
    return f" {' '.join(text.split())} ".replace(f" {words} ", " ", 1).strip()


def _kinds_without_processors(filters: Filters) -> Iterator[str]:
    return (kind for kind in filters.kinds[0] if kind not in DECIDED_KINDS + COMPILED_KINDS)


def _add_subject(
    found: Understanding,
    snapshot: Snapshot,
    subject: Subject,
    query: Query,
    first: tuple[Entry, list[str]] | None,
) -> None:
    if not subject.is_sure:
        return
    found.shape, found.subject = subject.what, subject.name or None
    note = "subject" if subject.is_known else "unknown_subject" if subject.name else "no_subject"
    found.notes.append(NOTES[note].format(shape=subject.what, own=subject.name))
    if not (first and subject.is_known):
        return
    entry, other_units = first
    if subject.what == MESSAGE and "cpu" in entry.facets:
        found.processors = list(entry.facets["cpu"])
    is_foreign = subject.what == ASSEMBLY and not subject.votes[entry.unit] and REGISTER.search(query.text)
    if is_foreign and entry.unit and name_table(snapshot).registers:
        found.has_other_registers = True
        found.notes.append(NOTES["other_registers"].format(own=entry.unit))
    if subject.value_type and entry.kind == "record":
        _add_patterns(found, snapshot, subject, entry.name, [entry.unit, *other_units])


def _add_patterns(
    found: Understanding, snapshot: Snapshot, subject: Subject, node: str, units: list[str]
) -> None:
    """A node of the type `ch`, such as a store, has no result that could choose among them."""
    facts = (snapshot.facts.get(NodePatterns, unit, node) for unit in units)
    patterns = [FoundPattern(fact.unit, choice) for fact in facts if fact for choice in fact.choices]
    fitting = [
        own for own in patterns if subject.value_type == "ch" or own.choice.type in (subject.value_type, "")
    ]
    fitting.sort(key=lambda own: (not own.choice.type, not own.choice.processors))
    found.patterns = fitting[:MOST_PATTERNS_SHOWN]
    types = ", ".join(dict.fromkeys(filter(None, (own.choice.type for own in patterns))))
    if not patterns and not snapshot.facts.has_any(NodePatterns):
        found.notes.append(NOTES["no_patterns_listed"])
    elif not fitting:
        found.notes.append(
            NOTES["other_types" if types else "no_pattern"].format(own=subject.value_type, types=types)
        )
    elif len(fitting) > MOST_PATTERNS_SHOWN:
        found.notes.append(NOTES["more_patterns"].format(own=len(fitting) - MOST_PATTERNS_SHOWN))
