"""Opcode numbers and flags, read from `--gen-instr-info`'s output, because tblgen infers some flags."""

import re
from functools import cache

from msgspec import Struct

_FLAG = re.compile(r"MCID::(\w+)")
_ROW_START = re.compile(r" +\{ (\d+),\s")
_ENUMERATOR = re.compile(r"^ +(\S+)\s+= (\d+),", re.MULTILINE)
_ROW_END = " },  // "


class InstructionInfo(Struct, frozen=True, gc=False):
    number: int
    flags: tuple[str, ...]
    line: int


def read_instruction_info(text: str) -> dict[str, InstructionInfo]:
    """By record. A row is `{ 7, …, 0|(1ULL<<MCID::MayLoad), 0x2ULL },  // Inst #7 = NAME`, and from LLVM 22
    its comment is only the name. It can then be that of a record that adapts a standard pseudo to the target,
    so names come from the enumeration. A row that contradicts the enumeration is left out."""
    numbers = dict(_ENUMERATOR.findall(text.partition("INSTRUCTION_LIST_END")[0]))
    names = {number: name for name, number in numbers.items()}
    flags_in = cache(lambda cell: tuple(_FLAG.findall(cell)))
    found = {}
    last_row_end = text.find("\n", text.rfind(_ROW_END))
    for line, row in enumerate(text[:last_row_end].split("\n"), 1):
        cells, mark, comment = row.rpartition(_ROW_END)
        start = _ROW_START.match(cells) if mark and "ULL" in cells else None
        number = start[1] if start else ""
        if number in names and numbers.get(comment.rpartition(" = ")[2].strip(), number) == number:
            flags = flags_in(cells[cells.find("MCID::") : cells.rfind(")")])
            found[names[number]] = InstructionInfo(int(number), flags, line)
    return found
