"""Asks llvm-mc what byte strings are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from webref.model.encodings.formats import Invocation
from webref.verify.bench import Bench

TOOL = "llvm-mc"

RECORD = re.compile(r"<MCInst #\d+ (\w+)")
_BUNDLED = re.compile(r"<MCOperand Inst:\(<MCInst (\d+)")
_COMMENT = re.compile(r"\s*(?://|[#;@!])\s*(?:<MC|=|encoding:).*|/\*Invalid [^*]*\*/")
_ENCODING = re.compile(r"encoding: \[(?:([0-9a-fx,]+)\]|)")
_REFUSED = re.compile(r"^<stdin>:(\d+):\d+: warning: invalid instruction encoding", re.MULTILINE)


class Disassembled(NamedTuple):
    record: str
    text: str
    bundled: tuple[int, ...] = ()  # a Hexagon packet's instructions, by LLVM's opcode number


def disassemble(
    bench: Bench, invocation: Invocation, options: Sequence[str], samples: Sequence[bytes]
) -> dict[bytes, Disassembled]:
    """Leaves out the samples that are not exactly one instruction to llvm-mc."""
    arguments = ["--disassemble", "--show-inst", *invocation.options()]
    text = "".join(f"[{' '.join(map(hex, sample))}]\n" for sample in samples)
    done = bench.run(TOOL, [*arguments, *options], text)
    refused = {int(line) - 1 for line in _REFUSED.findall(done.stderr)}
    taken, found = [s for at, s in enumerate(samples) if at not in refused], _instructions(done.stdout)
    if len(found) == len(taken) and done.returncode >= 0:
        return dict(zip(taken, found, strict=True))
    # Its output does not say which line an instruction came from; the bytes that it encodes again do.
    output = bench.run(TOOL, [*arguments, *options, "--show-encoding"], text).stdout
    encodings = (bytes.fromhex(re.sub("0x|,", "", digits)) for digits in _ENCODING.findall(output))
    again = dict(zip(encodings, _instructions(output), strict=False))
    return {sample: again[sample] for sample in samples if sample in again}


def _instructions(output: str) -> list[Disassembled]:
    found, text = [], ""
    for line in output.split("\n"):
        text = " ".join(_COMMENT.sub("", line).split()) or text
        if record := RECORD.search(line):
            found.append(Disassembled(record[1], text))
        elif found and (member := _BUNDLED.search(line)):
            found[-1] = found[-1]._replace(bundled=(*found[-1].bundled, int(member[1])))
    return found
