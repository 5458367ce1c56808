"""Reads the output of `llvm-tblgen --print-detailed-records`.

LLVM does not promise this format, so anything unexpected is refused. Strings are printed unescaped and can
span lines; an item therefore ends only at a trailing `  |file:N|` that names a known file. Most lines repeat,
so each is looked up before it is parsed.
"""

import re
from array import array
from collections.abc import Iterable, Iterator, Mapping
from sys import intern

from webref.model.errors import WebrefError
from webref.model.places import Step
from webref.model.records.record import Field, Record, RecordSet
from webref.tablegen.field_table import Numbering

_SECTION = re.compile(rb"-{20} (Global Variables|Classes|Records) \((\d{1,9})\) -{20}\n")
_FIELD = re.compile(r"    (?:field )?(\S+) (\S+) = (.*)", re.DOTALL)
_LOCATION_START = b"  |"
_LOCATION = re.compile(rb"  \|(.+):(\d{1,9})\|\n")
_DEFM_LOCATION = re.compile(rb" \|(.+?):(\d{1,9})\|")
_END_OF_RECORD = -1


class DumpError(WebrefError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"cannot read llvm-tblgen's records: {problem}; name another version with --tblgen")


def read_dump(lines: Iterable[bytes], paths: Mapping[str, str]) -> RecordSet:
    """`paths` maps the base name of each evaluated file to the path that records are to report."""
    return _Reader(iter(lines), paths).read()


def _decode(data: bytes) -> str:
    return data.decode(errors="replace")


def _head(item: bytes) -> str:
    """An item without its location."""
    return item[: item.rfind(_LOCATION_START)].decode(errors="replace")


def _parse_field(item: bytes, path: str, line: int) -> Field:
    parts = _FIELD.fullmatch(_head(item))
    if parts is None:
        raise DumpError(f"expected a field, not {_decode(item[:80])!r}")
    type_name, name, value = parts.groups()
    return Field(intern(name), intern(type_name), value, path, line)


class _Reader:
    def __init__(self, lines: Iterator[bytes], paths: Mapping[str, str]) -> None:
        self._lines = lines
        self._paths = {name.encode(): path for name, path in paths.items()}
        self._table: list[Field] = []
        self._field_names: list[str] = []
        self._field_ids = Numbering(self._add_field, {b"\n": _END_OF_RECORD})
        self._locations: dict[bytes, tuple[str, int]] = {}
        self._layouts: dict[tuple[str, ...], dict[str, int]] = {}
        self._superclasses: dict[bytes, tuple[tuple[str, ...], tuple[str, ...]]] = {}
        self._origins: dict[tuple[Step, bytes], tuple[Step, ...]] = {}
        self._template_args: dict[str, tuple[Field, ...]] = {}

    def read(self) -> RecordSet:
        classes = self._section(b"Classes")
        records = self._section(b"Records")
        for line in self._lines:
            if b"Memory Allocation Stats" in line:
                break
            if line.strip():
                raise DumpError(f"it holds more than the {len(records)} records that its header counts")
        return RecordSet(self._table, records, classes, self._template_args)

    def _section(self, title: bytes) -> dict[str, Record]:
        for line in self._lines:
            if (heading := _SECTION.fullmatch(line)) and heading[1] == title:
                records = [self._record() for _ in range(int(heading[2]))]
                return {record.name: record for record in records}
        raise DumpError(f"it has no {title.decode()} section")

    def _record(self) -> Record:
        line = self._next()
        text, path, number = self._item(self._next() if line == b"\n" else line)
        name = "" if (head := _head(text)) == '""' else head
        line = self._next()
        if line.startswith(b"  Template args:"):
            self._template_args[name], line = self._read_template_args(name)
        defms = b""
        if line.startswith(b"  Defm sequence:"):
            defms, line = line, self._next()
        classes, parents = self._superclasses.get(line) or self._read_superclasses(line)
        if not self._next().startswith(b"  Fields:"):
            raise DumpError(f"{name!r} has no fields heading")
        ids = self._read_fields()
        names = tuple(map(self._field_names.__getitem__, ids))
        layout = self._layouts.get(names)
        if layout is None:
            layout = self._layouts[names] = {field: position for position, field in enumerate(names)}
        origin = self._origin(Step("def", path, number), defms)
        return Record(name, classes, parents, origin, self._table, array("I", ids), layout)

    def _read_template_args(self, owner: str) -> tuple[tuple[Field, ...], bytes]:
        args = []
        while (line := self._next()).startswith(b"    "):
            arg = _parse_field(*self._item(line))
            args.append(Field(arg.name.removeprefix(f"{owner}:"), arg.type, arg.value, arg.path, arg.line))
        return tuple(args), line

    def _read_superclasses(self, line: bytes) -> tuple[tuple[str, ...], tuple[str, ...]]:
        if not line.startswith(b"  Superclasses:"):
            raise DumpError(f"expected superclasses, not {_decode(line[:80])!r}")
        words = [] if line == b"  Superclasses: (none)\n" else _decode(line).split()[1:]
        classes = tuple(dict.fromkeys(word.strip("()") for word in words))
        self._superclasses[line] = classes, tuple(word for word in words if not word.startswith("("))
        return self._superclasses[line]

    def _read_fields(self) -> list[int]:
        """Millions of lines pass through here, and only a new one runs any Python."""
        return list(iter(map(self._field_ids.__getitem__, self._lines).__next__, _END_OF_RECORD))

    def _add_field(self, line: bytes) -> int:
        text, path, number = self._item(line)
        # A value that spans lines is only known again once all of them are read.
        field_id = self._field_ids.setdefault(text, len(self._table))
        if field_id == len(self._table):
            field = _parse_field(text, path, number)
            self._table.append(field)
            self._field_names.append(field.name)
        return field_id

    def _origin(self, definition: Step, defms: bytes) -> tuple[Step, ...]:
        if (definition, defms) not in self._origins:
            steps = [
                Step("defm", self._paths[name], int(number))
                for name, number in _DEFM_LOCATION.findall(defms)
                if name in self._paths
            ]
            # LLVM 22 ends the sequence with the def itself.
            if steps and steps[-1] == Step("defm", definition.path, definition.line):
                steps.pop()
            self._origins[definition, defms] = (*steps, definition)
        return self._origins[definition, defms]

    def _item(self, line: bytes) -> tuple[bytes, str, int]:
        """All the lines of the item that starts with `line`, and the path and line number that end it."""
        parts = [line]
        while True:
            tail = line[line.rfind(_LOCATION_START) :]
            location = self._locations.get(tail) or self._read_location(tail)
            if location:
                return b"".join(parts), *location
            parts.append(line := self._next())

    def _read_location(self, tail: bytes) -> tuple[str, int] | None:
        found = _LOCATION.fullmatch(tail)
        if found is None or found[1] not in self._paths:
            return None
        return self._locations.setdefault(tail, (self._paths[found[1]], int(found[2])))

    def _next(self) -> bytes:
        line = next(self._lines, None)
        if line is None:
            raise DumpError("it ends in the middle of a record")
        return line
