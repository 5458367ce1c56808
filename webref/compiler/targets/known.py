"""Which backend serves a unit."""

from collections.abc import Callable

from webref.compiler.machine import Machine
from webref.compiler.targets import amdgpu, cpus
from webref.compiler.targets.backend import Backend, Setup

_BACKENDS: dict[str, type[Backend]] = {
    "AArch64": cpus.AArch64,
    "AMDGPU": amdgpu.Amdgpu,
    "ARM": cpus.Arm,
    "Hexagon": cpus.Hexagon,
    "LoongArch": cpus.LoongArch,
    "Mips": cpus.Mips,
    "NVPTX": cpus.Nvptx,
    "PPC": cpus.PowerPc,
    "R600": amdgpu.R600,
    "RISCV": cpus.Riscv,
    "X86": cpus.X86,
}


def backend_of(machine: Machine, is_usable: Callable[[Setup], bool]) -> Backend:
    return _BACKENDS.get(machine.target.name, Backend)(machine, is_usable)
