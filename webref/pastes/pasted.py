"""What a paste holds, whatever its form."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace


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
    marks: tuple[int, ...] = ()  # the offsets of instructions that a debugger or the kernel points at
    is_data: bool = False  # its numbers are laid out as data is, even where instructions are not
    is_value: bool = False  # its numbers are registers' values, which can be wider than their instructions
    other_way: OtherWay | None = None
    texts: dict[int, str] = {}  # what a listing says of the instruction at an offset
    restarts: tuple[int, ...] = ()  # the offsets at which other code starts, whose addresses count afresh
    passed_over: int = 0  # lines without machine code

    def with_groups(self, groups: Sequence[bytes]) -> "Pasted":
        """As many as before, in other sizes."""
        before, after = (accumulate(map(len, each), initial=0) for each in (self.groups, groups))
        moved = dict(zip(before, after, strict=True))
        return replace(
            self,
            groups=tuple(groups),
            origins=tuple((moved[offset], address) for offset, address in self.origins),
            marks=tuple(moved[offset] for offset in self.marks),
            texts={moved[offset]: text for offset, text in self.texts.items()},
            restarts=tuple(moved[offset] for offset in self.restarts),
        )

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
        what += f", from {self.source}" * bool(self.source)
        others = f"{self.passed_over:,} other line{'s' * (self.passed_over != 1)}"
        return f"{what}, passing over {others}" if self.passed_over else what


_SINGLE = [bytes([byte]) for byte in range(256)]


def in_memory_order(data: bytes) -> tuple[bytes, ...]:
    return tuple(map(_SINGLE.__getitem__, data))
