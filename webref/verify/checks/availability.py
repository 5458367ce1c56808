"""Which processors have each opcode: AMDGPU's against llvm-mc, X86's against llc, and why others lack it.

Only AMDGPU's assembler tells a bare mnemonic that a processor lacks from one that merely needs operands.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from webref.model.instructions.instruction import OpcodeFact
from webref.model.processors import ProcessorFact
from webref.model.source.corpus import Unit
from webref.queries.instructions.availability import Missing, opcode_availability
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot
from webref.verify import x86_code
from webref.verify.assembler import why_not_comparable
from webref.verify.bench import Bench
from webref.verify.result import Result

_UNIT = "AMDGPU"
_REQUIRED = 0.995
_FROM_GFX8 = re.compile(r"gfx(?:[89]|1\d)\w\w")
_REFUSAL = re.compile(
    r"^<stdin>:(\d+):\d+: error: (?:instruction not supported on this GPU|invalid instruction)", re.MULTILINE
)


def run(bench: Bench) -> Iterator[Result]:
    for unit in bench.snapshot.manifest.units:
        if unit.target and unit.name == _UNIT:
            processors = filter(_FROM_GFX8.fullmatch, target_of(bench.snapshot, unit.name).processors)
            yield check_processors(bench, unit, list(processors))
        if unit.target and unit.name == x86_code.UNIT:
            yield x86_code.check_processors(bench, unit)
        if (reasons := check_reasons(bench.snapshot, unit.name)).checked:
            yield reasons


def check_processors(bench: Bench, unit: Unit, processors: Sequence[str]) -> Result:
    result = Result("availability", unit.name, "llvm-mc", _REQUIRED, not_run=why_not_comparable(bench, unit))
    opcodes = bench.snapshot.facts.all(OpcodeFact, unit.name)
    text = "".join(f"{opcode.name}\n" for opcode in opcodes)
    for processor in () if result.not_run else processors:
        options = [f"-triple={unit.known_target.triple}", f"-mcpu={processor}"]
        errors = bench.run("llvm-mc", options, text).stderr
        refused = set(map(int, _REFUSAL.findall(errors)))
        for line, opcode in enumerate(opcodes, 1):
            is_accepted = any(processor in each for each in (opcode.processors, *opcode.alias_of.values()))
            result.compare(f"{opcode.name} on {processor}", is_accepted, line not in refused)
    return result


def check_reasons(snapshot: Snapshot, unit: str) -> Result:
    """Every reason for an absence, against the processors' own lists of features."""
    result, target = Result("absences", unit, "the features"), target_of(snapshot, unit)
    features = {p.name: {held.name for held in p.features} for p in snapshot.facts.all(ProcessorFact, unit)}
    for opcode in snapshot.facts.all(OpcodeFact, unit):
        for row in opcode_availability(target, opcode).missing:
            claim = f"needs {row.needs} and is ruled out by {row.ruled_out_by}"
            is_true = _is_true(row, opcode.processors, features)
            result.expect(is_true, f"{opcode.name} on {row.processors[0]}: it is false that it {claim}")
    return result


def _is_true(row: Missing, having: Sequence[str], features: Mapping[str, set[str]]) -> bool:
    claims = ((row.needs, having, row.processors), (row.ruled_out_by, row.processors, having))
    return bool(row.needs or row.ruled_out_by or row.spellings or row.alias_of) and all(
        all(features[name].intersection(named) for name in with_one)
        and all(features[name].isdisjoint(named) for name in with_none)
        for named, with_one, with_none in claims
        if named
    )
