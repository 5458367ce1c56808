"""Checks of the decoder on made-up words that cover a whole kind, where a sample of tests has only a few."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from webref.decode.machine import Machine
from webref.decode.reader import Reader, Reading
from webref.model.encodings.formats import ByteSamples, Invocation
from webref.verify import own_bytes
from webref.verify.assembler import assemble
from webref.verify.bench import Bench
from webref.verify.disassembler import TOOL, disassemble
from webref.verify.known_mismatches import text_excuse
from webref.verify.made_up_words import word_of
from webref.verify.result import Result

_A_REGISTER = 10  # even and not zero, so that it suits pairs and compressed instructions too
_LDS_DIRECT, _LITERAL = 0xFE, 0xFF  # the last two sources; only vector instructions can read the first
_LITERALS = (0x3F800000, 0x3C00, 0x3F80, 0xFFF0, 0xFFFFFFF0, 0x12345678)
_WHOLE_LITERALS_SINCE = 18
_SCALAR_MOVES = {"s_mov_b32": 1, "s_mov_b64": 2}  # with the registers that an operand takes


def first_reading(reader: Reader, data: bytes) -> tuple[list[str], Reading | None]:
    """The first instruction's candidates and best reading."""
    step = reader.steps(data)[0]
    reading = reader.reading(data, step.spot, step.setting) if step.setting else None
    return [row.name for row in reader.candidates(step, reading)] if reading else [], reading


def _riscv_modes(bench: Bench, machine: Machine, samples: ByteSamples) -> Iterator[Result]:
    """Each record that asks for RV32 or RV64 is a candidate in just the modes in which llvm-mc reads it."""
    result = Result("decoded modes", machine.unit, TOOL)
    by_features = defaultdict(list)
    for row in machine.table.rows:
        mentions = {mention for condition in machine.gates[row.gate] for mention in condition.mentions()}
        if any(name == "64bit" for name, _ in mentions):
            wanted = (name for name, is_wanted in mentions if is_wanted and name != "64bit")
            by_features[tuple(sorted(wanted))].append(row)
    for features, rows in by_features.items():
        words = {row.name: word_of(machine, row, {}, _A_REGISTER) for row in rows}
        read = {}
        for mode in machine.dialect.modes:
            invocation = Invocation(f"riscv{mode.name[2:]}", "", ",".join(f"+{name}" for name in features))
            found = disassemble(bench, invocation, (), list(words.values()))
            read[mode] = {theirs.record for theirs in found.values()}
        for mode, records in read.items():
            reader = Reader(machine, "", mode, [(True, name) for name in features])
            for name in words.keys() & set().union(*read.values()):
                result.compare(
                    f"{name} in {mode.name}", name in first_reading(reader, words[name])[0], name in records
                )
    yield result


def _amdgpu_literals(bench: Bench, machine: Machine, samples: ByteSamples) -> Iterator[Result]:
    """Every packed 16-bit operand, with literals that look like constants of other types."""
    result = Result("decoded literals", machine.unit, TOOL)
    excuse = "llvm-mc printed some by their low half" if bench.major < _WHOLE_LITERALS_SINCE else ""
    for cpu in filter(machine.processors.__contains__, ("gfx900", "gfx1030", "gfx1100", "gfx1200")):
        reader = Reader(machine, cpu)
        operands = {
            word_of(machine, row, {name: _LITERAL}) + literal.to_bytes(4, "little"): name
            for row in machine.table.rows
            if machine.tier(row, reader.setting) is not None
            for name, at in machine.table.signatures[row.signature].types.items()
            if re.search("REG_IMM_V2.*16", machine.table.types[at].operand_type)
            for literal in _LITERALS
        }
        for data, theirs in disassemble(bench, Invocation("amdgcn", cpu, ""), (), list(operands)).items():
            ours = first_reading(reader, data)[1]
            if "Invalid" not in theirs.text:
                result.compare(f"{data.hex(' ')} ({cpu})", ours and ours.text, theirs.text, excuse)
    yield result


def _amdgpu_first_generations(bench: Bench, machine: Machine, samples: ByteSamples) -> Iterator[Result]:
    """llvm-mc cannot disassemble gfx6 and gfx7, so it assembles webref's text, which must give the bytes."""
    result = Result("decoded gfx6 and gfx7", machine.unit, TOOL)
    for cpu in ("gfx600", "gfx700"):
        reader, family = Reader(machine, cpu), machine.processors[cpu].family
        words = [
            word_of(machine, row, {"src0": number})
            for row in machine.table.rows
            if row.mnemonic in _SCALAR_MOVES and machine.tier(row, reader.setting) is not None
            for number in range(0, _LDS_DIRECT, _SCALAR_MOVES[row.mnemonic])
        ]
        for invocation, strings in samples.groups:
            if invocation.cpu in machine.processors and machine.processors[invocation.cpu].family == family:
                words += strings
        readings = {
            data: ours
            for data in words
            if (ours := first_reading(reader, data)[1]) and not any(part.is_raw for part in ours.parts)
        }
        again = assemble(bench, Invocation("amdgcn", cpu, ""), [ours.text for ours in readings.values()])
        for (data, ours), theirs in zip(readings.items(), again, strict=True):
            excuse = text_excuse(machine.unit, bench.major, ours.match.row.name, ours.match.row.name)
            result.compare(f"{ours.text} ({cpu})", data.hex(" "), theirs, excuse)
    yield result


SWEEPS: dict[str, tuple[Callable[[Bench, Machine, ByteSamples], Iterator[Result]], ...]] = {
    "AMDGPU": (_amdgpu_literals, _amdgpu_first_generations, own_bytes.check),
    "RISCV": (_riscv_modes,),
}
