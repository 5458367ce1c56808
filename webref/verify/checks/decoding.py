"""The decoder against `llvm-mc --disassemble --show-inst`, on the snapshot's sample of LLVM's MC tests."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from webref.decode.machine import Machine
from webref.decode.reader import Reader
from webref.decode.settings import read_switches
from webref.model.encodings.formats import ByteSamples, DecodingTable, Invocation
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot
from webref.verify.bench import Bench
from webref.verify.decoding_sweeps import SWEEPS, first_reading
from webref.verify.disassembler import TOOL, Disassembled, disassemble
from webref.verify.known_mismatches import record_excuse, text_excuse
from webref.verify.result import Result

_AMDGPU_REGISTER = re.compile(
    r"\b(?:(?:[vsa]|ttmp)(?:\d+(?:\.[lh])?\b|\[\d+:\d+\])|(?:vcc|exec|flat_scratch|xnack_mask|tba|tma)(?:_lo|_hi)?\b"
    r"|m0\b|null\b|src_\w+)"
)


def run(bench: Bench) -> Iterator[Result]:
    for unit in (unit for unit in bench.snapshot.manifest.units if unit.known_target.triple):
        if samples := bench.snapshot.facts.get(ByteSamples, unit.name, ""):
            machine = bench.snapshot.cached(Machine, unit.name)
            yield from _check(bench, machine, samples)
            for sweep in SWEEPS.get(unit.name, ()):
                yield from sweep(bench, machine, samples)
        elif bench.snapshot.facts.get(DecodingTable, unit.name, ""):
            yield Result("decoding", unit.name, TOOL, not_run="the snapshot has no bytes from llvm/test/MC")


def _check(bench: Bench, machine: Machine, samples: ByteSamples) -> list[Result]:
    unit, known = samples.unit, bench.snapshot.unit(samples.unit).known_target
    options, compares_texts = known.plain_text_options or (), known.plain_text_options is not None
    mnemonics = {row.name: row.mnemonic for row in machine.table.rows}
    candidates, first, texts, registers = (
        Result(f"decoded {what}", unit, TOOL) for what in ("candidates", "mnemonic", "text", "registers")
    )
    for invocation, strings in samples.groups:
        invocation = replace(invocation, triple=invocation.triple or known.triple)
        reader = _reader(machine, invocation)
        for data, theirs in _unbundled(bench, unit, disassemble(bench, invocation, options, strings)):
            subject = f"{data.hex(' ')} ({invocation.cpu or invocation.triple} {invocation.attributes})"
            names, ours = first_reading(reader, data)
            pair = unit, bench.major, theirs.record, ours.match.row.name if ours else ""
            subject += f", {pair[2]} read as {pair[3] or 'nothing'}"
            among = theirs.record if theirs.record in names else names[:3]
            candidates.compare(subject, among, theirs.record, record_excuse(*pair))
            wanted = mnemonics.get(theirs.record, theirs.record), len(data)
            first.compare(
                subject, ours and (ours.match.row.mnemonic, ours.size), wanted, record_excuse(*pair)
            )
            if compares_texts and ours and not any(part.is_raw for part in ours.parts):
                texts.compare(subject, ours.text, theirs.text, text_excuse(*pair))
            if unit == "AMDGPU":
                printed = set(_AMDGPU_REGISTER.findall(theirs.text))
                shared = printed.intersection(_AMDGPU_REGISTER.findall(ours.text if ours else ""))
                registers.compare(subject, shared, printed, text_excuse(*pair))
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
    of_modes = {name for other in machine.dialect.modes for name in other.on | other.off}
    switches = [
        (is_on, name)
        for is_on, name in read_switches(invocation.attributes)
        if machine.has_feature(name) and name not in of_modes
    ]
    fits = not cpu or mode is None or mode.fits(machine.setting(cpu, None).features)
    return Reader(machine, cpu if fits else "", mode, switches)
