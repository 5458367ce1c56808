"""The process's one cache of what is derived from snapshots. It is also what keeps a snapshot open."""

import gc
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import count
from typing import Any, Protocol, TypeVar
from weakref import WeakSet

from webref.store import pacing

T = TypeVar("T")

MOST_BYTES = 190 << 20
MOST_SNAPSHOTS = 12
_ENTRY_BYTES = 400  # of its key and its bookkeeping
# Dropped values often hold cycles, which keep their memory and their files until a collection.
_BYTES_BETWEEN_COLLECTIONS = 16 << 20


class Source(Protocol):
    """The open snapshot that a value was derived from."""

    @property
    def weight(self) -> int: ...
    def is_current(self) -> bool: ...


@dataclass(slots=True)
class _Entry:
    value: Any
    weigh: Callable[[Any], int]
    weight: int
    used: int
    weighed: int


class Cache:
    """Drops what was used longest ago. Safe to share between threads."""

    def __init__(self, most_bytes: int = MOST_BYTES, most_sources: int = MOST_SNAPSHOTS) -> None:
        self.most_bytes, self._most_sources = most_bytes, most_sources
        self.weight = 0
        self._entries: dict[Source, dict[Hashable, _Entry]] = {}
        self._ever_held: WeakSet[Source] = WeakSet()
        self._computing: dict[tuple[Source, Hashable], threading.Lock] = {}
        self._clock = count()
        self._uncollected = 0
        self._lock = threading.Lock()

    def get(self, source: Source, key: Hashable, compute: Callable[[], T], weigh: Callable[[T], int]) -> T:
        try:
            entry = self._entries[source][key]
        except KeyError:
            entry = None
        entry = entry or self._compute_once(source, key, compute, weigh)
        entry.used = next(self._clock)
        value: T = entry.value
        return value

    def make_room(self, size: int) -> None:
        """For work that needs that much memory of its own."""
        self._shrink(self.most_bytes - size)

    def tidy(self) -> None:
        """Lets go of snapshots that were removed or replaced, and weighs again what may have grown."""
        with self._lock:
            stale = [source for source in self._ever_held if not source.is_current()]
            for source in stale:
                self._drop_source(source)
            held = [(s, key, entry) for s, own in self._entries.items() for key, entry in own.items()]
        if stale:
            del source, stale
            gc.collect()
        for source, key, entry in held:
            if entry.used > entry.weighed and hasattr(entry.value, "__dict__"):  # plain data does not grow
                self._keep(source, key, entry, entry.weigh(entry.value))

    def _compute_once(
        self, source: Source, key: Hashable, compute: Callable[[], T], weigh: Callable[[T], int]
    ) -> _Entry:
        """Threads that ask at once would each pay the time and the memory."""
        with self._computing.setdefault((source, key), threading.Lock()):
            try:
                if entry := self._entries.get(source, {}).get(key):
                    return entry
                value = pacing.unhurried(compute)
                entry = _Entry(value, weigh, 0, next(self._clock), 0)
                self._keep(source, key, entry, weigh(value))
                return entry
            finally:
                self._computing.pop((source, key), None)

    def _keep(self, source: Source, key: Hashable, entry: _Entry, weight: int) -> None:
        with self._lock:
            if source not in self._entries:
                self._entries[source] = {}
                self._ever_held.add(source)
                self.weight += source.weight
            earlier = self._entries[source].get(key)
            self.weight += weight + _ENTRY_BYTES - (earlier.weight if earlier else 0)
            entry.weight, entry.weighed = weight + _ENTRY_BYTES, next(self._clock)
            self._entries[source][key] = entry
        if self.weight > self.most_bytes:
            self._shrink(self.most_bytes * 9 // 10, spared=entry)
        elif len(self._entries) > self._most_sources:
            self._shrink(self.most_bytes)

    def _shrink(self, limit: int, spared: _Entry | None = None) -> None:
        """A value past the limit by itself is spared, as the page that asked for it will ask again."""
        with self._lock:
            before = self.weight
            while len(self._entries) > self._most_sources:
                self._drop_source(min(self._entries, key=self._last_use))
                self._uncollected += _BYTES_BETWEEN_COLLECTIONS // 4  # for its open files
            self._drop_oldest(limit, spared)
            self._uncollected += before - self.weight
            if self._uncollected < _BYTES_BETWEEN_COLLECTIONS:
                return
            self._uncollected = 0
        gc.collect()

    def _drop_oldest(self, limit: int, spared: _Entry | None) -> None:
        held = [
            (e.used, s, key) for s, own in self._entries.items() for key, e in own.items() if e is not spared
        ]
        for _, source, key in sorted(held, key=lambda found: found[0]):
            if self.weight <= limit:
                break
            self.weight -= self._entries[source].pop(key).weight
            if not self._entries[source]:
                self._drop_source(source)

    def _drop_source(self, source: Source) -> None:
        if (own := self._entries.pop(source, None)) is not None:
            self.weight -= source.weight + sum(entry.weight for entry in own.values())

    def _last_use(self, source: Source) -> int:
        return max(entry.used for entry in self._entries[source].values())


CACHE = Cache()
