"""Each AMDGPU record's own bytes, on each processor that is said to have it.

Generations reuse each other's bits, and some records are kept to theirs only by the disassembler's C++.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from webref.decode.machine import Machine
from webref.decode.match import Match
from webref.decode.reader import Reader
from webref.model.encodings.formats import ByteSamples, Invocation, Row
from webref.queries.instructions.target import target_of
from webref.verify.assembler import assemble
from webref.verify.bench import Bench
from webref.verify.disassembler import RECORD, TOOL
from webref.verify.made_up_words import word_of
from webref.verify.result import Result

# It follows every sample, so that what llvm-mc prints can be told apart.
_SEPARATOR, _SEPARATOR_TEXT = bytes.fromhex("bc7a80bf"), re.compile(r"s_nop (?:0x7abc|31420)")
_DPP8 = {"fi": 0xE9}


def check(bench: Bench, machine: Machine, samples: ByteSamples) -> Iterator[Result]:
    result, target = Result("records' own bytes", machine.unit, TOOL), target_of(bench.snapshot, machine.unit)
    by_gate = defaultdict[int, dict[object, Row]](dict)
    for row in machine.table.rows:
        if not row.is_parser_only and (form := target.forms.get(row.name)):
            by_gate[form.gate].setdefault((row.mask, row.bits, row.mnemonic), row)
    for cpu, *_ in _alike(machine, {gate: target.table.gates[gate].processors for gate in by_gate}):
        for mode in machine.modes_of(cpu):
            reader = Reader(machine, cpu, mode)
            gates = (own for gate, own in by_gate.items() if cpu in target.table.gates[gate].processors)
            rows = [row for own in gates for row in own.values() if _belongs(reader, row, cpu)]
            invocation = Invocation(mode.triple, cpu, ",".join(f"+{name}" for name in mode.on))
            words = [_own_bytes(reader, row) for row in rows]
            records = _first_records(bench, invocation, words)
            names = [machine.rows[each].mnemonic if each in machine.rows else each for each in records]
            found = list(zip(rows, words, names, strict=True))
            others = [(row, data) for row, data, named in found if named and named != row.mnemonic]
            older = _assembling(bench, reader, invocation, others)  # as gfx1170's `v_max3_f16` is
            for row, data, named in found:
                theirs = row.mnemonic if row.name in older else named
                result.compare(f"{row.name} on {cpu}, as {data.hex(' ')}", row.mnemonic, theirs)
    yield result


def _alike(machine: Machine, having: dict[int, Sequence[str]]) -> list[list[str]]:
    """Processors that are said to have the same records, of those that llvm-mc can disassemble for."""
    groups = defaultdict(list)
    for cpu in machine.processors:
        if machine.dialect.toolchain.can_disassemble(machine.setting(cpu, None).features):
            groups[tuple(cpu in processors for processors in having.values())].append(cpu)
    return list(groups.values())


def _belongs(reader: Reader, row: Row, cpu: str) -> bool:
    """To this run: each record is tried in the first wave size that has it."""
    machine = reader.machine
    return reader.setting.mode == next(
        (mode for mode in machine.modes_of(cpu) if machine.tier(row, machine.setting(cpu, mode)) is not None),
        machine.modes_of(cpu)[0],
    )


def _own_bytes(reader: Reader, row: Row) -> bytes:
    """With the addresses that follow some image instructions."""
    machine = reader.machine
    is_dpp8 = any(piece.name == "dpp8" for piece in machine.table.pieces[row.pieces])
    word = word_of(machine, row, _DPP8 if is_dpp8 else {})
    match = Match(
        machine.table, row, int.from_bytes(word, "little"), b"", reader.setting.features, machine.release
    )
    return word + bytes(machine.dialect.trailing_size(match))


def _assembling(
    bench: Bench, reader: Reader, invocation: Invocation, samples: Sequence[tuple[Row, bytes]]
) -> set[str]:
    """The records for whose own text llvm-mc writes their fixed bits, so that theirs is an older name."""
    readings = [
        reader.reading_as(data, reader.step(data, 0, ()).spot, row, reader.setting) for row, data in samples
    ]
    texts = [(row, reading.text) for (row, _), reading in zip(samples, readings, strict=True) if reading]
    encodings = assemble(bench, invocation, [text for _, text in texts]) if texts else []
    return {
        row.name
        for (row, _), theirs in zip(texts, encodings, strict=True)
        if theirs and int.from_bytes(bytes.fromhex(theirs), "little") & int(row.mask, 16) == int(row.bits, 16)
    }


def _first_records(bench: Bench, invocation: Invocation, samples: Sequence[bytes]) -> list[str | None]:
    """None where llvm-mc calls the first bytes invalid."""
    text = "".join(f"[{' '.join(map(hex, data))}]\n" for each in samples for data in (each, _SEPARATOR))
    output = bench.run(TOOL, ["--disassemble", "--show-inst", *invocation.options()], text).stdout
    found = [
        RECORD.search(part.partition("S_NOP")[2] if at else part)
        for at, part in enumerate(_SEPARATOR_TEXT.split(output)[:-1])
    ]
    return [each[1] if each else None for each in found] + [None] * (len(samples) - len(found))
