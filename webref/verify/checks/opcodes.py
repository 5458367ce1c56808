"""Every instruction's number and flags, as its page shows them, against a fresh `--gen-instr-info`."""

import re
from collections.abc import Iterator

from webref.model.errors import WebrefError
from webref.model.source.corpus import Unit
from webref.queries.instructions.target import target_of
from webref.queries.instructions.variants import variant
from webref.verify.bench import Bench
from webref.verify.result import Result

_BACK_END = "--gen-instr-info"
_ENUMERATOR = re.compile(r"^ +(\S+)\s+= (\d+),", re.MULTILINE)
_DESCRIPTION = re.compile(r"^ +\{ (\d+),\t(.*ULL.*)", re.MULTILINE)


def run(bench: Bench) -> Iterator[Result]:
    for unit in bench.snapshot.manifest.units:
        yield from check_unit(bench, unit)


def check_unit(bench: Bench, unit: Unit) -> list[Result]:
    output = unit.generated_by(_BACK_END)
    if output is None:
        return []
    numbers, flags = (Result(f"opcode {what}", unit.name, "llvm-tblgen") for what in ("numbers", "flags"))
    try:
        text = bench.tblgen(unit, _BACK_END, root=output.root)
    except WebrefError as error:
        numbers.not_run = flags.not_run = str(error)
        return [numbers, flags]
    their_numbers = dict(_ENUMERATOR.findall(text.partition("INSTRUCTION_LIST_END")[0]))
    their_flags = {number: set(re.findall(r"MCID::(\w+)", row)) for number, row in _DESCRIPTION.findall(text)}
    target = target_of(bench.snapshot, unit.name)
    for name in sorted(their_numbers.keys() | target.forms.keys()):
        ours, number = variant(target, name) if name in target.forms else None, their_numbers.get(name)
        numbers.compare(
            name, ours and ours.number, int(number) if number else "no number that verify can read"
        )
        flags.compare(name, ours and set(ours.flags), their_flags.get(number, "no row that verify can read"))
    return [numbers, flags]
