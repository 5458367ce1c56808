"""Opcode numbers and flags, read from `--gen-instr-info`'s output, because tblgen infers some flags."""

import re
from functools import cache

from msgspec import Struct

_FLAG = re.compile(r"MCID::(\w+)")
_ROW_MARK = "// Inst #"


class InstructionInfo(Struct, frozen=True, gc=False):
    number: int
    flags: tuple[str, ...]
    line: int


def read_instruction_info(text: str) -> dict[str, InstructionInfo]:
    """By record. A row is `{ …, 0|(1ULL<<MCID::MayLoad), 0x2ULL },  // Inst #7 = NAME`."""
    flags_in = cache(lambda cell: tuple(_FLAG.findall(cell)))
    found = {}
    last_row_end = text.find("\n", text.rfind(_ROW_MARK))
    for line, row in enumerate(text[:last_row_end].split("\n"), 1):
        cells, mark, comment = row.partition(_ROW_MARK)
        if mark:
            number, _, name = comment.partition(" = ")
            flags = flags_in(cells[cells.find("MCID::") : cells.rfind(")")])
            found[name.strip()] = InstructionInfo(int(number), flags, line)
    return found
