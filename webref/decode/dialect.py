"""How operands read, as far as records alone say. A subclass adds what one target's C++ does."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from webref.decode.match import Match
from webref.decode.modes import BIG, Mode
from webref.decode.packed import PackedArgument, PackedField
from webref.decode.toolchain import Toolchain
from webref.model.encodings.formats import OWN_DECODER, DecodingTable, Invocation, Row
from webref.model.places import Place
from webref.model.records.record import Record

_PLAIN_PRINTERS = ("", "printOperand")


class ByteFact(Struct, gc=False):
    title: str
    text: str
    record: str | None  # LLVM's name for it
    place: Place


class BitField(Struct, gc=False):
    name: str  # empty for bits that are fixed
    bits: str
    meaning: str = ""


class BytePart(Struct, gc=False):
    """Bytes of an instruction that has no `Inst` to draw. Its fields' bits, in order, are those bytes."""

    title: str
    bytes: str
    fields: list[BitField]
    meaning: str = ""


class Dialect:
    """One instance serves one table."""

    # The default comes first.
    modes: Sequence[Mode] = (Mode("little-endian"), Mode("big-endian", BIG, invoked_by=r"^\w*(_be|eb)\b"))
    # Generations reuse each other's bits, so that bytes mean nothing without a processor.
    needs_processor = False
    # The features that the methods below look at.
    tested_features: frozenset[str] = frozenset()
    # Features that a program chooses, so that a processor's default rules no instruction out.
    chosen_features: frozenset[str] = frozenset()
    # Namespaces whose records have, in some mode, other bits than those in memory; see `word`.
    recoded_namespaces: frozenset[str] = frozenset()
    toolchain = Toolchain()
    example = ""  # bytes for the empty form to offer
    example_line = ""  # and assembly
    register_prefix = ""
    uses_other_register_names = False
    # None where C++ changes plain numbers in ways that no record tells.
    number_prefix: str | None = ""

    def __init__(self, table: DecodingTable) -> None:
        self.table = table
        self._names = cache(self._register_names)

    @staticmethod
    def byte_parts(data: bytes, mode: Mode, record: Record | None, text: str) -> list[BytePart]:
        """One instruction's bytes taken apart, where its record has no `Inst` to draw."""
        return []

    @staticmethod
    def opcode_name(field: str, value: int, width: int) -> str:
        """What the target's manual calls a value of an opcode's field."""
        return ""

    @staticmethod
    def packed_argument(name: str, count: int) -> PackedArgument | None:
        """Of an intrinsic's or a builtin's `count` arguments, the one that holds several settings."""
        return None

    def packed(self, match: Match) -> list[PackedField]:
        """The fields that hold several settings in one number."""
        return []

    @classmethod
    def mode_of(cls, invocation: Invocation) -> Mode | None:
        """None where the processor decides."""
        text = f"{invocation.triple} {invocation.attributes}"
        invoked = (
            mode
            for mode in reversed(cls.modes)
            if mode.invoked_by and re.search(mode.invoked_by, text.lower())
        )
        return next(invoked, None)

    @staticmethod
    def byte_facts(record: Record) -> list[ByteFact]:
        """How an instruction is encoded, where its record has no `Inst` to draw."""
        return []

    @staticmethod
    def bytes_in_brief(record: Record) -> str:
        """Those facts in one line."""
        return ""

    def word(self, number: int, size: int, mode: Mode, is_recoded: bool) -> int | None:
        """The `Inst` value that bytes of this size stand for, if they can be an instruction."""
        return number

    def unknown_size(self, data: bytes, mode: Mode, smallest: int) -> int:
        """How far to step over bytes that match nothing."""
        return smallest

    def precedence(self, row: Row, knows_features: bool) -> tuple[int, ...]:
        """Lowest first. A namespace of its own marks an extension that takes over others' bits: it wins
        where the processor is known to have it, and otherwise the common instruction does."""
        fixed, is_special = int(row.mask, 16).bit_count(), bool(self.table.namespaces[row.namespace])
        return (-fixed, -is_special) if knows_features else (is_special, -fixed)

    def accepts(self, match: Match) -> bool:
        """Whether every field holds a value that its operand can have."""
        return all(
            value in names
            for name, value in match.values.items()
            if (names := self.register_names(match, name))
        )

    def refine(self, match: Match, rivals: Sequence[Row]) -> Row:
        """Which of the records with these fixed bits the fields' values select."""
        return match.row

    def trailing_size(self, match: Match) -> int:
        """The bytes after `Size` that belong to the instruction."""
        return 0

    def trailing_fields(self, match: Match) -> dict[str, int]:
        return {}

    def operand(self, match: Match, name: str) -> str | None:
        """None where only C++ knows."""
        kind = match.type(name)
        if kind.print_method not in _PLAIN_PRINTERS or name in match.signature.parts:
            return None
        if kind.register_class:
            return self.register(match, name)
        value = match.values.get(match.holder(name))
        if value is None or self.number_prefix is None or kind.decoder_method or OWN_DECODER in match.traits:
            return None
        return f"{self.number_prefix}{value}"

    def register(self, match: Match, name: str) -> str | None:
        holder = match.holder(name)
        if holder in match.values:
            return self.register_names(match, holder).get(match.values[holder])
        registers = self.table.registers.get(match.type(name).register_class)
        return self._spelled(registers.members[0]) if registers and len(registers.members) == 1 else None

    def register_names(self, match: Match, field: str) -> dict[int, str | None]:
        """By the field's value; empty where it is no register, or C++ encodes it."""
        kind = match.type(field)
        return {} if kind.encoder_method else self._names(kind.register_class, match.stored[field])

    def _register_names(self, register_class: str, stored: int) -> dict[int, str | None]:
        registers = self.table.registers.get(register_class)
        members = registers.members if registers else ()
        if len(members) > 1 and not any(encoding for encoding, _, _ in members):
            return {}  # the target does not use HWEncoding
        found = defaultdict(set)
        for member in members:
            found[member[0] & stored].add(self._spelled(member))
        return {value: names.pop() if len(names) == 1 else None for value, names in found.items()}

    def _spelled(self, member: tuple[int, str, str]) -> str:
        _, name, other = member
        return self.register_prefix + (other if other and self.uses_other_register_names else name)
