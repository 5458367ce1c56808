"""Occupancy against llc on other kernels than the indexer's, and wait states against whole compilations."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from webref.model.instructions.wait_states import WaitStates
from webref.model.intrinsics.compiled import Compiled, Line
from webref.model.occupancy import LARGEST_GROUP, GpuLimits, Limits
from webref.targets.triples import architecture_naming
from webref.verify.bench import Bench
from webref.verify.result import Result

_RANDOM_KERNELS = 12
_NAMEABLE = 256  # of VGPRs, in inline assembly
_FIRST_NAMING_PROCESSORS = 23
_PADDING = re.compile(r"s_nop (\d+)$|v_nop")
_RESULT = re.compile(r"\S+ ([av])\[(\d+):(\d+)\]")
_MOVE = re.compile(r"v_(?:accvgpr_read|mov)_b32\S* v\d+, ([av])(\d+)$")


def run(bench: Bench) -> Iterator[Result]:
    facts = bench.snapshot.facts
    for unit in bench.snapshot.manifest.units:
        if processors := facts.all(GpuLimits, unit.name):
            yield check_occupancy(bench, unit.name, processors)
        if waits := facts.all(WaitStates, unit.name):
            yield check_wait_states(unit.name, waits, facts.all(Compiled, unit.name))


def check_occupancy(bench: Bench, unit: str, processors: Sequence[GpuLimits]) -> Result:
    """Every processor is asked, as the indexer measures only one of those that seem alike."""
    result, chance = Result("occupancy", unit, "llc"), random.Random(unit)
    for processor in processors:
        named = architecture_naming(processor.name) if bench.major >= _FIRST_NAMING_PROCESSORS else ""
        options = [f"-mtriple={named or 'amdgcn'}-amd-amdhsa", f"-mcpu={processor.name}"]
        options += ["--amdhsa-code-object-version=6"] * processor.name.endswith("-generic")
        for limits in processor.modes:
            cu_mode = limits.sharing_in_cu_mode is not None and chance.random() < 0.5
            kernels = list(_kernels(limits, chance))
            source = "".join(_kernel(at, *kernel) for at, kernel in enumerate(kernels))
            features = f"-mattr=+wavefrontsize{limits.wave_size}{',+cumode' * cu_mode}"
            reports = bench.run("llc", [*options, features], source).stdout.split("; Kernel info:")[1:]
            result.compare(f"the kernels for {processor.name}", len(kernels), len(reports))
            for (vgprs, agprs, _, lds, group), report in zip(kernels, reports, strict=False):
                theirs = {key: int(value) for key, value in re.findall(r"(?m)^; (\w+): (\d+)", report)}
                total = limits.total_vgprs(vgprs, agprs)
                ours = min(
                    limits.waves_with_vgprs(total),
                    limits.waves_with_sgprs(theirs.get("TotalNumSgprs", theirs.get("NumSgprs", 0))),
                    limits.waves_with_lds(lds, *group, cu_mode=cu_mode) or 0,
                )
                subject = f"{processor.name} in {limits.mode}, {total} VGPRs, {lds} bytes, groups of {group}"
                result.compare(
                    subject, (ours, total), (theirs["Occupancy"], theirs.get("TotalNumVgprs", vgprs))
                )
    return result


def _kernels(limits: Limits, chance: random.Random) -> Iterator[tuple[int, int, int, int, tuple[int, int]]]:
    """VGPRs, AGPRs, SGPRs, LDS and the groups' sizes: both sides of each rung, and a few at random."""
    for total in (rung.registers + beyond for rung in limits.by_vgprs for beyond in (0, 1)):
        if total <= _NAMEABLE + limits.agprs * limits.has_one_file:
            yield min(total, _NAMEABLE), max(total - _NAMEABLE, 0), 1, 0, (1, 1)
    for _ in range(_RANDOM_KERNELS):
        largest = chance.randint(1, LARGEST_GROUP)
        vgprs, agprs = chance.randint(4, 40), chance.randint(0, min(limits.agprs, 24))
        lds = chance.randint(0, limits.lds // chance.choice((4, 16, 64))) * 4
        yield vgprs, agprs, chance.randint(1, 90), lds, (chance.choice((1, largest)), largest)


def _kernel(at: int, vgprs: int, agprs: int, sgprs: int, lds: int, group: tuple[int, int]) -> str:
    counts = {"v": vgprs, "a": agprs, "s": sgprs}
    clobbers = "".join(f",~{{{file}{count - 1}}}" for file, count in counts.items() if count)
    memory = f"@lds{at} = addrspace(3) global [{lds} x i8] undef, align 4\n" if lds else ""
    pointer = f"@lds{at}" if lds else "null"
    sizes = f'"amdgpu-flat-work-group-size"="{group[0]},{group[1]}"'
    return (
        f"{memory}define amdgpu_kernel void @k{at}() {sizes} {{\n"
        f'  call void asm sideeffect "", "s{clobbers}"(ptr addrspace(3) {pointer})\n  ret void\n}}\n'
    )


def check_wait_states(unit: str, facts: Sequence[WaitStates], compiled: Sequence[Compiled]) -> Result:
    """An intrinsic's code often moves its result away at once. That went through all of llc's passes."""
    result = Result("wait states", unit, "llc")
    waits = {(fact.name, wait.cpu): wait for fact in facts for wait in fact.waits if wait.use == "valu-read"}
    for each in (each for fact in compiled for each in fact.compilations):
        for at, line in enumerate(each.instructions):
            wait = waits.get((line.mnemonic, each.cpu))
            if wait and (count := _padding_before_read(line, each.instructions[at + 1 :])) is not None:
                agrees = count in (wait.count, wait.fewest)
                result.expect(agrees, f"{line.mnemonic} on {each.cpu}: webref has {wait.count}, llc {count}")
    return result


def _padding_before_read(line: Line, following: Sequence[Line]) -> int | None:
    """None unless only padding stands between the instruction and a move from its result."""
    padding = [found for found in takewhile(bool, (_PADDING.match(each.text) for each in following)) if found]
    written = _RESULT.match(line.text)
    read = _MOVE.match(following[len(padding)].text) if following[len(padding) :] else None
    if written and read and written[1] == read[1] and int(written[2]) <= int(read[2]) <= int(written[3]):
        return sum(int(found[1] or 0) + 1 for found in padding)
    return None
