"""Encoding formats: the classes that place bits of `Inst`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from webref.catalog.context import Context
from webref.catalog.encodings.machine_code import Encoded
from webref.catalog.instructions.records import Instruction
from webref.model.encodings.bits import Layout, Piece, bit_owners, layout_of, pieces_of, stored_bits
from webref.model.encodings.formats import EncodingFormat, StoredLayout
from webref.model.facts import Entry, Finding
from webref.model.records.record import Record, RecordSet

# `ps.Opcode` and `opcode.Value` are opcodes; `ps.has_glc` is a property that the opcode implies.
_OPCODE_WORD = re.compile(r"(?:^|\.)op(?:c|code)?(?:\.|$)", re.IGNORECASE)


def derive(context: Context) -> Iterator[Finding]:
    unit, classes = context.unit.name, context.records.classes
    encoded, formats = context.shared(Encoded), context.shared(format_members)
    derived = defaultdict(list)
    for name in formats:
        for base in classes[name].classes:
            derived[base].append(name)
    for name, members in formats.items():
        record, layouts = classes[name], [encoded.layouts[member] for member in members]
        declared, inst = layout_of(record, encoded.is_reversed), record.field("Inst")
        if declared is None or inst is None:
            continue
        layout, opcode = _resolve(declared, layouts)
        fact = EncodingFormat(
            unit=unit,
            name=name,
            place=record.place,
            stored=StoredLayout.of(layout),
            opcode=opcode,
            lets=inst.bit_lets,
            bases=tuple(base for base in record.classes if base in formats),
            derived=tuple(derived[name]),
            record_count=len(members),
        )
        yield fact
        yield _entry(fact, layout)


def format_members(context: Context) -> dict[str, list[Instruction]]:
    """Each format that has real instructions, with those."""
    by_classes = defaultdict(list)
    for instruction in context.shared(Encoded).layouts:
        by_classes[instruction.record.classes].append(instruction)
    records = context.records
    used = {name for classes in by_classes for name in classes if name in records.classes}
    formats: dict[str, list[Instruction]] = {
        name: [] for name in sorted(used) if _places_bits(records, records.classes[name])
    }
    for classes, instructions in by_classes.items():
        for name in formats.keys() & classes:
            formats[name] += instructions
    return formats


def _places_bits(records: RecordSet, record: Record) -> bool:
    inst = record.field("Inst")
    if inst is None or not inst.value.strip("{}?, "):
        return False
    inherited = (records.classes[base].field("Inst") for base in record.classes if base in records.classes)
    return all(
        other is None or (other.place != inst.place and other.value != inst.value) for other in inherited
    )


def _resolve(declared: Layout, members: Sequence[Layout]) -> tuple[Layout, tuple[Piece, ...]]:
    """A class leaves some bits to its arguments and to conditions; its records show what those become."""
    width = min(declared.width, max(member.width for member in members))
    masks = Counter(member.mask | member.soft for member in members)
    usual, named = _usual_owners(members), bit_owners(declared.pieces)
    owners: list[tuple[str, int] | None] = []
    opcode: list[tuple[str, int] | None] = []
    for at in range(width):
        name, index = named.get(at, ("", 0))
        is_argument, name = ":" in name, name.rpartition(":")[2]
        # A subclass can take some of the opcode's bits for an operand, as RISC-V's AES does from funct7.
        is_fixed = 2 * sum(count for mask, count in masks.items() if mask >> at & 1) > len(members)
        is_opcode = is_argument and is_fixed and ("." not in name or _OPCODE_WORD.search(name))
        name = name.removesuffix(".Value").rpartition(".")[2]
        own = (name, index) if name else None
        is_open = is_argument or declared.computed >> at & 1
        owners.append(usual.get(at, own) if is_open and not is_opcode else own)
        opcode.append(own if is_opcode else None)
    kept = (1 << width) - 1
    computed = declared.computed & kept & ~sum(1 << at for at, owner in enumerate(owners) if owner)
    layout = Layout(width, declared.mask & kept, declared.bits & kept, pieces_of(owners), 0, computed)
    return layout, _leading_first(pieces_of(opcode))


def _usual_owners(members: Sequence[Layout]) -> dict[int, tuple[str, int]]:
    owners: dict[int, tuple[str, int]] = {}
    for pieces, _ in reversed(Counter(member.pieces for member in members).most_common()):
        owners.update(bit_owners(pieces))
    return owners


def _leading_first(pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
    """A major opcode leads, then the narrower fields, so that an opcode map's neighbours are relatives."""
    stored = stored_bits(pieces)

    def order(piece: Piece) -> tuple[bool, int, str, int]:
        is_major = len(stored) > 1 and piece.name.lower() == "opcode"
        return not is_major, stored[piece.name].bit_count(), piece.name, -piece.first

    return tuple(sorted(pieces, key=order))


def _entry(fact: EncodingFormat, layout: Layout) -> Entry:
    fields = dict.fromkeys(piece.name for piece in reversed(layout.pieces))
    records = f"{fact.record_count:,} record{'s' * (fact.record_count != 1)}"
    return Entry(
        kind="encoding",
        unit=fact.unit,
        name=fact.name,
        summary=" · ".join(filter(None, (f"{layout.width} bits", records, " ".join(fields)))),
        facets={"bits": (str(layout.width),), "file": (fact.place.path.rpartition("/")[2],)},
    )
