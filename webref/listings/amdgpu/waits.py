"""Pairs each wait with the loads and stores of its basic block that it is the first to see finished.

A count of N leaves at most N operations outstanding. So one is finished if N later ones must end after it.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from webref.listings.amdgpu.counters import Event, Generation, counts_of, events_of
from webref.listings.flow import Routine
from webref.listings.styles import Flow

_MOST_NAMED = 6


class Pairing(NamedTuple):
    lines: tuple[int, ...]
    note: str


_UNSURE = Pairing((), "What it waits for depends on the processor; choose one.")


class _Issued(NamedTuple):
    line: int
    event: Event


class _Counter:
    def __init__(self, is_known: bool) -> None:
        self.queues = defaultdict[str, deque[_Issued]](deque)
        self.is_known = is_known  # nothing from before the block can be outstanding

    def wait(self, count: int) -> list[_Issued]:
        finished = []
        for name, queue in self.queues.items():
            while len(queue) > count and (name or not count):
                finished.append(queue.popleft())
        return sorted(finished)


class Waits:
    def __init__(self, generations: Iterable[Generation], value: Callable[[str], int | None]) -> None:
        """Where the processor is not known, `generations` holds all that the code could be for."""
        self._generations = sorted(set(generations))
        self._events, self._counts = cache(events_of), cache(partial(counts_of, value=value))

    def pairings(self, routine: Routine, is_kernel: bool) -> dict[int, Pairing]:
        """By the wait's position."""
        found: dict[int, Pairing] = {}
        for generation in self._generations:
            for at, pairing in self._pair(routine, is_kernel, generation):
                if found.setdefault(at, pairing).lines != pairing.lines:
                    found[at] = _UNSURE
        return found

    def _pair(
        self, routine: Routine, is_kernel: bool, generation: Generation
    ) -> Iterator[tuple[int, Pairing]]:
        starts_idle = is_kernel and 0 not in routine.joins
        for block in routine.blocks:
            counters = defaultdict[str, _Counter](partial(_Counter, starts_idle and not block.start))
            for at in block:
                statement = routine.steps[at].statement
                if routine.steps[at].flow is Flow.CALL:  # the callee waits, and issues its own
                    counters = defaultdict(partial(_Counter, False))
                for event in self._events(statement.text, generation):
                    counters[event.counter].queues[event.queue].append(_Issued(statement.line, event))
                if counts := self._counts(statement.text, generation):
                    yield at, _pairing(counters, counts, generation)


def _pairing(
    counters: defaultdict[str, _Counter], counts: dict[str, int | None], generation: Generation
) -> Pairing:
    finished: list[_Issued] = []
    remarks, unseen = [], []
    for name, count in counts.items():
        counter = counters[name]
        if count is None:
            remarks.append(f"The text does not tell its count for {name}.")
            continue
        own = counter.wait(count)
        finished += own
        if unordered := counter.queues[""]:
            remarks.append(
                f"{unordered[-1].event.what.capitalize()}s can return out of order, so {name}({count}) "
                f"does not tell whether line {unordered[-1].line} is done."
            )
        elif own and count:
            remarks.append(f"Up to {count} more may stay outstanding.")
            if generation.number < 9 and any(each.event.what.startswith("flat") for each in own):
                remarks.append("A flat access that reaches LDS can return out of order.")
        elif not own and not counter.is_known:
            unseen.append(name)
        counter.is_known |= not count
    ended = [each for each in finished if not each.event.only_reads_operands]
    released = [each for each in finished if each.event.only_reads_operands]
    sentences = [f"Waits for {_listed(ended)}."] if ended else []
    sentences += [f"Waits until the registers of {_listed(released)} may be overwritten."] if released else []
    if unseen and not finished:
        remarks.append("This block does not tell what it waits for: that was issued earlier, if anything.")
    elif unseen:
        remarks.append(f"For {' and '.join(unseen)}, this block does not tell.")
    note = " ".join(dict.fromkeys(sentences + remarks)) or "Nothing that it counts is left to wait for."
    return Pairing(tuple(sorted({each.line for each in ended})), note)


def _listed(issued: Sequence[_Issued]) -> str:
    by_kind = defaultdict[str, dict[int, None]](dict)
    for each in issued:
        by_kind[each.event.what][each.line] = None
    return " and ".join(_phrase(what, list(lines)) for what, lines in by_kind.items())


def _phrase(what: str, lines: Sequence[int]) -> str:
    if len(lines) > _MOST_NAMED:
        return f"{len(lines)} {what}s from line {lines[0]} to {lines[-1]}"
    return (
        f"the {what}s at lines {', '.join(map(str, lines))}"
        if lines[1:]
        else f"the {what} at line {lines[0]}"
    )
