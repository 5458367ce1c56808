"""What the registers hold when a kernel starts, as AMDGPUUsage's "Initial Kernel Execution State" has it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from webref.listings.amdgpu.descriptors import ARCHITECTED_SCRATCH, SYSTEM_SGPRS, USER_SGPRS, Descriptor
from webref.listings.amdgpu.metadata import Argument
from webref.listings.flow import Routine
from webref.listings.styles import Amdgpu, Flow

_KERNARG = "the address of the kernel's arguments (kernarg segment)"
_HOLDS = {
    "private_segment_buffer": "the buffer descriptor of scratch memory",
    "dispatch_ptr": "the address of the dispatch packet",
    "queue_ptr": "the address of the queue",
    "kernarg_segment_ptr": _KERNARG,
    "dispatch_id": "the dispatch ID",
    "flat_scratch_init": "what FLAT_SCRATCH is set up from",
    "private_segment_size": "the size of a work-item's scratch memory",
    "workgroup_id_x": "work-group ID X",
    "workgroup_id_y": "work-group ID Y",
    "workgroup_id_z": "work-group ID Z",
    "workgroup_info": "work-group info: whether this is its first wave, and how many it has",
    "private_segment_wavefront_offset": "this wave's offset in scratch memory",
}
_MOST_USER_SGPRS = 32
_MOST_ARGUMENTS, _PROLOGUE = 2000, 500
_SCALAR_LOAD = re.compile(r"s_load_\w+ ([^ ,]+), ?([^ ,]+), ?(0x[0-9a-f]{1,8}|\d{1,9})(?: nv)?")


class EntryRegister(Struct, frozen=True):
    register: str
    holds: str


def entry_registers(
    descriptor: Descriptor, features: Collection[str], arguments: Sequence[Argument]
) -> list[EntryRegister]:
    enabled = {name for name, value in descriptor.items() if value}
    user = [
        _HOLDS[name]
        for name, size in USER_SGPRS.items()
        if f"user_sgpr_{name}" in enabled
        for _ in range(size)
    ]
    first = descriptor.get("user_sgpr_kernarg_preload_offset") or 0
    length = min(descriptor.get("user_sgpr_kernarg_preload_length") or 0, _MOST_USER_SGPRS)
    user += [
        f"preloaded: {_named(arguments, 4 * word, 4) or 'padding'}" for word in range(first, first + length)
    ]
    count = min(descriptor.get("user_sgpr_count") or 0, _MOST_USER_SGPRS)
    system = [name for name in SYSTEM_SGPRS if f"system_sgpr_{name}" in enabled]
    temporaries = []
    if "architected-sgprs" in features:
        temporaries = list(_trap_temporaries(system, "clusters" in features))
        system = [name for name in system if not name.startswith("workgroup_id")]
    if "system_sgpr_private_segment_wavefront_offset" in enabled and ARCHITECTED_SCRATCH not in features:
        system.append("private_segment_wavefront_offset")
    sgprs = [*user, *[""] * (count - len(user)), *map(_HOLDS.__getitem__, system)]
    if not arguments:
        sgprs = ["preloaded arguments" if each.startswith("preloaded") else each for each in sgprs]
    return [*_ranges(sgprs), *temporaries, *_work_item(descriptor, "packed-tid" in features)]


def _ranges(sgprs: Sequence[str]) -> Iterator[EntryRegister]:
    for holds, run in groupby(range(len(sgprs)), sgprs.__getitem__):
        first, *rest = run
        if holds:
            yield EntryRegister(f"s[{first}:{rest[-1]}]" if rest else f"s{first}", holds)


def _trap_temporaries(system: Collection[str], has_clusters: bool) -> Iterator[EntryRegister]:
    aside = " (the cluster's, in a launch with clusters)" * has_clusters
    if "workgroup_id_x" in system:
        yield EntryRegister("ttmp9", f"work-group ID X{aside}")
    halves = {"workgroup_id_y": "Y in bits 15:0", "workgroup_id_z": "Z in bits 31:16"}
    if held := [words for name, words in halves.items() if name in system]:
        yield EntryRegister("ttmp7", f"work-group ID {' and '.join(held)}{aside}")


def _work_item(descriptor: Descriptor, is_packed: bool) -> Iterator[EntryRegister]:
    axes = "XYZ"[: max(descriptor.get("system_vgpr_workitem_id") or 0, 0) + 1]
    if is_packed and axes[1:]:
        fields = (f"{axis} in bits {10 * at + 9}:{10 * at}" for at, axis in enumerate(axes))
        yield EntryRegister("v0", f"work-item ID {', '.join(fields)}")
    else:
        yield from (EntryRegister(f"v{at}", f"work-item ID {axis}") for at, axis in enumerate(axes))


def argument_loads(
    routine: Routine, entry: Sequence[EntryRegister], arguments: Sequence[Argument], offset_unit: int
) -> Iterator[tuple[int, str]]:
    """The scalar loads at a kernel's start that read its arguments, each with what it reads. This stops where
    the pointer's registers may have changed. `offset_unit` is the bytes that a load's offset counts in."""
    pointer = next((each.register for each in entry if each.holds == _KERNARG), "")
    style = Amdgpu()
    parts = set(style.parts_of(pointer))
    for at, step in enumerate(routine.steps[:_PROLOGUE] if pointer else ()):
        if at in routine.joins or step.statement.follows_gap or step.flow not in (Flow.NEXT, Flow.BRANCH):
            return
        written = step.statement.text.partition(" ")[2].split(",")[:2]  # a carry is the second operand
        if load := _SCALAR_LOAD.fullmatch(step.statement.text):
            written, size = written[:1], 4 * len(style.parts_of(load[1]))
            if narrow := re.match(r"s_load_[iu](8|16) ", load[0]):
                size = int(narrow[1]) // 8
            offset = int(load[3], 16 if "x" in load[3] else 10) * offset_unit
            if load[2] == pointer and (named := _named(arguments, offset, size)):
                yield at, f"loads {named}"
        if any(not parts.isdisjoint(style.parts_of(operand.strip())) for operand in written):
            return


def _named(arguments: Sequence[Argument], offset: int, size: int) -> str:
    own, hidden = [], []
    for number, argument in enumerate(arguments[:_MOST_ARGUMENTS], 1):
        if argument.offset < offset + size and offset < argument.offset + argument.size:
            if argument.value_kind.startswith("hidden_"):
                hidden.append(argument.value_kind)
            else:
                own.append(argument.name or f"{number} ({argument.type_name})".removesuffix(" ()"))
    return f"argument{'s' * (len(own + hidden) > 1)} {', '.join(own + hidden)}" if own or hidden else ""
