"""Which GPUs accept each AMDGPU mnemonic, against llvm-mc.

Only AMDGPU's assembler tells a bare mnemonic that a processor lacks from one that merely needs operands.
"""

import re
from collections.abc import Iterator, Sequence

from webref.model.corpus import Unit
from webref.model.instructions import OpcodeFact
from webref.queries.instructions.target import target_of
from webref.tools.triples import TRIPLES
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


def check_processors(bench: Bench, unit: Unit, processors: Sequence[str]) -> Result:
    result = Result("availability", unit.name, "llvm-mc", _REQUIRED, not_run=why_not_comparable(bench, unit))
    opcodes = bench.snapshot.facts.all(OpcodeFact, unit.name)
    text = "".join(f"{opcode.name}\n" for opcode in opcodes)
    for processor in () if result.not_run else processors:
        errors = bench.run("llvm-mc", [f"-triple={TRIPLES[unit.name]}", f"-mcpu={processor}"], text).stderr
        refused = set(map(int, _REFUSAL.findall(errors)))
        for line, opcode in enumerate(opcodes, 1):
            result.compare(
                f"{opcode.name} on {processor}", processor in opcode.processors, line not in refused
            )
    return result
