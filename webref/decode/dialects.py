"""Which dialect reads a target's bytes."""

import re

from webref.decode.dialect import Dialect
from webref.decode.modes import BIG, Mode
from webref.decode.targets import arm, bpf, mips, plain, riscv, x86
from webref.decode.targets.aarch64 import dialect as aarch64
from webref.decode.targets.amdgpu import dialect as amdgpu
from webref.model.encodings.formats import MachineCode
from webref.model.source.corpus import Unit

_DIALECTS: dict[str, type[Dialect]] = {
    **aarch64.DIALECTS,
    **amdgpu.DIALECTS,
    **arm.DIALECTS,
    **bpf.DIALECTS,
    **mips.DIALECTS,
    **plain.DIALECTS,
    **riscv.DIALECTS,
    **x86.DIALECTS,
}


class _NumberedFromTheTop(Dialect):
    """A target that numbers its bits from the most significant is most likely big-endian."""

    modes = (Mode("big-endian", BIG), Mode("little-endian"))


def listed_modes(file_format: str) -> tuple[str, list[Mode]] | None:
    """The name of the target whose files objdump calls so, and the modes that they can be in."""
    for target, dialect in _DIALECTS.items():
        if modes := [m for m in dialect.modes if m.listed_as and re.search(m.listed_as, file_format)]:
            return target, modes
    return None


def is_readable(unit: Unit, code: MachineCode) -> bool:
    """By its records, or by LLVM's tools."""
    return code.is_decodable or bool(dialect_of(unit, code).modes[0].triple)


def dialect_of(unit: Unit, code: MachineCode) -> type[Dialect]:
    return _DIALECTS.get(unit.known_target.name, _NumberedFromTheTop if code.is_reversed else Dialect)
