"""The search box's answer to a dag: the patterns of that shape, for each unit."""

import re
from contextlib import suppress

from msgspec import Struct

from webref.model.errors import BadInputError
from webref.model.urls import Urls
from webref.queries.arguments import Arguments
from webref.queries.selection.fitting import fitting_patterns
from webref.queries.selection.listing import pattern_list
from webref.queries.selection.rows import Glossary, PatternRow, glossary
from webref.queries.selection.stored import pattern_tables
from webref.search.understand import Question
from webref.store.snapshot import Snapshot

_STARTS_A_DAG = re.compile(r"[\[`]*\(\s*([A-Za-z@][\w.]*)[^\s()]*[\s,(]+[^\s)]")


class ShapeAnswer(Struct):
    unit: str
    url: str  # lists them all
    total: int | None  # None where the snapshot has no patterns
    patterns: list[PatternRow]  # the first, each of another family
    glossary: Glossary


def shape_answers(snapshot: Snapshot, urls: Urls, question: Question, rows: int) -> list[ShapeAnswer]:
    """Nothing for text that only looks like a dag, such as `(outs GPR:$rd)`."""
    text = question.unfiltered_text
    if not (start := _STARTS_A_DAG.match(text)):
        return []
    answers, cpu = [], next(iter(question.filters["cpu"].wanted), "")
    for unit in question.filters["target"].wanted or [each.name for each in snapshot.manifest.units]:
        url, tables = urls.page("patterns", unit, q=text, cpu=cpu), pattern_tables(snapshot, unit)
        if tables is None:
            answers += [ShapeAnswer(unit, url, None, [], Glossary())] * _is_node(snapshot, unit, start[1])
            continue
        with suppress(BadInputError):  # a node or a processor of another unit
            found = pattern_list(
                snapshot, tables, fitting_patterns(snapshot, tables, text), Arguments({"cpu": [cpu]})
            )
            shown = ([family.first for family in found.families] or found.patterns)[:rows]
            answers.append(ShapeAnswer(unit, url, found.total, shown, glossary(tables, shown)))
    return [answer for answer in answers if answer.total] or answers[:1]


def _is_node(snapshot: Snapshot, unit: str, name: str) -> bool:
    """By its record, which every snapshot has."""
    record = snapshot.records.get(unit, name)
    return record is not None and not {"SDNode", "GenericInstruction"}.isdisjoint(record.classes)
