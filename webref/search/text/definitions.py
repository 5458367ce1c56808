"""`defs:`: the lines that define a name, also one that only expansion spells."""

from itertools import islice

from webref.model.errors import BadInputError
from webref.model.places import Place
from webref.search.entries.ranking import Ranker
from webref.search.index.folder import name_table
from webref.search.patterns import pattern_of
from webref.search.syntax import Term
from webref.store.snapshot import Snapshot

MAX_NAMES = 2_000  # that a wildcard or a regex stands for


def definitions_of(snapshot: Snapshot, term: Term) -> list[Place]:
    """By the name as typed; where nothing has that, by the entry that it is a spelling of."""
    if term.form in ("wildcard", "regex"):
        return _places(snapshot, _names_matching(snapshot, term))
    return _places(snapshot, [term.text]) or _places(snapshot, _names_meant(snapshot, term.text))


def _places(snapshot: Snapshot, names: list[str]) -> list[Place]:
    by_unit: dict[str, list[str]] = {}
    for name in names:
        for record in snapshot.records.named(name):
            by_unit.setdefault(record.unit, []).append(name)
    records = (
        record for unit, held in by_unit.items() for record in snapshot.records.several(unit, held).values()
    )
    symbols = snapshot.symbols
    defined = [place for name in names for place in symbols.definitions(name)]
    return defined + [record.place for record in records if record.origin]


def _names_meant(snapshot: Snapshot, typed: str) -> list[str]:
    ranker = Ranker(snapshot, name_table(snapshot).all)
    rows = ranker.spelled(typed) or ranker.subject(typed)
    return [name for entry in map(ranker.entry, rows) for name in entry.variants or (entry.name,)]


def _names_matching(snapshot: Snapshot, term: Term) -> list[str]:
    table = name_table(snapshot)
    rows = list(islice(pattern_of(term).lines(table.text), MAX_NAMES + 1)) if table.names else []
    names = {table.names[row] for row in rows}
    if term.form == "wildcard":  # fields and template arguments are symbols, but no entries
        names.update(snapshot.symbols.names_matching(term.text, MAX_NAMES + 1))
    if len(names) > MAX_NAMES:
        raise BadInputError(f"defs:{term.text[:80]} fits more than {MAX_NAMES:,} names; spell out more of it")
    return list(names)
