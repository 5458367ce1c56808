"""The decoder on whole compiled functions, and the assembler on lines of LLVM's MC tests."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from webref.decode.machine import Machine
from webref.decode.modes import Mode
from webref.decode.settings import read_switches
from webref.model.encodings.formats import Invocation, OpcodeExamples, TestLine
from webref.model.errors import BadInputError
from webref.queries.arguments import MAX_COUNT, Window
from webref.queries.encodings.answers import Decoded
from webref.queries.encodings.decode import decode_page
from webref.queries.encodings.encode import encode_page
from webref.queries.encodings.requests import DecodeRequest, EncodeRequest, is_decodable, machine_of
from webref.verify.assembler import why_not_comparable
from webref.verify.bench import Bench
from webref.verify.result import Result

_ALL = Window(0, MAX_COUNT)
_FUNCTION = """define {t} @on_{n}({t} %a, {t} %b, i32 %n) {{
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = phi {t} [%a, %entry], [%z, %loop]
  %sum = add {t} %x, %b
  %mixed = xor {t} %sum, %a
  %is_less = icmp ult {t} %mixed, %b
  %y = select i1 %is_less, {t} %sum, {t} %mixed
  %z = and {t} %y, {mask}
  %next = add i32 %i, 3
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret {t} %z
}}
"""
_MODULE = "".join(_FUNCTION.format(t=f"i{n}", n=n, mask=(1 << n - 1) // 5) for n in (8, 16, 32, 64))
_LISTED = re.compile(r"^ *[0-9a-f]+:(.*)|^\t(.*)// [0-9A-F]+:", re.MULTILINE)
_NOT_TEXT = re.compile(r"\s<\w+(\+0x[0-9a-f]+)?>|\s(//|[#@!] ).*")
_TO_A_LABEL = re.compile(r"(s_\w*branch\w* )BB\d+_\d+")  # up to LLVM 13, AMDGPU's objects keep these

_SAMPLE_SIZE = 400
# A test's line can lean on its triple's version or on a directive above it, which a paste does not have.
_REQUIRED = 0.99


def run(bench: Bench) -> Iterator[Result]:
    for unit in bench.snapshot.manifest.units:
        if not unit.known_target.verified_on or not is_decodable(bench.snapshot, unit.name):
            continue
        if why := why_not_comparable(bench, unit):
            yield Result("machine code", unit.name, "llvm-mc", not_run=why)
            continue
        machine = machine_of(bench.snapshot, unit.name)
        yield from _whole_functions(bench, machine)
        if unit.known_target.has_checked_assembler:
            yield _test_lines(bench, machine)


def _whole_functions(bench: Bench, machine: Machine) -> tuple[Result, Result]:
    """The listing is of a real object, and only its header and the processor say how to read it."""
    texts = Result("listed text", machine.unit, "llvm-objdump")
    rebuilt = Result("bytes from fields", machine.unit, "llvm-objdump")
    for triple, cpu in bench.snapshot.unit(machine.unit).known_target.verified_on:
        bench.run("llc", [f"--mtriple={triple}", f"--mcpu={cpu}", "--filetype=obj", "-o", "code.o"], _MODULE)
        listing, bare = (
            bench.run("llvm-objdump", ["-d", f"--mcpu={cpu}", *options, "code.o"]).stdout
            for options in ((), ("--no-show-raw-insn",))
        )
        theirs = [" ".join(_NOT_TEXT.sub("", "".join(line)).split()) for line in _LISTED.findall(bare)]
        if not theirs:  # this LLVM has no such processor
            continue
        page = decode_page(bench.snapshot, machine.unit, DecodeRequest(listing, cpu), _ALL)
        texts.compare(f"{cpu}: the number of instructions", page.total, len(theirs))
        mode = next(
            (mode for mode in machine.dialect.modes if mode.name == page.mode), machine.dialect.modes[0]
        )
        for decoded, text in zip(page.instructions, theirs, strict=False):
            subject = f"{decoded.bytes} ({cpu})"
            branch = _TO_A_LABEL.fullmatch(text)
            is_labelled = bool(branch and (decoded.assembly or "").startswith(branch[1]))
            excuse = "llvm-objdump named a branch's label, which only the object has" * is_labelled
            texts.compare(subject, decoded.assembly, None if text == "<unknown>" else text, excuse)
            if decoded.record:
                rebuilt.compare(subject, _rebuilt(machine, mode, decoded), decoded.bytes)
    return texts, rebuilt


def _rebuilt(machine: Machine, mode: Mode, decoded: Decoded) -> str:
    """From the record's fixed bits and the fields' values. Unset bits are taken as they are."""
    if decoded.byte_parts:
        bits = "".join(field.bits for part in decoded.byte_parts for field in part.fields)
        return int(bits, 2).to_bytes(len(bits) // 8).hex(" ")
    row, data = machine.rows[decoded.record or ""], bytes.fromhex(decoded.bytes)
    word, known = int(row.bits, 16), int(row.mask, 16)
    for piece in machine.table.pieces[row.pieces]:
        word, known = (
            word | decoded.fields[piece.name] >> piece.first << piece.low & piece.mask,
            known | piece.mask,
        )
    given = int.from_bytes(mode.order.read_instruction(data[: row.size]))
    given = machine.dialect.word(given, row.size, mode, machine.shape(row)[1]) or 0
    is_whole = row.size == len(data) or bool(decoded.trailing)
    return decoded.bytes if is_whole and given & known == word else f"{word:#x}"


def _test_lines(bench: Bench, machine: Machine) -> Result:
    result = Result("encoded test lines", machine.unit, "llvm/test/MC", _REQUIRED)
    lines = [line for fact in bench.snapshot.facts.all(OpcodeExamples, machine.unit) for line in fact.lines]
    if machine.dialect.needs_processor:  # without one, webref takes the newest, and llvm-mc the oldest
        lines = [line for line in lines if line.invocation.cpu in machine.processors.keys() - {"generic"}]
    groups: dict[Invocation, list[TestLine]] = defaultdict(list)
    for line in random.Random(machine.unit).sample(lines, min(len(lines), _SAMPLE_SIZE)):
        groups[line.invocation].append(line)
    for invocation, own in groups.items():
        together = _encoded(bench, machine, invocation, [line.text for line in own])
        for line, found in zip(own, together, strict=True):
            if found != line.data.hex(" "):  # its neighbours were not its test's, and can have opened a block
                (found,) = _encoded(bench, machine, invocation, [line.text])
            result.compare(f"{line.text} ({line.place})", found, line.data.hex(" "))
    return (
        result
        if lines
        else Result(result.check, machine.unit, result.tool, not_run="the tree has no MC tests")
    )


def _encoded(bench: Bench, machine: Machine, invocation: Invocation, lines: list[str]) -> list[str]:
    """Each line's bytes, or its error."""
    mode = machine.dialect.mode_of(invocation)
    of_modes = {name for each in machine.dialect.modes for name in each.on | each.off} if mode else set()
    switches = read_switches(invocation.attributes)
    features = ",".join(
        "-+"[is_on] + name for is_on, name in switches if machine.has_feature(name) and name not in of_modes
    )
    cpu = invocation.cpu if invocation.cpu in machine.processors and invocation.cpu != "generic" else ""
    request = EncodeRequest("\n".join(lines), cpu, mode.name if mode else "", features)
    try:
        page = encode_page(bench.snapshot, machine.unit, request, _ALL)
    except BadInputError as error:
        return [str(error)] * len(lines)
    found = {error.line: error.message for error in page.errors}
    for decoded in page.instructions:
        found[decoded.line or 0] = f"{found.get(decoded.line or 0, '')} {decoded.bytes}".strip()
    return [found.get(number, "") for number in range(1, len(lines) + 1)]
