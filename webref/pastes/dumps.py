"""Dumps of a file: xxd, od, hexdump, `objdump -s` and `readelf -x`.

Their groups look like a listing's words, but are in memory order or in the order of the machine that ran the
tool, which is taken to be little-endian. The column of text tells which, where there is one.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from webref.model.errors import BadInputError
from webref.pastes.pasted import OtherWay, Pasted, in_memory_order
from webref.pastes.text import MAX_PASTED_SIZE, TOO_LARGE

_ROW = re.compile(r"(0x)?([0-9a-f]{4,16})(:?)(?:\s+(.{1,1200}))?", re.IGNORECASE)
_HEADER = re.compile(r"Contents of section |Hex dump of section |NOTE: |\S.*:\s+file format ")
_GROUP = re.compile(r"(?:[0-9a-f]{2})++", re.IGNORECASE)
_FRAMED_TEXT = re.compile(r"([0-9a-f\s]+)[|>].*", re.IGNORECASE)
_OCTAL_WORDS = re.compile(r"[01][0-7]{5}(?: +[01][0-7]{5})*")
_BINARY_BYTES = re.compile(r"((?:[01]{8} )+)(.*)")
_AS_TEXT = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))
_MAX_OFFERED_SIZE = 64


class _Row(NamedTuple):
    offset: str
    groups: list[bytes]
    orders: set[int]  # the steps through a group, 1 or -1, under which the row's text agrees
    is_repeated: bool = False  # a `*` follows it
    is_octal: bool = False


def read_dump(lines: Sequence[str]) -> Pasted | None:
    """None where the lines are no dump."""
    lines = [line for line in lines if line and not _HEADER.match(line)]
    first = _ROW.fullmatch(lines[0]) if lines else None
    if first is None or not first[4] or not (head := _row(first, True)):
        return None
    rows = [head]
    for line in lines[1:]:
        if line == "*":
            rows[-1] = rows[-1]._replace(is_repeated=True)
        elif (found := _ROW.fullmatch(line)) and (row := _row(found, bool(head.orders))):
            rows.append(row)
        else:
            return None
    has_colon = bool(first[3])
    if head.is_octal and len(head.offset) == 6 and not (rows[1:] and _steps_in(rows, 16)):
        raise BadInputError("these look like octal words, and the first may be an offset; use `od -tx1`")
    if not head.orders and not (_is_xxd(first) if has_colon else _has_offsets(rows)):
        return None
    radixes = [radix for radix in ((16,) if has_colon else _radixes(head)) if _steps_in(rows, radix)] or [16]
    usual = 1 if has_colon or head.orders else -1
    decided = next((min(row.orders) for row in rows if len(row.orders) == 1), None)
    data, origins = _joined(rows, decided or usual, radixes[0])
    source = "a dump with offsets"
    # Only the size of a step tells `hexdump` from `od -x`, and a `*` hides it.
    if radixes[:2] == [16, 8] and len(head.offset) == 7 and any(row.is_repeated for row in rows):
        source += ", taken as hexadecimal (if od wrote them, give it -Ax)"
    other_way = None
    if has_colon and not decided and len(head.groups[0]) > 1 and len(data) <= _MAX_OFFERED_SIZE:
        other_way = OtherWay("words", " ".join(f"0x{group.hex()}" for row in rows for group in row.groups))
    return Pasted(in_memory_order(data), source, origins, other_way=other_way)


def _row(found: re.Match[str], may_have_text: bool) -> _Row | None:
    rest = found[4] or ""
    if len(found[2]) in (6, 7) and _OCTAL_WORDS.fullmatch(rest):
        return _Row(found[2], [int(word, 8).to_bytes(2) for word in rest.split()], set(), is_octal=True)
    if binary := _BINARY_BYTES.fullmatch(f"{rest} "):
        groups = [int(word, 2).to_bytes() for word in binary[1].split()]
        if _text_of(groups, 1) == binary[2].replace(" ", "").encode():
            return _Row(found[2], groups, {1})
    words = (framed[1] if (framed := _FRAMED_TEXT.fullmatch(rest)) else rest).split()
    groups = list(map(bytes.fromhex, takewhile(_GROUP.fullmatch, words)))
    for count in range(len(groups), max(len(groups) - 8, 0), -1) if may_have_text and not framed else ():
        text = "".join(words[count:]).encode()
        if orders := {step for step in (1, -1) if _text_of(groups[:count], step) == text}:
            return _Row(found[2], groups[:count], orders)
    return _Row(found[2], groups, set()) if len(groups) == len(words) else None


def _text_of(groups: Sequence[bytes], step: int) -> bytes:
    return b"".join(group[::step] for group in groups).translate(_AS_TEXT).replace(b" ", b"")


def _is_xxd(first: re.Match[str]) -> bool:
    """objdump pads its addresses with spaces, and debuggers put 0x before theirs."""
    return not first[1] and len(first[2]) in (7, 8) and first[2].startswith("0")


def _has_offsets(rows: Sequence[_Row]) -> bool:
    """Whether the first column holds offsets, where it could also be code."""
    head = rows[0]
    sizes = {len(group) for group in head.groups}
    if len(sizes) != 1 or not head.offset.startswith("0"):
        return False
    if len(rows) > 1 and any(_steps_in(rows, radix) for radix in _radixes(head)):
        return True
    return len(head.offset) in (6, 7) or (
        len(head.offset) == 8 and sizes == {1} and head.offset.endswith("0")
    )


def _radixes(head: _Row) -> tuple[int, ...]:
    """The likeliest first. With seven digits, hexdump counts in hexadecimal and od in octal."""
    is_od = len(head.offset) == 7 and (head.is_octal or len(head.groups[0]) != 2)
    return (8, 16, 10) if is_od else (16, 8, 10)


def _steps_in(rows: Sequence[_Row], radix: int) -> bool:
    """Whether each offset follows from the row before."""
    try:
        offsets = [int(row.offset, radix) for row in rows]
    except ValueError:
        return False
    return all(_spans(row, end - start) for row, (start, end) in zip(rows, pairwise(offsets), strict=False))


def _spans(row: _Row, step: int) -> bool:
    """The file's last group can be padded with zeros, which lead its number."""
    size = sum(map(len, row.groups))
    if not size:
        return False
    if row.is_repeated:
        return step > size and step % size == 0
    padding, last = size - step, row.groups[-1]
    return 0 <= padding < len(last) and not any(last[:padding])


def _joined(rows: Sequence[_Row], order: int, radix: int) -> tuple[bytes, tuple[tuple[int, int], ...]]:
    data, origins, end, before = bytearray(), [], -1, b""
    for row in rows:
        address = int(row.offset, radix)
        if before and address > end:
            if len(data) + address - end > MAX_PASTED_SIZE // 2:
                raise BadInputError(f"with the rows that `*` stands for, {TOO_LARGE}")
            data += (before * ((address - end) // len(before) + 1))[: address - end]
        elif not row.groups and 0 < end - address < 8:  # the last line gives the file's size
            del data[address - end :]
        elif row.groups and address != end:
            origins.append((len(data), address))
        own = b"".join(group[::order] for group in row.groups)
        data += own
        end, before = address + len(own), own if row.is_repeated else b""
    return bytes(data), tuple(origins)
