"""The targets that have hooks of their own."""

from webref.catalog.context import Context
from webref.catalog.targets.aarch64 import AArch64
from webref.catalog.targets.amdgpu.hooks import R600, Amdgpu
from webref.catalog.targets.arm import Arm
from webref.catalog.targets.hooks import TargetHooks
from webref.catalog.targets.riscv import Riscv
from webref.catalog.targets.x86.hooks import X86
from webref.model.records.record import Record, RecordSet

HOOKS: tuple[type[TargetHooks], ...] = (AArch64, Amdgpu, Arm, R600, Riscv, X86)


def hooks_of(records: RecordSet) -> TargetHooks:
    """By the records and not by the unit's name, so that a renamed fork of a target keeps its hooks."""
    return next((hooks for hooks in HOOKS if hooks.marker_class in records.classes), TargetHooks)(records)


def target_hooks(context: Context) -> TargetHooks:
    """Use it through `context.shared`."""
    return hooks_of(context.records)


def intrinsic_hooks(records: RecordSet, intrinsic: Record) -> TargetHooks:
    """Those of the target that an intrinsic belongs to, as Intrinsics.td holds every target's."""
    prefix = intrinsic.string("TargetPrefix")
    return next((hooks for hooks in HOOKS if prefix in hooks.intrinsic_prefixes), TargetHooks)(records)
