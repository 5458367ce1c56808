"""Every row of the searchable tables and enums, against a fresh run of their back end."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from webref.model.errors import WebrefError
from webref.model.records.tables import TABLES_BACK_END, Table
from webref.verify.bench import Bench
from webref.verify.result import Result

_ENUM = re.compile(r"^enum (\w+)(?: : \S+)? \{\n(.*?)^\};", re.MULTILINE | re.DOTALL)
_ARRAY = re.compile(r"^const(?:expr)? [^\n]+ (\w+)\[\] = \{\n(.*?)^ \};", re.MULTILINE | re.DOTALL)
_MEMBER = re.compile(r"  (.*),\n")
_ROW = re.compile(r"  \{ (.*?) \}, // \d+\n", re.DOTALL)
# From LLVM 23, a string is its offset in a table of strings, with its text in a comment.
_STRING_OFFSET = re.compile(r'\b\d+ /\* (".*?") \*/(?=, |$)')
# Also from 23: the lookup of a sparse array, whose slots are empty unless they hold their own index as key.
_DIRECT_LOOKUP = re.compile(r"const auto \*Entry = &(\w+)\[(\w+)\];")
_CELL = re.compile(r'(?:"[^"]*"|\([^()]*\)|\{[^{}]*\}|[^,])+')


def run(bench: Bench) -> Iterator[Result]:
    for unit in bench.snapshot.manifest.units:
        output = unit.generated_by(TABLES_BACK_END)
        ours = {table.name: table for table in bench.snapshot.facts.all(Table, unit.name)}
        if not ours and not output:
            continue
        result = Result("table rows", unit.name, "llvm-tblgen")
        try:
            text = bench.tblgen(unit, TABLES_BACK_END, root=output.root if output else "")
        except WebrefError as error:
            result.not_run = str(error)
        else:
            compare(result, ours, text)
        yield result


def _rows(table: Table) -> list[str]:
    between = " = " if table.is_enum else ", "
    return [between.join(cell.text for cell in table.row(index)) for index in range(len(table.records))]


def compare(result: Result, ours: dict[str, Table], text: str) -> None:
    theirs = {name: _MEMBER.findall(body) for name, body in _ENUM.findall(text)}
    for name, body in _ARRAY.findall(text):
        theirs[name] = [_STRING_OFFSET.sub(r"\1", row) for row in _ROW.findall(body)]
    for name, key in _DIRECT_LOOKUP.findall(text):
        columns = [column.name for column in ours[name].columns] if name in ours else []
        if key in columns:
            theirs[name] = _filled_slots(theirs[name], columns.index(key))
    for name in sorted(ours.keys() | theirs.keys()):
        rows = zip_longest(_rows(ours[name]) if name in ours else [], theirs.get(name, []))
        for index, (own, other) in enumerate(rows):
            result.compare(f"row {index} of {name}", own, other)


def _filled_slots(slots: list[str], key: int) -> list[str]:
    return [slot for index, slot in enumerate(slots) if _CELL.findall(slot)[key].strip() == f"0x{index:X}"]
