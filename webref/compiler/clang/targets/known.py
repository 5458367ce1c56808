"""Each target's C."""

from webref.compiler.clang.targets import arm, gpus, others, riscv, x86
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.workshop import Workshop

LANGUAGES: dict[str, type[CLanguage]] = {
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


def language_of(workshop: Workshop) -> CLanguage:
    return LANGUAGES.get(workshop.unit.known_target.name, CLanguage)(workshop)
