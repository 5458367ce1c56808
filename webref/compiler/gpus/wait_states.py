"""The wait states of matrix instructions, from llc's hazard recognizer.

It gets MIR, in which each basic block holds the instruction and one use. No other pass runs, so nothing can
come between the two but what the recognizer inserts.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from webref.compiler.answers import answer_of
from webref.compiler.batches import FUNCTION, Batcher, Output
from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding, Notice
from webref.model.instructions.instruction import InstructionTable, OpcodeFact, operands_of, ties_of
from webref.model.instructions.registers import RegisterClassFact
from webref.model.instructions.wait_states import MATRIX_NAME, USES, Wait, WaitStates, is_matrix
from webref.model.records.record import Record
from webref.store.facts import Facts
from webref.store.records import Records
from webref.tools.runner import Limits, Run

_Counts = dict[str, tuple[int, str]]  # by use, the wait states and what fills them

_HAZARDS = ("-x", "mir", "-run-pass=post-RA-hazard-rec", "-o", "-")
# Where one opcode takes several formats, these operands choose them, and its records are named after them.
_FORMAT_OPERANDS = {"cbsz": 1, "blgp": 2, "matrix_a_fmt": 1, "matrix_b_fmt": 2}
_FORMATS_IN_NAME = re.compile(r"_(f[468])_(f[468])_")
_FORMATS = {"f8": 0, "f6": 2, "f4": 4}
_FIRST_WITH_SHARED_FILE = "gfx90a-insts"  # before it, nothing but a move reads an AGPR
# The first register of each operand. The second instruction has others, but for the one that is tested.
_FIRST = {"vdst": 0, "src0": 64, "src1": 80, "src2": 96}
_SECOND = {"vdst": 128, "src0": 160, "src1": 176, "src2": 192}
_SPARE = 240  # for an index, a scale or an address

_FUNCTION_TEXT = re.compile(
    rf"^name: +{FUNCTION}_(\d+)_\n.*?^body: +\|\n(.*?)^\.\.\.", re.MULTILINE | re.DOTALL
)
_BLOCK = re.compile(r"^  bb\.\d+.*:$", re.MULTILINE)
_FILLER = re.compile(r"^ +(?:S_NOP (\d+)|V_NOP_e32\b)", re.MULTILINE)


class _Recognizer(Batcher):
    """Each source is a function in MIR, and its output that function's body."""

    def run(self, arguments: Sequence[str], sources: Sequence[str], limits: Limits) -> Run:
        return answer_of(self.tool, arguments, "".join(sources), limits)

    def settled(self, run: Run, count: int) -> tuple[dict[int, Output], int]:
        if run.status:
            return super().settled(run, count)
        return {int(at): Output(body) for at, body in _FUNCTION_TEXT.findall(run.stdout)}, 0


@dataclass(frozen=True)
class _Registers:
    bank: str  # vgpr or agpr
    count: int

    def from_(self, first: int) -> str:
        return "$" + "_".join(f"{self.bank}{number}" for number in range(first, first + self.count))


class _Instruction:
    def __init__(self, record: Record, registers: Mapping[str, _Registers]) -> None:
        self.record, self._operands = record, operands_of(record)
        self.registers = {
            each.name: registers[each.type] for each in self._operands if each.type in registers
        }
        self.accumulator = ties_of(record).get("vdst", "src2")
        self.is_tied = "vdst" in ties_of(record)

    def text(self, firsts: Mapping[str, int], banks: Mapping[str, str] | None = None) -> str:
        formats = _FORMATS_IN_NAME.search(self.record.name)
        words = []
        for operand in self._operands:
            name = operand.name
            if held := self.registers.get(name):
                role = "vdst" if self.is_tied else "src2"
                role = role if name == self.accumulator else "" if name == "src2" else name
                bank = (banks or {}).get(name, held.bank)
                words.append(_Registers(bank, held.count).from_(firsts.get(role, _SPARE)))
            else:
                is_format = formats and name in _FORMAT_OPERANDS
                words.append(str(_FORMATS[formats[_FORMAT_OPERANDS[name]]] if formats and is_format else 0))
        implicit = (f"implicit ${name.lower()}" for name in self.record.refs("Uses"))
        return f"{words[0]} = {self.record.name} {', '.join((*words[1:], *implicit))}"

    def pairs(self, can_store_agprs: bool) -> dict[str, tuple[str, str]]:
        """By use, the instruction and what follows it."""
        first, bank = self.text(_FIRST), self.registers["vdst"].bank
        result = f"${bank}{_FIRST['vdst']}"
        read = "V_ACCVGPR_READ_B32_e64" if bank == "agpr" else "V_MOV_B32_e32"
        found = {
            "valu-read": f"$vgpr{_SPARE + 8} = {read} {result}, implicit $exec",
            "valu-write": _write(bank, _FIRST["vdst"]),
            "matrix-ab": self.text({**_SECOND, "src0": _FIRST["vdst"]}, {"src0": bank}),
            "matrix-c": self.text({**_SECOND, "vdst": _FIRST["vdst"], "src2": _FIRST["vdst"]}),
            "valu-write-ab": _write(self.registers["src0"].bank, _FIRST["src0"]),
        }
        if bank == "vgpr" or can_store_agprs:
            address = _Registers("vgpr", 2).from_(_SPARE + 8)
            found["store"] = f"GLOBAL_STORE_DWORD {address}, {result}, 0, 0, implicit $exec"
        if not self.is_tied:
            found["valu-write-c"] = _write(bank, _FIRST["src2"])
            if self.registers["vdst"].count > 2:
                found["matrix-c-overlap"] = self.text({**_SECOND, "src2": _FIRST["vdst"] + 2})
        return {use: (first, second) for use, second in found.items()}


