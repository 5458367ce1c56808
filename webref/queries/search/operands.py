"""The operands of a pasted line of MIR by their names, and its immediates as LLVM prints them in assembly."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from webref.decode.llvm.disassembler import Disassembler, Segment
from webref.decode.llvm.tools import side_by_side
from webref.decode.machine import Machine
from webref.model.encodings.bits import Piece, stored_bits
from webref.model.encodings.formats import Row
from webref.model.errors import BadInputError, ToolError
from webref.model.facts import Entry
from webref.model.instructions.instruction import operands_of
from webref.queries.encodings.requests import DecodeRequest, choices_of, machine_of, tools_for
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot

_MOST_ENCODINGS = 6
_BRACKETED = re.compile(r"\([^()]*\)|<[^<>]*>|/\*.*?\*/")
_NOT_DECLARED = re.compile(r"(?:implicit|debug-|pre-instr|post-instr|heap-alloc|pcsections|cfi-type|mmra)")
_PRINTED_WORD = re.compile(r"(?:[^\s,(\[]|\([^)]*\)|\[[^\]]*\])+")
_REGISTER = re.compile(r"(?<![\w:])[a-z]\[?\d")


class NamedOperand(Struct):
    name: str
    value: str  # as it was pasted
    printed: dict[
        str, list[str]
    ] = {}  # by its text in assembly, the processors that were asked and print that


def named_operands(snapshot: Snapshot, entry: Entry, line: str) -> list[NamedOperand]:
    """None unless the line has as many as its record, which another release's may not."""
    record = snapshot.records.get(entry.unit, entry.name)
    names = [operand.name for operand in operands_of(record)] if record else []
    results, _, inputs = line.partition(f"{entry.name} ")
    values = [*_split(results.rpartition(" = ")[0]), *_split(inputs.partition(" :: ")[0])]
    if len(values) != len(names):
        return []
    operands = [NamedOperand(name, value) for name, value in zip(names, values, strict=True)]
    numbers = {own.name: int(own.value) for own in operands if re.fullmatch(r"\d{1,9}", own.value)}
    with suppress(BadInputError, ToolError):  # the names are still worth having
        for cpu, texts in _as_printed(snapshot, entry, numbers) if numbers else ():
            for own in (own for own in operands if texts.get(own.name)):
                own.printed.setdefault(texts[own.name], []).append(cpu)
    return operands


def _split(text: str) -> Iterator[str]:
    masked = _BRACKETED.sub(lambda found: " " * len(found[0]), text)
    values = (text[slice(*found.span())].strip() for found in re.finditer(r"[^,]+", masked))
    return (value for value in values if value and not _NOT_DECLARED.match(value))


def _as_printed(
    snapshot: Snapshot, entry: Entry, numbers: dict[str, int]
) -> Iterable[tuple[str, dict[str, str]]]:
    """On one processor for each of the record's encodings."""
    target, machine = target_of(snapshot, entry.unit), machine_of(snapshot, entry.unit)
    form, by_cpu = target.forms.get(entry.name), dict[str, Row]()
    for name in (entry.name, *(form.reals if form else ())):
        if name in machine.rows and (having := target.gate(target.forms[name]).processors):
            by_cpu.setdefault((target.well_known(having) or having)[0], machine.rows[name])
    cpus = sorted(by_cpu, key=target.ranks.__getitem__)[:_MOST_ENCODINGS]
    disassembler = Disassembler(machine, tools_for(snapshot))
    return zip(
        cpus,
        side_by_side(lambda cpu: _texts(machine, disassembler, by_cpu[cpu], cpu, numbers), cpus),
        strict=True,
    )


def _texts(
    machine: Machine, disassembler: Disassembler, row: Row, cpu: str, numbers: dict[str, int]
) -> dict[str, str]:
    """An operand's text is what goes away when its bits are inverted. Only where no C++ encodes it."""
    table = machine.table
    pieces, types = table.pieces[row.pieces], table.signatures[row.signature].types
    masks = stored_bits(pieces)
    held = {
        name: value for name, value in numbers.items() if name in types and value & ~masks.get(name, 0) == 0
    }
    plain = {name: table.types[types[name]] for name in held if name in masks}
    asked = [name for name, own in plain.items() if not (own.encoder_method or own.register_class)]
    if not asked or machine.code.is_reversed:
        return {}
    setup, base = (
        choices_of(machine, DecodeRequest("", cpu)).setup(machine),
        {name: held[name] for name in asked},
    )
    words = (_word(row, pieces, base | changed) for changed in ({}, *({name: ~base[name]} for name in asked)))
    segments = [Segment(0, setup.mode.order.read_instruction(word.to_bytes(row.size))) for word in words]
    lines = [dict(own).get(0) for own in disassembler.lines(setup, segments)]
    own, *inverted = (
        _PRINTED_WORD.findall(line.text or "") if line and not line.is_refusal else [] for line in lines
    )
    gone = (
        " ".join(word for word in own if word not in other) if other[:1] == own[:1] else ""
        for other in inverted
    )
    return {name: text for name, text in zip(asked, gone, strict=True) if not _REGISTER.search(text)}


def _word(row: Row, pieces: Iterable[Piece], values: dict[str, int]) -> int:
    fields = ((values.get(piece.name, 0) >> piece.first << piece.low) & piece.mask for piece in pieces)
    return int(row.bits, 16) | sum(fields)
