"""A long list of short strings in a quarter of a list's memory, as a name table of all targets needs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain

_BLOCK = 16
_SEPARATOR = "\0"


class Strings:
    def __init__(self, strings: Sequence[str]) -> None:
        starts = range(0, len(strings), _BLOCK)
        self._blocks = [_SEPARATOR.join(strings[start : start + _BLOCK]) for start in starts]
        self._count = len(strings)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: int) -> str:
        return self._block(at // _BLOCK)[at % _BLOCK]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._block, range(len(self._blocks))))

    def between(self, start: int, stop: int) -> list[str]:
        first, skipped = divmod(start, _BLOCK)
        joined = _SEPARATOR.join(self._blocks[first : stop // _BLOCK + 1])
        return joined.split(_SEPARATOR)[skipped : skipped + stop - start]

    def _block(self, number: int) -> list[str]:
        return self._blocks[number].split(_SEPARATOR)


class SortedStrings(Strings):
    """The separator sorts before any other character, so the blocks are in order as they are."""

    def count_before(self, text: str) -> int:
        block = max(bisect_left(self._blocks, text) - 1, 0)
        return block * _BLOCK + bisect_left(self._block(block), text) if self._blocks else 0

    def count_through(self, text: str) -> int:
        block = max(bisect_left(self._blocks, f"{text}\1") - 1, 0)
        return block * _BLOCK + bisect_right(self._block(block), text) if self._blocks else 0
