"""What a paste holds, whatever its form."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct


class Conventions(Struct, frozen=True):
    """What a paste leaves unsaid, and its target decides."""

    word_size: int = 4  # of `.word`
    has_words: bool = True  # of 16 or 32 bits; without them, `0f0b` is two bytes and no number
    read_address: Callable[[str], int] = partial(int, base=16)


class OtherWay(Struct, frozen=True):
    """A second way to read the same paste."""

    read_as: str
    bytes: str  # text that can only be read that way


class Pasted(Struct, frozen=True):
    """`groups` hold their bytes as written. One of several bytes is a number, most significant byte first."""

    groups: tuple[bytes, ...]
    source: str = ""  # the tool whose lines these were
    origins: tuple[tuple[int, int], ...] = ()  # the offset and address at which each unbroken run starts
    marked: int | None = None  # the offset of the instruction that a debugger or the kernel points at
    is_data: bool = False  # its numbers are laid out as data is, even where instructions are not
    is_value: bool = False  # its numbers are registers' values, which can be wider than their instructions
    other_way: OtherWay | None = None

    def data(self, in_memory: Callable[[bytes], bytes]) -> bytes:
        """`in_memory` lays a number out in the target's byte order."""
        data = bytearray()  # `join` takes 80 bytes for each part
        for group in self.groups:
            data += group if len(group) == 1 else in_memory(group)
        return bytes(data)

    def describe(self, byte_order: str) -> str:
        sizes = {len(group) for group in self.groups}
        count, plural = f"{len(self.groups):,}", "s" * (len(self.groups) != 1)
        if sizes == {1}:
            what = f"{count} byte{plural} in memory order"
        elif len(sizes) == 1:
            what = f"{count} word{plural} of {8 * min(sizes)} bits, {byte_order}"
        else:
            what = f"{count} numbers of mixed widths, each {byte_order}"
        return f"{what}, from {self.source}" if self.source else what


_SINGLE = [bytes([byte]) for byte in range(256)]


def in_memory_order(data: bytes) -> tuple[bytes, ...]:
    return tuple(map(_SINGLE.__getitem__, data))
