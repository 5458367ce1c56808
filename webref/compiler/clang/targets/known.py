"""Which dialect serves a unit."""

from webref.compiler.clang.targets import arm, gpus, others, riscv, x86
from webref.compiler.clang.targets.dialect import Dialect
from webref.compiler.workshop import Workshop

DIALECTS: dict[str, type[Dialect]] = {
    "AArch64": arm.AArch64,
    "AMDGPU": gpus.Amdgpu,
    "ARM": arm.Arm,
    "LoongArch": others.LoongArch,
    "Mips": others.Mips,
    "NVPTX": gpus.Nvptx,
    "PPC": others.PowerPc,
    "RISCV": riscv.Riscv,
    "SystemZ": others.SystemZ,
    "WebAssembly": others.WebAssembly,
    "X86": x86.X86,
}


def dialect_of(workshop: Workshop) -> Dialect:
    return DIALECTS.get(workshop.unit.name, Dialect)(workshop)
