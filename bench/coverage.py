"""How much of LLVM has a description, an example or a link."""

from collections.abc import Collection, Iterator

from bench.measuring import Row
from bench.workshop import Workshop
from webref.model.encodings.formats import OpcodeExamples
from webref.model.instructions.operations import Operation
from webref.model.intrinsics.intrinsic import EMITS, GENERIC, SELECTS, Intrinsic


def share(work: str, having: Collection[str], among: Collection[str], floor: float | None = None) -> Row:
    count = sum(name in having for name in among)
    return Row(work, f"{count:,} of {len(among):,}", 100 * count / len(among), "%", floor, is_floor=True)


def coverage(shop: Workshop) -> Iterator[Row]:
    snapshot = shop.snapshot("default")
    intrinsics = snapshot.facts.all(Intrinsic)
    generic, own = ([i.name for i in intrinsics if i.target == target] for target in (GENERIC, "amdgcn"))
    described = {intrinsic.name for intrinsic in intrinsics if intrinsic.description}
    yield share("generic intrinsics with a description", described, generic, 75)

    selected = {link.source for link in snapshot.links.outgoing(SELECTS, [i.name for i in intrinsics])}
    yield share("amdgcn intrinsics that reach an instruction", selected, own)
    builtins = snapshot.entries.names("builtin", "AMDGPU")
    emitted = snapshot.links.outgoing(EMITS, builtins)
    yield share("AMDGPU builtins that reach an intrinsic", {link.source for link in emitted}, builtins)
    reaching = {link.source for link in emitted if link.target in selected}
    yield share("AMDGPU builtins that reach an instruction", reaching, builtins)

    opencl = snapshot.entries.all("opencl")
    commented = {entry.name for entry in opencl if entry.description}
    yield share("OpenCL builtins with a description", commented, [entry.name for entry in opencl])
    operations = sum(bool(fact.formulas) for fact in snapshot.facts.all(Operation, "AMDGPU"))
    yield Row("AMDGPU opcodes with an operation", "count", operations, "", 600, is_floor=True)
    examples = len(snapshot.facts.all(OpcodeExamples, "AMDGPU"))
    yield Row("AMDGPU mnemonics with an example", "count", examples, "", 1400, is_floor=True)
