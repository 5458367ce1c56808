"""The targets that need no more than their byte order and the way that they write operands."""

from webref.decode.dialect import Dialect
from webref.decode.modes import BIG, HIGH_HALF_FIRST, HIGH_WORD_FIRST, ByteOrder, Mode, reverse_each
from webref.model.encodings import Row


def _arc_order(data: bytes) -> bytes:
    """A long immediate follows its instruction in memory, and stands above it in `Inst`."""
    return reverse_each(2, data[-4:] + data[:-4])


class _LittleEndian(Dialect):
    modes = (Mode("little-endian"),)
    number_prefix = None


class _HighHalfFirst(_LittleEndian):
    modes = (Mode("little-endian", HIGH_HALF_FIRST),)


class _Arc(_LittleEndian):
    modes = (
        Mode("little-endian", ByteOrder(HIGH_HALF_FIRST.description, _arc_order, HIGH_HALF_FIRST.write_word)),
    )


class _Hexagon(_LittleEndian):
    # The halves of a duplex are no instructions on their own.
    modes = (Mode("little-endian", skips="SUBINSN|MustExtend"),)


class _LoongArch(_LittleEndian):
    register_prefix = "$"
    uses_other_register_names = True


class _VectorEngine(_LittleEndian):
    register_prefix = "%"
    uses_other_register_names = True


class _BigEndian(Dialect):
    modes: tuple[Mode, ...] = (Mode("big-endian", BIG),)
    register_prefix = "%"
    number_prefix = None


class _Sparc(_BigEndian):
    modes = (*_BigEndian.modes, Mode("little-endian", invoked_by="^sparcel"))


class _SystemZ(_BigEndian):
    def unknown_size(self, data: bytes, mode: Mode, smallest: int) -> int:
        return (2, 4, 4, 6)[data[0] >> 6]


class _PowerPC(_BigEndian):
    # SPE takes over the bits of the vector instructions.
    modes = (
        Mode("big-endian", BIG, barred_by="spe", skips="SPE"),
        Mode("little-endian", HIGH_WORD_FIRST, barred_by="spe", skips="SPE", invoked_by=r"^\w+le\b"),
        Mode("spe", BIG, on=frozenset({"spe"}), invoked_by=r"\+spe\b"),
    )
    register_prefix = ""

    def precedence(self, row: Row, knows_features: bool) -> tuple[int, ...]:
        return self.table.namespaces[row.namespace] != "SPE", -int(row.mask, 16).bit_count()


DIALECTS = {
    "ARC": _Arc,
    "AVR": _HighHalfFirst,
    "CSKY": _HighHalfFirst,
    "Hexagon": _Hexagon,
    "Lanai": _BigEndian,
    "LoongArch": _LoongArch,
    "MSP430": _LittleEndian,
    "PPC": _PowerPC,
    "SP": _Sparc,
    "SystemZ": _SystemZ,
    "VE": _VectorEngine,
    "XCore": _LittleEndian,
    "Xtensa": _LittleEndian,
}
