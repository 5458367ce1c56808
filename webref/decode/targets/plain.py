"""The targets that need no more than their byte order and the way that they write operands."""

from webref.decode.dialect import Dialect
from webref.decode.modes import BIG, HIGH_HALF_FIRST, HIGH_WORD_FIRST, ByteOrder, Mode, reverse_each
from webref.decode.targets import toolchains
from webref.decode.toolchain import Toolchain
from webref.model.encodings.formats import Row


def _arc_order(data: bytes) -> bytes:
    """A long immediate follows its instruction in memory, and stands above it in `Inst`."""
    return reverse_each(2, data[-4:] + data[:-4])


class _LittleEndian(Dialect):
    modes = (Mode("little-endian"),)
    number_prefix = None


class _Avr(_LittleEndian):
    modes = (Mode("little-endian", HIGH_HALF_FIRST, triple="avr", listed_as="avr"),)
    toolchain = toolchains.Avr()


class _Csky(_LittleEndian):
    modes = (Mode("little-endian", HIGH_HALF_FIRST, triple="csky", listed_as="csky"),)
    toolchain = Toolchain(252)


class _Arc(_LittleEndian):
    modes = (
        Mode("little-endian", ByteOrder(HIGH_HALF_FIRST.description, _arc_order, HIGH_HALF_FIRST.write_word)),
    )


class _Hexagon(_LittleEndian):
    # The halves of a duplex are no instructions on their own.
    modes = (Mode("little-endian", skips="SUBINSN|MustExtend", triple="hexagon", listed_as="hexagon"),)
    toolchain = toolchains.Hexagon()

    def word(self, number: int, size: int, mode: Mode, is_recoded: bool) -> int | None:
        is_duplex = not number >> 14 & 3
        return None if is_duplex else number


class _LoongArch(_LittleEndian):
    modes = (Mode("little-endian", triple="loongarch64", listed_as="loongarch"),)
    toolchain = toolchains.LoongArch()
    register_prefix = "$"
    uses_other_register_names = True


class _Msp430(_LittleEndian):
    modes = (Mode("little-endian", triple="msp430", listed_as="msp430"),)
    toolchain = toolchains.Msp430()


class _VectorEngine(_LittleEndian):
    modes = (Mode("little-endian", triple="ve", listed_as="-ve$"),)
    toolchain = toolchains.VectorEngine()
    register_prefix = "%"
    uses_other_register_names = True


class _WebAssembly(_LittleEndian):
    modes = (Mode("little-endian", triple="wasm32", listed_as="wasm"),)
    toolchain = toolchains.WebAssembly()


class _XCore(_LittleEndian):
    modes = (Mode("little-endian", triple="xcore", listed_as="xcore"),)
    toolchain = Toolchain(203)


class _Xtensa(_LittleEndian):
    modes = (Mode("little-endian", triple="xtensa", listed_as="xtensa"),)
    toolchain = Toolchain(94)


class _BigEndian(Dialect):
    register_prefix = "%"
    number_prefix = None


class _Lanai(_BigEndian):
    modes = (Mode("big-endian", BIG, triple="lanai", listed_as="lanai"),)
    toolchain = toolchains.Lanai()


class _Sparc(_BigEndian):
    modes = (
        Mode("big-endian", BIG, triple="sparc", listed_as="sparc"),
        Mode("little-endian", invoked_by="^sparcel", triple="sparcel"),
    )
    toolchain = toolchains.Sparc()


class _SystemZ(_BigEndian):
    modes = (Mode("big-endian", BIG, triple="s390x", listed_as="s390"),)
    toolchain = toolchains.SystemZ()

    def unknown_size(self, data: bytes, mode: Mode, smallest: int) -> int:
        return (2, 4, 4, 6)[data[0] >> 6]


class _PowerPC(_BigEndian):
    # SPE takes over the bits of the vector instructions.
    modes = (
        Mode("big-endian", BIG, barred_by="spe", skips="SPE", triple="powerpc64", listed_as="powerpc$"),
        Mode(
            "little-endian",
            HIGH_WORD_FIRST,
            barred_by="spe",
            skips="SPE",
            invoked_by=r"^\w+le\b",
            triple="powerpc64le",
            listed_as="powerpcle",
        ),
        Mode("spe", BIG, on=frozenset({"spe"}), invoked_by=r"\+spe\b", triple="powerpc"),
    )
    toolchain = Toolchain(21)
    register_prefix = ""

    def precedence(self, row: Row, knows_features: bool) -> tuple[int, ...]:
        return self.table.namespaces[row.namespace] != "SPE", -int(row.mask, 16).bit_count()


DIALECTS = {
    "ARC": _Arc,
    "AVR": _Avr,
    "CSKY": _Csky,
    "Hexagon": _Hexagon,
    "Lanai": _Lanai,
    "LoongArch": _LoongArch,
    "MSP430": _Msp430,
    "PPC": _PowerPC,
    "Sparc": _Sparc,
    "SystemZ": _SystemZ,
    "VE": _VectorEngine,
    "WebAssembly": _WebAssembly,
    "XCore": _XCore,
    "Xtensa": _Xtensa,
}
