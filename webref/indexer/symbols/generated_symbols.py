"""What the generated files define beside the names of records, such as operands' names and tables."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from webref.cpp.generated import Definition, generated_definitions
from webref.indexer.symbols.symbol_table import SymbolTable
from webref.model.source.spellings import record_names
from webref.model.source.symbols import place_key
from webref.store.symbols import SymbolDraft

_BEFORE_A_NAME = re.compile(r"(?P<member>\.|->)?\s*(?P<qualifiers>(?:\w+::)*)\Z")
_LONGEST_QUALIFIERS = 120


class _Generated(NamedTuple):
    unit: str
    definition: Definition
    draft: SymbolDraft


class GeneratedSymbols:
    def __init__(self, table: SymbolTable) -> None:
        self._table = table
        self._by_name: dict[str, list[_Generated]] = defaultdict(list)

    def add(self, unit: str, path: str, file: int, text: str) -> None:
        """After the unit's records."""
        for definition in generated_definitions(text):
            spelling = "::".join((*(definition.scopes[-1:] or (unit,)), definition.name))
            if definition.kind == "enumerator" and self._table.records_spelled(spelling, [unit])[0]:
                continue
            draft = self._table.get(place_key(path, definition.line, definition.column))
            draft.name, draft.kind, draft.scope = (
                definition.name,
                definition.kind,
                "::".join(definition.scopes),
            )
            draft.file, draft.column = file, definition.column
            draft.line = draft.first_line = draft.last_line = definition.line
            draft.is_used, draft.note = True, "llvm-tblgen generates it."
            draft.add_unit(unit)
            draft.add_use(file, definition.line, definition.column, "definition", False, 0)
            self._by_name[definition.name].append(_Generated(unit, definition, draft))

    def meant(
        self, name: str, line: str, column: int, home_units: Sequence[str]
    ) -> tuple[list[SymbolDraft], bool]:
        """What the name at that column means, and whether that is a guess."""
        if not (namesakes := self._by_name.get(name)):
            return [], False
        written = _BEFORE_A_NAME.search(line, max(column - _LONGEST_QUALIFIERS, 0), column - 1)
        if written is None or written["member"]:
            return [], False
        qualifiers = tuple(written["qualifiers"].split("::")[:-1])
        exact = [each for each in namesakes if qualifiers and _is_in(each.definition, qualifiers)]
        if exact:
            return [each.draft for each in [e for e in exact if e.unit in home_units] or exact], False
        if not qualifiers and (name.islower() or not record_names(name)):  # too common a word to guess
            return [], False
        possible = (each for each in namesakes if not (qualifiers and each.definition.scopes))
        return [each.draft for each in possible if each.unit in home_units], True


def _is_in(definition: Definition, qualifiers: tuple[str, ...]) -> bool:
    homes = (definition.scopes, (*definition.scopes, definition.enum))
    return any(home[-len(qualifiers) :] == qualifiers for home in homes)
