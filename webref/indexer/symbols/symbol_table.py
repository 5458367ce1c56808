"""Gives each symbol one id, whichever file, unit or language names it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from webref.indexer.symbols.record_uses import RecordUses
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS
from webref.model.source.spellings import record_names
from webref.model.source.symbols import RECORD_PREFIX, UNKNOWN_PREFIX, record_key
from webref.store.symbols import SymbolDraft


class SymbolTable:
    def __init__(self, file_ids: Mapping[str, int]) -> None:
        self.edges: dict[int, list[int]] = {}
        self.productive: set[Place] = set()
        self._file_ids = file_ids
        self._ids = count(1)
        self._by_key: dict[str, SymbolDraft] = {}
        self._records: dict[str, SymbolDraft] = {}  # by key; units that share a `def` share its symbol
        self._records_by_origin: dict[tuple[str, str, int], SymbolDraft] = {}
        self._units_by_namespace: dict[str, list[str]] = {}
        self._sets: dict[tuple[object, ...], tuple[SymbolDraft, Sequence[SymbolDraft]]] = {}

    def add_records(self, unit: str, uses: RecordUses) -> None:
        """Intrinsics comes first, as the others use its records."""
        for record in uses.records:
            origin = (record.name, record.path, record.line)
            draft = self._records_by_origin.get(origin)
            if draft is None:
                draft = self._records_by_origin[origin] = SymbolDraft(
                    next(self._ids), record.name, "", "record"
                )
                draft.file = self._file_ids.get(record.path)
                draft.line = draft.first_line = record.line
                draft.last_line = max(record.line, record.last_line)
            draft.add_unit(unit)
            self._records[record_key(unit, record.name)] = draft
        for name, note in uses.notes.items():
            if noted := self.record(unit, name):
                noted.note, noted.is_used = note, True
        for namespace in uses.namespaces:
            self._units_by_namespace.setdefault(namespace, []).append(unit)
        self.productive |= uses.productive

    def record(self, unit: str, name: str) -> SymbolDraft | None:
        return self._records.get(record_key(unit, name)) or self._records.get(record_key(INTRINSICS, name))

    def get(self, key: str) -> SymbolDraft:
        """A symbol can be used before the file that defines it is read."""
        if found := self._by_key.get(key):
            return found
        if key.startswith(RECORD_PREFIX):
            unit, _, name = key.removeprefix(RECORD_PREFIX).partition(":")
            if found := self.record(unit, name):
                return found
        draft = self._by_key[key] = SymbolDraft(next(self._ids))
        if key.startswith(UNKNOWN_PREFIX):
            draft.scope, _, draft.name = key.removeprefix(UNKNOWN_PREFIX).rpartition("::")
        return draft

    def records_spelled(self, spelling: str, home_units: Sequence[str]) -> tuple[list[SymbolDraft], bool]:
        """The records that a C++ name means in a file of those units, and whether that is a guess."""
        qualifier = spelling.rpartition("::")[0].rpartition("::")[2]
        units: Sequence[str] = home_units
        if not qualifier and spelling.islower():  # `any_of` is the standard library's
            return [], False
        if qualifier:
            having = [INTRINSICS] if qualifier == "Intrinsic" else self._units_by_namespace.get(qualifier, [])
            near = [unit for unit in having if unit in home_units]
            units = [unit for unit in having if unit == qualifier] or near or having
        for name in record_names(spelling):
            found = {draft.id: draft for unit in units if (draft := self.record(unit, name))}
            if found:
                return list(found.values()), not qualifier
        return [], False

    def set_of(self, candidates: Sequence[SymbolDraft], by_name: bool) -> SymbolDraft:
        key = (by_name, *(candidate.id for candidate in candidates))
        if key not in self._sets:
            draft = SymbolDraft(next(self._ids), kind="guess" if by_name else "choice")
            self._sets[key] = draft, candidates
            self.edges[draft.id] = [candidate.id for candidate in candidates]
        return self._sets[key][0]

    def release(self, key: str) -> SymbolDraft:
        """Hands over a symbol that no other file can use."""
        return self._by_key.pop(key)

    def finish(self) -> Iterator[SymbolDraft]:
        for draft in self._records_by_origin.values():
            if not draft.definitions and draft.file is not None:
                draft.add_use(draft.file, draft.line, 0, "definition", False, 0)
            yield draft
        # A name that no file declares has no use left where each one turned out to be a generated name.
        yield from (
            draft for draft in self._by_key.values() if draft.uses or draft.is_used or draft.file is not None
        )
        for draft, (first, *others) in self._sets.values():
            draft.name, draft.definitions = first.name, len(others) + 1
            if not others:
                draft.file, draft.line = first.file, first.line
            yield draft
