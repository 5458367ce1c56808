"""Where tables, their rows and their lookup functions stand in the generated file."""

import re

from msgspec.structs import replace

from webref.model.places import Place
from webref.model.records.tables import Table
from webref.text.lines import split_lines

_OPENING = re.compile(r"enum (\w+)(?: : \S+)? \{|(?:static )?const(?:expr)? .+ (\w+)\[\] = \{")
_FUNCTION = re.compile(r"(\S.*[ *](\w+)\(.*\)) \{")
_ROW_END = re.compile(r" \}, // \d+$")


class GeneratedLines:
    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._lines = split_lines(text)
        self._openings: dict[str, int] = {}
        self._functions: dict[str, tuple[str, Place]] = {}
        for number, line in enumerate(self._lines, 1):
            if line.startswith(" "):
                continue
            if opening := _OPENING.fullmatch(line):
                self._openings[opening[1] or opening[2]] = number
            elif function := _FUNCTION.fullmatch(line):
                self._functions[function[2]] = function[1], Place(path, number)

    def add_to(self, table: Table) -> None:
        if table.name not in self._openings:
            return
        table.generated = Place(self._path, self._openings[table.name])
        starts = self._row_starts(table.generated.line, table.is_enum)
        if len(starts) > len(table.records):
            starts = _sparse_starts(table, starts)
        table.generated_lines = starts if len(starts) == len(table.records) else []
        for at, lookup in enumerate(table.lookups):
            declaration, place = self._functions.get(lookup.name, ("", None))
            table.lookups[at] = replace(lookup, declaration=declaration, generated=place)

    def _row_starts(self, opening: int, is_enum: bool) -> list[int]:
        """A row that holds code can span lines."""
        starts = [opening + 1]
        for number, line in enumerate(self._lines[opening:], opening + 1):
            if number == starts[-1] and line.strip() == "};":
                break
            if is_enum or _ROW_END.search(line):
                starts.append(number + 1)
        return starts[:-1]


def _sparse_starts(table: Table, slots: list[int]) -> list[int]:
    """From LLVM 23 an array can have a slot for every value of its key, which is then one number."""
    primary = next((lookup.keys for lookup in table.lookups if lookup.is_primary), ())
    key = next((each for each in table.columns if (each.name,) == primary and each.kind == "number"), None)
    numbers = [int(key.values[cell].text, 0) for cell in key.cells] if key else []
    return [slots[number] for number in numbers if 0 <= number < len(slots)]
