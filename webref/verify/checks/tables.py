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


def run(bench: Bench) -> Iterator[Result]:
    for unit in bench.snapshot.manifest.units:
        output = unit.generated_by(TABLES_BACK_END)
        ours = {table.name: _rows(table) for table in bench.snapshot.facts.all(Table, unit.name)}
        if not ours and not output:
            continue
        result = Result("table rows", unit.name, "llvm-tblgen")
        try:
            text = bench.tblgen(unit, TABLES_BACK_END, root=output.root if output else "")
        except WebrefError as error:
            result.not_run = str(error)
        else:
            _compare(result, ours, text)
        yield result


def _rows(table: Table) -> list[str]:
    between = " = " if table.is_enum else ", "
    return [between.join(cell.text for cell in table.row(index)) for index in range(len(table.records))]


def _compare(result: Result, ours: dict[str, list[str]], text: str) -> None:
    theirs = {name: _MEMBER.findall(body) for name, body in _ENUM.findall(text)}
    theirs |= {name: _ROW.findall(body) for name, body in _ARRAY.findall(text)}
    for name in sorted(ours.keys() | theirs.keys()):
        for index, (own, other) in enumerate(zip_longest(ours.get(name, []), theirs.get(name, []))):
            result.compare(f"row {index} of {name}", own, other)
