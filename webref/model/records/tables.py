"""A searchable table or enum.

It is kept by column, with each distinct value once: MIMGInfoTable's 20,000 rows hold few values.
"""

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct, field

from webref.model.facts import Fact
from webref.model.places import Place

TABLES_BACK_END = "--gen-searchable-tables"

CellKind: TypeAlias = Literal["number", "bit", "text", "record", "instruction", "intrinsic", "enum"]


class Cell(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    text: str  # as llvm-tblgen writes it in C++
    record: str = ""  # the record that it stands for
    entry: str = ""  # an instruction's mnemonic, or an intrinsic's name in IR


class Column(Struct, frozen=True):
    name: str
    kind: CellKind
    values: list[Cell]  # as llvm-tblgen orders them
    cells: list[int]  # for each row, a position in `values`
    enum: str = ""  # the enum that its values are members of


class Lookup(Struct, frozen=True):
    """A generated function that finds a row."""

    name: str
    keys: tuple[str, ...]
    is_primary: bool
    place: Place
    declaration: str = ""  # in C++, where the generated file is known
    generated: Place | None = None


class TableDefinition(Fact, kw_only=True):
    """What a table's page shows just as it is stored."""

    is_enum: bool
    place: Place
    filter_class: str
    filter_field: str = ""  # the bit that a record of the class must have set
    cpp_type: str = ""
    guard: str  # the NAME in GET_NAME_DECL
    lookups: list[Lookup] = field(default_factory=list)
    generated: Place | None = None


class Table(TableDefinition, kw_only=True):
    kind: ClassVar[str] = "table"
    columns: list[Column]
    records: list[str]  # the one behind each row
    generated_lines: list[int] = field(default_factory=list)  # of each row

    def row(self, index: int) -> list[Cell]:
        return [column.values[column.cells[index]] for column in self.columns]
