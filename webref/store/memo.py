"""A table of small values that is kept as one entry of the cache."""

from collections.abc import Callable, Hashable
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

MOST_VALUES = 1 << 13


class Memo(dict[K, V]):
    """`memo[key]` computes what is missing. It starts afresh when it is full.

    This is for values that a page looks up by the hundred, such as a record's fields: under 3% of a unit's
    fields are distinct, and an entry of the cache for each would cost more than it saves.
    """

    def __init__(self, compute: Callable[[K], V], most: int = MOST_VALUES) -> None:
        self._compute, self._most = compute, most

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._compute(key)
        return value