def _write(bank: str, number: int) -> str:
    move = "V_ACCVGPR_WRITE_B32_e64" if bank == "agpr" else "V_MOV_B32_e32"
    return f"${bank}{number} = {move} 0, implicit $exec"


def wait_states(workshop: Workshop) -> Iterator[Finding]:
    unit, machine, facts = workshop.unit.name, workshop.machine, Facts(workshop.catalog)
    instructions = _instructions(workshop)
    found: dict[str, dict[str, _Counts]] = defaultdict(dict)  # by pseudo and processor
    for cpu in machine.processors:
        left, usual = dict(instructions), workshop.backend.setup(cpu)
        for setup in (usual, *workshop.backend.other_modes(usual)):
            features = workshop.features(setup)
            own = [left.pop(name) for name in list(left) if machine.has(name, features)]
            for name, counts in _ask(workshop, setup, own) if own and workshop.is_usable(setup) else ():
                found[name][cpu] = counts
    if instructions and not found:
        yield Notice(unit, "Matrix instructions have no wait states: llc did not take webref's MIR.")
    mnemonics = [name for name in sorted(machine.opcodes) if is_matrix(name)]
    for opcode in facts.many(OpcodeFact, unit, mnemonics).values():
        pseudos = {name for record in opcode.records for name in (record, *machine.pseudos(record))}
        waits = tuple(
            wait
            for cpu in opcode.processors
            for wait in _waits(cpu, [found[name][cpu] for name in pseudos if cpu in found.get(name, ())])
        )
        if waits:
            yield WaitStates(unit=unit, name=opcode.name, waits=waits)


def _waits(cpu: str, forms: Sequence[_Counts]) -> Iterator[Wait]:
    for use in USES:
        if counts := sorted(form[use] for form in forms if use in form):
            (fewest, _), (count, filler) = counts[0], counts[-1]
            yield Wait(cpu, use, count, filler, fewest if fewest < count else None)


def _instructions(workshop: Workshop) -> dict[str, _Instruction]:
    """The pseudos that are emitted. Their variants for the register allocator have no real forms."""
    unit, facts, records = workshop.unit.name, Facts(workshop.catalog), Records(workshop.catalog)
    table = facts.get(InstructionTable, unit, "")
    names = [name for name, form in (table.forms if table else {}).items() if form.reals and is_matrix(name)]
    pseudos = records.many(unit, names)
    types = {operand.type for record in pseudos.values() for operand in operands_of(record)}
    classes = {name: record.ref("RegClass") or name for name, record in records.many(unit, types).items()}
    known = facts.many(RegisterClassFact, unit, classes.values())
    registers = {
        name: _Registers("agpr" if re.match(r"A(?!V)", own) else "vgpr", max(known[own].widths[0] // 32, 1))
        for name, own in classes.items()
        if own in known and known[own].widths
    }
    made = {name: _Instruction(record, registers) for name, record in pseudos.items()}
    return {name: each for name, each in made.items() if {"vdst", "src0"} <= each.registers.keys()}


def _ask(
    workshop: Workshop, setup: Setup, instructions: Sequence[_Instruction]
) -> Iterator[tuple[str, _Counts]]:
    pairs = [each.pairs(_FIRST_WITH_SHARED_FILE in workshop.features(setup)) for each in instructions]
    recognizer = _Recognizer(workshop.llc.tool, workshop.cache, workshop.llc.tally)
    outputs = recognizer.compile([*setup.llc_arguments, *_HAZARDS], list(map(_function, pairs)))
    for instruction, uses, output in zip(instructions, pairs, outputs, strict=True):
        if output.error is None:
            blocks = _BLOCK.split(output.assembly)[1:]
            yield instruction.record.name, dict(zip(uses, map(_inserted, blocks), strict=True))


def _function(pairs: Mapping[str, tuple[str, str]]) -> str:
    blocks = (
        f"  bb.{at}:\n    {first}\n    {second}\n    S_ENDPGM 0\n"
        for at, (first, second) in enumerate(pairs.values())
    )
    return f"---\nname: {FUNCTION}\nbody: |\n{''.join(blocks)}...\n"


def _inserted(block: str) -> tuple[int, str]:
    """What stands before the matrix instruction is not for its sake."""
    first = MATRIX_NAME.search(block)
    fillers = _FILLER.findall(block, first.end() if first else 0)
    kind = "s_nop" if any(fillers) else "v_nop" if fillers else ""
    return sum(int(count or 0) + 1 for count in fillers), kind
