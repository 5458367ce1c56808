"""Byte orders, and the modes in which a target's bytes can be read. TableGen states neither."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from webref.model.errors import BadInputError


@dataclass(frozen=True)
class ByteOrder:
    """Both functions go between bytes in memory and a number's bytes, most significant first."""

    description: str
    read_instruction: Callable[[bytes], bytes]
    write_word: Callable[[bytes], bytes]
    starts_low: bool = False  # so that a bit has the same number in instructions of any size

    @property
    def is_big_endian(self) -> bool:
        return self.write_word(b"01") == b"01"

    def write_data(self, number: bytes) -> bytes:
        """As `.long` does, which knows nothing of instructions' halves."""
        return number if self.is_big_endian else number[::-1]


def reverse_each(size: int, data: bytes) -> bytes:
    return b"".join(data[at : at + size][::-1] for at in range(0, len(data), size))


def reverse(data: bytes) -> bytes:
    return data[::-1]


def _in_units(description: str, size: int) -> ByteOrder:
    return ByteOrder(description, partial(reverse_each, size), partial(reverse_each, size))


LITTLE = ByteOrder("little-endian", reverse, reverse, starts_low=True)
BIG = ByteOrder("big-endian", bytes, bytes)
HIGH_HALF_FIRST = _in_units("little-endian, the high 16 bits first", 2)
HIGH_WORD_FIRST = _in_units("little-endian", 4)


@dataclass(frozen=True)
class Mode:
    """Features are named as in -mattr."""

    name: str
    order: ByteOrder = LITTLE
    on: frozenset[str] = frozenset()
    off: frozenset[str] = frozenset()
    needs: str = ""  # a feature that a processor must have to run in this mode
    barred_by: str = ""  # one that it must not have
    skips: str = ""  # a regular expression for the starts of DecoderNamespaces that are not consulted
    invoked_by: str = ""  # one that finds this mode in llvm-mc's triple and attributes
    triple: str = ""  # empty where LLVM's tools do not know the target
    listed_as: str = ""  # a regular expression for the file formats that objdump names in this mode

    def fits(self, features: frozenset[str]) -> bool:
        return (not self.needs or self.needs in features) and self.barred_by not in features


def switched_mode(
    modes: Sequence[Mode], named: Mode | None, switches: Sequence[tuple[bool, str]]
) -> Mode | None:
    """The mode that features such as `+wavefrontsize64` choose. The last one wins, as in -mattr."""
    chosen = named
    for is_on, feature in switches:
        if allowed := [mode for mode in modes if feature in (mode.on if is_on else mode.off)]:
            barred = [mode for mode in modes if feature in (mode.off if is_on else mode.on)]
            if named in barred:
                assert named
                switch = f"{'+' if is_on else '-'}{feature}"
                raise BadInputError(f"{switch} contradicts the mode {named.name}; leave one of them out")
            chosen = named or (chosen if chosen in allowed else allowed[0])
    return chosen
