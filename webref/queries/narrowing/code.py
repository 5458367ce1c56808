"""The pages that show compiled code, for one processor."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from webref.model.intrinsics.compiled import Compilation
from webref.queries.builtins.page import BuiltinPage
from webref.queries.c_intrinsics.page import CIntrinsicPage, Definition
from webref.queries.compiled.code import CompilesTo, PageCode, Row, UnitCode, processor_words
from webref.queries.compiled.ir import IrPage
from webref.queries.compiling.request import choices_of
from webref.queries.instructions.target import target_of
from webref.queries.intrinsics.page import IntrinsicPage
from webref.queries.narrowing.packed import packed_for
from webref.queries.opencl.page import OpenclPage
from webref.store.snapshot import Snapshot

P = TypeVar("P", IntrinsicPage, BuiltinPage, IrPage, OpenclPage, CIntrinsicPage, PageCode)


def code_for(snapshot: Snapshot, page: P, cpu: str) -> P:
    units = [
        _unit_for(snapshot, code, page.compiled, cpu)
        for code in page.compiles_to.units
        if cpu in target_of(snapshot, code.unit).processors
    ]
    return replace(page, compiles_to=CompilesTo(units, page.compiles_to.absent))


def intrinsic_for(snapshot: Snapshot, page: IntrinsicPage, cpu: str) -> IntrinsicPage:
    packed = packed_for(snapshot, page.packed_argument, cpu)
    return replace(code_for(snapshot, page, cpu), example_use=None, packed_argument=packed)


def builtin_for(snapshot: Snapshot, page: BuiltinPage, cpu: str) -> BuiltinPage:
    return replace(
        code_for(snapshot, page, cpu), packed_argument=packed_for(snapshot, page.packed_argument, cpu)
    )


def c_intrinsic_for(snapshot: Snapshot, page: CIntrinsicPage, cpu: str) -> CIntrinsicPage:
    own = [each for each in page.definitions if cpu in target_of(snapshot, each.unit).processors]
    is_enough = cpu in page.processors and not cpu.startswith("generic")
    definitions = [
        _flagged_for(snapshot, each, cpu) if is_enough else each for each in own
    ] or page.definitions
    return replace(
        code_for(snapshot, page, cpu),
        similar=page.similar and code_for(snapshot, page.similar, cpu),
        ports=CompilesTo(
            [each for each in page.ports.units if cpu in target_of(snapshot, each.unit).processors]
        ),
        definitions=[_timed_for(each, cpu) for each in definitions],
    )


def _flagged_for(snapshot: Snapshot, definition: Definition, cpu: str) -> Definition:
    """For a processor that has it. The flags of one way to meet a requirement can be of features it lacks."""
    if not definition.flags:
        return definition
    return replace(
        definition, flags=choices_of(snapshot, definition.unit).platform.processor_options(cpu, ())
    )


def _timed_for(definition: Definition, cpu: str) -> Definition:
    if definition.timings is None:
        return definition
    rows = [
        replace(row, processors=[cpu], processors_in_words=cpu)
        for row in definition.timings.rows
        if cpu in row.processors
    ]
    return replace(definition, timings=replace(definition.timings, rows=rows))


def _unit_for(snapshot: Snapshot, code: UnitCode, compiled: Sequence[Compilation], cpu: str) -> UnitCode:
    instances = [
        replace(instance, rows=rows)
        for instance in code.instances
        if (rows := [_row_for(row, compiled, cpu) for row in instance.rows if cpu in row.cpus])
    ]
    tried = dict.fromkeys(name for each in code.instances for row in each.rows for name in row.cpus)
    caveat = code.caveat
    if tried and not instances:
        caveat = (
            f"The snapshot has its code for {', '.join(tried)}, and not for {cpu}. "
            "`webref compile` compiles a call for any processor."
        )
        # A CPU's code is mostly compiled for a baseline with features added, which each row names.
        if not snapshot.unit(code.unit).known_target.is_gpu:
            instances = code.instances
    return replace(code, instances=instances, caveat=caveat, present=(), absences=[], unknown=[])


def _row_for(row: Row, compiled: Sequence[Compilation], cpu: str) -> Row:
    own = [position for position in row.positions if compiled[position].cpu == cpu]
    words = [processor_words(compiled[position]) for position in own]
    return replace(row, positions=own, cpus=[cpu] * len(own), processors=words)
