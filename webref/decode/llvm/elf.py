"""The smallest object file that llvm-objdump lists: a section of code for each run of bytes."""

import struct
from collections.abc import Sequence

SECTION = ".text"
# llvm-objdump gives a branch's target from the last symbol before it, so one stands at address 0.
ZERO = "zero"

_NAMES = f"\0{SECTION}\0{ZERO}\0".encode()
_RELOCATABLE = 1
_CODE, _SYMBOLS, _STRINGS = 1, 2, 3
_ALLOCATED_AND_EXECUTABLE = 6
_GLOBAL, _ABSOLUTE = 0x10, 0xFFF1


def object_file(machine: int, is_big_endian: bool, runs: Sequence[tuple[int, bytes]]) -> bytes:
    """`runs` are addresses with their bytes. It is always ELF64, since the triple decides the rest."""
    order = ">" if is_big_endian else "<"
    header, section, symbol = (
        struct.Struct(order + form) for form in ("16sHHIQQQIHHHHHH", "IIQQQQIIQQ", "IBBHQQ")
    )
    symbols = bytes(symbol.size) + symbol.pack(_NAMES.index(ZERO.encode()), _GLOBAL, 0, _ABSOLUTE, 0, 0)
    body = bytearray(symbols + _NAMES)
    sections = [
        bytes(section.size),
        section.pack(0, _STRINGS, 0, 0, header.size + len(symbols), len(_NAMES), 0, 0, 1, 0),
        section.pack(0, _SYMBOLS, 0, 0, header.size, len(symbols), 1, 1, 8, symbol.size),
    ]
    for address, data in runs:
        place = address, header.size + len(body), len(data)
        sections.append(section.pack(1, _CODE, _ALLOCATED_AND_EXECUTABLE, *place, 0, 0, 1, 0))
        body += data
    body += bytes(-len(body) % 8)
    identity = b"\x7fELF" + bytes([2, 2 if is_big_endian else 1, 1])
    table = header.size + len(body), 0, header.size, 0, 0, section.size, len(sections), 1
    return header.pack(identity, _RELOCATABLE, machine, 1, 0, 0, *table) + body + b"".join(sections)
