"""The decoder against `llvm-mc --disassemble --show-inst`, on the snapshot's sample of LLVM's MC tests."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from webref.decode.machine import Machine
from webref.decode.reader import Reader, Reading
from webref.decode.settings import read_switches
from webref.model.encodings import ByteSamples, Invocation
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot
from webref.tools.triples import TRIPLES
from webref.verify.bench import Bench
from webref.verify.disassembler import TOOL, Disassembled, disassemble
from webref.verify.result import Result


class _Bar(NamedTuple):
    """The shares that must agree. What falls short of 1 is decided in the target's C++."""

    candidates: float = 0.99
    mnemonic: float = 0.99
    text: float | None = None  # None where llvm-mc cannot be kept from printing aliases
    options: tuple[str, ...] = ()


_BARS = {
    "AMDGPU": _Bar(text=0.97),
    "AArch64": _Bar(text=0.97, options=("-M", "no-aliases")),
    "RISCV": _Bar(text=0.97, options=("-M", "no-aliases")),
    "ARM": _Bar(mnemonic=0.97),
    "AVR": _Bar(candidates=0.92, mnemonic=0.90),
    "Mips": _Bar(mnemonic=0.96),
    "XCore": _Bar(mnemonic=0.80),
}
_REGISTER_BAR = 0.90
_AMDGPU_REGISTER = re.compile(
    r"\b(?:(?:[vsa]|ttmp)(?:\d+(?:\.[lh])?\b|\[\d+:\d+\])|(?:vcc|exec|flat_scratch|xnack_mask|tba|tma)(?:_lo|_hi)?\b"
    r"|m0\b|null\b|src_\w+)"
)


def run(bench: Bench) -> Iterator[Result]:
    for samples in bench.snapshot.facts.all(ByteSamples):
        if samples.unit in TRIPLES:
            yield from _check(bench, samples)


def _check(bench: Bench, samples: ByteSamples) -> list[Result]:
    unit, bar = samples.unit, _BARS.get(samples.unit, _Bar())
    machine = bench.snapshot.cached(Machine, unit)
    mnemonics = {row.name: row.mnemonic for row in machine.table.rows}
    candidates = Result("decoded candidates", unit, TOOL, bar.candidates)
    first = Result("decoded mnemonic", unit, TOOL, bar.mnemonic)
    texts = Result("decoded text", unit, TOOL, bar.text or 0)
    registers = Result("decoded registers", unit, TOOL, _REGISTER_BAR)
    for invocation, strings in samples.groups:
        invocation = replace(invocation, triple=invocation.triple or TRIPLES[unit])
        reader = _reader(machine, invocation)
        for data, theirs in _unbundled(bench, unit, disassemble(bench, invocation, bar.options, strings)):
            subject = f"{data.hex(' ')} ({invocation.cpu or invocation.triple} {invocation.attributes})"
            names, ours = _decode(reader, data)
            candidates.expect(theirs.record in names, f"{subject}: {theirs.record} is not among {names[:3]}")
            found = ours and (ours.match.row.mnemonic, ours.size)
            first.compare(subject, found, (mnemonics.get(theirs.record, theirs.record), len(data)))
            if bar.text and ours and not any(part.is_raw for part in ours.parts):
                texts.compare(subject, ours.text, theirs.text)
            if unit == "AMDGPU":
                registers.expect(
                    _has_registers(ours, theirs), f"{subject}: {ours and ours.text} for {theirs.text}"
                )
    return [candidates, first, *(result for result in (texts, registers) if result.checked)]


def _unbundled(
    bench: Bench, unit: str, found: dict[bytes, Disassembled]
) -> Iterator[tuple[bytes, Disassembled]]:
    """A packet of one instruction stands for that. Longer packets are left out."""
    for data, theirs in found.items():
        if not theirs.bundled:
            yield data, theirs
        elif len(theirs.bundled) == 1:
            yield (
                data,
                theirs._replace(record=bench.snapshot.cached(_names, unit).get(theirs.bundled[0], "?")),
            )


def _names(snapshot: Snapshot, unit: str) -> dict[int | None, str]:
    return {form.number: name for name, form in target_of(snapshot, unit).forms.items()}


def _reader(machine: Machine, invocation: Invocation) -> Reader:
    """Knows what llvm-mc is told: the mode, the processor and the features."""
    mode = machine.dialect.mode_of(invocation)
    cpu = invocation.cpu if invocation.cpu in machine.processors else ""
    switches = [switch for switch in read_switches(invocation.attributes) if machine.has_feature(switch[1])]
    fits = not cpu or mode is None or mode.fits(machine.setting(cpu, None).features)
    return Reader(machine, cpu if fits else "", mode, switches)


def _decode(reader: Reader, data: bytes) -> tuple[list[str], Reading | None]:
    """The first instruction's candidates and best reading."""
    step = reader.steps(data)[0]
    reading = reader.reading(data, step.spot, step.setting) if step.setting else None
    return [row.name for row in reader.candidates(step, reading)] if reading else [], reading


def _has_registers(ours: Reading | None, theirs: Disassembled) -> bool:
    printed = set(_AMDGPU_REGISTER.findall(theirs.text))
    return ours is not None and printed <= set(_AMDGPU_REGISTER.findall(ours.text))
