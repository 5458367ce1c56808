"""What the name table needs to know beyond the entries, read from a snapshot's records and facts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from msgspec import Struct

from webref.model.facts import Entry
from webref.model.instructions.instruction import OpcodeFact
from webref.model.instructions.operand_syntax import OpcodeSyntax, OperandNote
from webref.model.kinds import ENTRY_KINDS
from webref.model.places import Place, Step
from webref.model.records.record import Record
from webref.model.records.tables import Table
from webref.search.file_table import belongs
from webref.search.words import name_key
from webref.store.homes import record_files, symbol_files
from webref.store.snapshot import Snapshot

Key: TypeAlias = tuple[str, str, str]  # an entry's kind, unit and name

# In a manual's table: the word that starts a row, unless it is plain English; and any constant.
_DEFINED_WORD = re.compile(r"<tr><td><p>([a-z]\w*(?=[(:])|[a-z]+_\w+)|\b([A-Z][A-Z\d]*_\w+)")
_EVERY_RECORD = 1 << 30


@dataclass
class Clues:
    paths: defaultdict[Key, set[str]] = field(default_factory=lambda: defaultdict(set))  # that define it
    wider_paths: set[str] = field(default_factory=set)  # of the common code and the tests
    side_units: set[str] = field(
        default_factory=set
    )  # that share a folder with its main target, as R600 does
    units_of_files: dict[str, list[str]] = field(default_factory=dict)
    # Entries under a name that is not theirs: a manual's `keyword:`, a table's `constant:`, a DAG's `node:`.
    lists: defaultdict[str, dict[Key, None]] = field(default_factory=lambda: defaultdict(dict))
    spellings: dict[Key, list[Key]] = field(default_factory=dict)  # of an opcode, on other processors
    borrowers: dict[Key, set[str]] = field(default_factory=dict)  # the processors that spell it otherwise
    # For each register and register class, in lower case: how strongly it speaks for each unit.
    registers: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


class _Placed(Struct):
    """The attributes by which an entry's fact says where it is defined, whatever its kind."""

    unit: str = ""
    name: str = ""
    path: str = ""
    place: Place | None = None
    origin: Place | None = None
    statements: tuple[Step, ...] = ()
    members: tuple["_Placed", ...] = ()

    def paths(self) -> set[str]:
        places = filter(None, (self.place, self.origin, *self.statements))
        return {self.path, *(place.path for place in places)}.union(*map(_Placed.paths, self.members)) - {""}


def gather(snapshot: Snapshot, entries: list[Entry]) -> Clues:
    clues = Clues()
    _add_paths(clues, snapshot, entries)
    _add_keywords(clues, snapshot)
    _add_constants(clues, snapshot)
    for unit in snapshot.manifest.units:
        _add_registers(clues, snapshot, unit.name)
        for opcode in snapshot.facts.all(OpcodeFact, unit.name):
            _add_opcode(clues, opcode)
        _add_nodes(clues, snapshot, unit.name)
    for path in set().union(*clues.paths.values()):
        clues.units_of_files[path] = [unit.name for unit in snapshot.manifest.units if belongs(unit, path)]
    units = snapshot.manifest.units
    clues.side_units = {own.name for own in units if own.name != own.target in {unit.name for unit in units}}
    clues.wider_paths = {file.path for file in snapshot.files if snapshot.manifest.is_wider(file.id)}
    return clues


def _add_paths(clues: Clues, snapshot: Snapshot, entries: list[Entry]) -> None:
    of_records = record_files(snapshot.database)
    of_symbols: defaultdict[str, set[str]] = defaultdict(set)
    for scope, name, path in symbol_files(snapshot.database):
        of_symbols[name].add(path)
        of_symbols[f"{scope.rpartition('::')[2]}::{name}"].add(path)
    for entry in entries:
        records = (entry.name,) if entry.kind == "record" else entry.variants
        paths = clues.paths[entry.kind, entry.unit, entry.name]
        paths.update(filter(None, (of_records.get((entry.unit, name)) for name in records)))
        paths.update(of_symbols[entry.name] if entry.kind == "symbol" else ())
        paths.update([entry.name] if entry.kind == "file" else ())
    for kind in set(ENTRY_KINDS) - {"opcode", "intrinsic"}:  # whose records have told already
        for fact in snapshot.facts.all_as(kind, _Placed):
            for own in (fact, *fact.members):
                clues.paths[kind, fact.unit, own.name] |= own.paths()


def _add_opcode(clues: Clues, opcode: OpcodeFact) -> None:
    key, own = ("opcode", opcode.unit, opcode.name), [a for a in opcode.aliases if a.mnemonic == opcode.name]
    if opcode.is_alias:
        clues.paths[key].update(alias.place.path for alias in own)
    elif opcode.spellings:
        renamings = [alias for alias in own if not alias.record]
        names = dict.fromkeys([*(alias.target for alias in renamings if alias.target), *opcode.spellings])
        clues.spellings[key] = [("opcode", opcode.unit, name) for name in names]
        clues.borrowers[key] = {cpu for alias in renamings for cpu in alias.processors}


def _add_keywords(clues: Clues, snapshot: Snapshot) -> None:
    """Operands, modifiers and constants lead to the opcodes that take them."""
    words = {
        (note.unit, note.name): {note.title, *map("".join, _DEFINED_WORD.findall(note.html))}
        for note in snapshot.facts.all(OperandNote)
    }
    for syntax in snapshot.facts.all(OpcodeSyntax):
        labels = {label for line in syntax.lines for _, label in line.pieces}
        for word in set().union(*(words.get((syntax.unit, label), ()) for label in labels)):
            clues.lists[f"keyword:{name_key(word)}"]["opcode", syntax.unit, syntax.name] = None


def _add_constants(clues: Clues, snapshot: Snapshot) -> None:
    """Named operands, such as system registers, lead to the tables that list them."""
    for table in snapshot.facts.all(Table):
        for cell in (cell for column in table.columns if column.name == "Name" for cell in column.values):
            clues.lists[f"constant:{name_key(cell.text)}"]["table", table.unit, table.name] = None


def _add_nodes(clues: Clues, snapshot: Snapshot, unit: str) -> None:
    """A target's node is printed as C++ spells it. A common one is not: `AtomicCmpSwap` is ISD's, and
    `ATOMIC_CMP_SWAP` is AMDGPUISD's."""
    for node in _records(snapshot, unit, "SDNode"):
        in_cpp = node.string("Opcode")
        namespace, _, name = in_cpp.rpartition("::")
        for printed in (in_cpp, name_key(name) if namespace == "ISD" else name):
            clues.lists[f"node:{printed}"]["record", unit, node.name] = None


def _add_registers(clues: Clues, snapshot: Snapshot, unit: str) -> None:
    """Tools print a register's other name where it has one, as RISC-V's `a0` for `x10`."""
    for record in (*_records(snapshot, unit, "Register"), *_records(snapshot, unit, "RegisterClass")):
        others = record.strings("AltNames") if record.field("AltNames") else []
        own = [record.name, record.string("AsmName")]
        for names, weight in ((own, 1 if any(others) else 2), (others, 3)):
            for name in filter(None, names):
                clues.registers[name.lower().lstrip("%$")][unit] = weight


def _records(snapshot: Snapshot, unit: str, class_name: str) -> Iterator[Record]:
    found, _ = snapshot.records.of_class(unit, class_name, 0, _EVERY_RECORD)
    records = snapshot.records.many(unit, [record.name for record in found if not record.label])
    return (records[name] for name in sorted(records))
