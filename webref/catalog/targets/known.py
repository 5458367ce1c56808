"""The targets that have hooks of their own."""

from webref.catalog.context import Context
from webref.catalog.targets.aarch64 import AArch64
from webref.catalog.targets.amdgpu.hooks import R600, Amdgpu
from webref.catalog.targets.arm import Arm
from webref.catalog.targets.hooks import TargetHooks
from webref.catalog.targets.riscv import Riscv
from webref.catalog.targets.x86.hooks import X86
from webref.model.records.record import Record, RecordSet
from webref.targets.known import target_of_prefix

_HOOKS: dict[str, type[TargetHooks]] = {
    "AArch64": AArch64,
    "AMDGPU": Amdgpu,
    "ARM": Arm,
    "R600": R600,
    "RISCV": Riscv,
    "X86": X86,
}


def target_hooks(context: Context) -> TargetHooks:
    """Use it through `context.shared`."""
    return _HOOKS.get(context.unit.known_target.name, TargetHooks)(context.records)


def intrinsic_hooks(records: RecordSet, intrinsic: Record) -> TargetHooks:
    """Those of the target that an intrinsic belongs to, as Intrinsics.td holds every target's."""
    return _HOOKS.get(target_of_prefix(intrinsic.string("TargetPrefix")).name, TargetHooks)(records)
