"""Expanded records.

AMDGPU's records have 7.6 million fields, of which under 3% are distinct. So a unit keeps each distinct
`Field` once, and a record is an array of positions in that table.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from webref.model.errors import MissingRecordError
from webref.model.places import Place, Step
from webref.model.records.values import Bits, Dag, Ref, Value, parse_value

ANONYMOUS_NAME = re.compile(r"anonymous_\d+")


class Field(Struct, frozen=True, gc=False, cache_hash=True):
    """A value, in TableGen's syntax, and the line that really set it."""

    name: str
    type: str
    value: str
    path: str
    line: int
    via: tuple[Place, ...] = ()  # the lines that a copied value came through, the record's own first
    bit_lets: tuple[tuple[int, int, Place], ...] = ()  # lowest bit, highest bit, the `let` that placed them

    @property
    def place(self) -> Place:
        return Place(self.path, self.line)


@dataclass(slots=True, eq=False, repr=False)
class Record:
    """A record or a class. The typed readers give an empty result for a field that is missing or unset,
    because field names change between LLVM versions."""

    name: str
    classes: tuple[str, ...]  # all of them, bases first
    parents: tuple[str, ...]  # the direct ones
    origin: tuple[Step, ...]  # from the outermost defm to the def
    table: Sequence[Field]
    field_ids: Sequence[int]  # positions in `table`
    layout: Mapping[str, int]  # a field's name to its position in `field_ids`; shared between records
    is_inline: bool = False  # made by a value such as `Lat<4>`, not by a `def`
    label: str = ""  # how an anonymous record is shown: its class and values
    digest: bytes = b""  # of its values alone
    class_digest: bytes = b""  # of its classes, and those of the anonymous records that it holds

    def __repr__(self) -> str:
        return f"<Record {self.name}>"

    @property
    def place(self) -> Place:
        return Place(self.origin[-1].path, self.origin[-1].line)

    @property
    def is_anonymous(self) -> bool:
        return self.name.startswith("anonymous_") and ANONYMOUS_NAME.match(self.name) is not None

    def fields(self) -> Iterator[Field]:
        return map(self.table.__getitem__, self.field_ids)

    def field(self, name: str) -> Field | None:
        position = self.layout.get(name)
        return None if position is None else self.table[self.field_ids[position]]

    def value(self, name: str) -> Value:
        found = self.field(name)
        return None if found is None else parse_value(found.type, found.value)

    def string(self, name: str) -> str:
        value = self.value(name)
        return value if isinstance(value, str) else ""

    def integer(self, name: str) -> int | None:
        value = self.value(name)
        if isinstance(value, Bits):
            return value.number()
        return value if isinstance(value, int) else None

    def flag(self, name: str) -> bool:
        return bool(self.integer(name))

    def ref(self, name: str) -> str | None:
        value = self.value(name)
        return value.name if isinstance(value, Ref) else None

    def items(self, name: str) -> tuple[Value, ...]:
        value = self.value(name)
        return value if isinstance(value, tuple) else ()

    def refs(self, name: str) -> list[str]:
        return [item.name for item in self.items(name) if isinstance(item, Ref)]

    def strings(self, name: str) -> list[str]:
        return [item for item in self.items(name) if isinstance(item, str)]

    def dag(self, name: str) -> Dag | None:
        value = self.value(name)
        return value if isinstance(value, Dag) else None


@dataclass
class RecordSet:
    """All that one evaluation gave, the records of Intrinsics.td included."""

    table: list[Field]
    records: dict[str, Record]
    classes: dict[str, Record]  # a class's origin is its one `class` statement
    template_args: dict[str, tuple[Field, ...]]  # by class
    notices: list[str] = field(default_factory=list)
    chains_complete: bool = False

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records.values())

    def __getitem__(self, name: str) -> Record:
        try:
            return self.records[name]
        except KeyError:
            raise MissingRecordError(name) from None

    def get(self, name: str | None) -> Record | None:
        return None if name is None else self.records.get(name)

    def of_class(self, name: str) -> list[Record]:
        """The records that derive from a class, in tblgen's order, which is by name."""
        return self._by_class.get(name, [])

    @cached_property
    def _by_class(self) -> dict[str, list[Record]]:
        members: dict[str, list[Record]] = defaultdict(list)
        for record in self:
            for name in record.classes:
                members[name].append(record)
        return dict(members)
