"""Sums up, in a few sentences, what stands in the way of all the patterns. It never guesses at a cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from webref.model.selection.patterns import Pattern, PatternGate
from webref.queries.selection.failures.machine import Machine
from webref.queries.selection.failures.obstacles import BARRIERS, MISFITS, Kind, Obstacle

_MOST_NAMED = 4
_MOST_PROCESSORS = 12
_MOST_SIGNATURES = 8
_MOST_RESULTS = 24


@dataclass(frozen=True)
class Judged:
    pattern: Pattern
    gate: PatternGate
    signature: str  # its types
    obstacles: tuple[Obstacle, ...]

    def of(self, *kinds: Kind) -> list[Obstacle]:
        return [each for each in self.obstacles if each.kind in kinds]

    @property
    def distance(self) -> tuple[int, ...]:
        """The nearest pattern has the least."""
        return tuple(
            len(self.of(*kinds)) for kinds in (MISFITS, BARRIERS, ("used-result",), ("unseen",), ("cpp",))
        )


def summary(
    judged: Sequence[Judged], machine: Machine | None, order: Sequence[str], *, has_types: bool
) -> list[str]:
    """`judged` has the nearest first, and `order` all the processors."""
    fitting = [each for each in judged if not each.of(*MISFITS)]
    if not fitting:
        return list(_without_a_fit(judged))
    usable = [each for each in fitting if not each.of(*BARRIERS)]
    barred = [each for each in fitting if each.of(*BARRIERS)]
    if not usable:
        return [f"Every pattern that fits is ruled out. {_barriers(barred, machine)}"]
    if not has_types:
        return list(_by_signature(usable, barred, machine, order))
    return list(_on(machine, usable, barred) if machine else _anywhere(usable, order))


def _without_a_fit(judged: Sequence[Judged]) -> Iterator[str]:
    if all(each.of("type") for each in judged):
        plain = [each for each in judged if not each.of("operand", "unseen")] or judged
        yield f"No pattern takes these types. There are patterns for {_signatures(plain)}."
    elif all(each.of("type", "address-space") for each in judged):
        yield "No pattern of these types takes that address space."
    else:
        nearest = next(each for each in judged if not each.of("type"))
        yield f"No pattern fits. For the nearest one of these types: {_sentences(nearest.of(*MISFITS))}"


def _on(machine: Machine, usable: Sequence[Judged], barred: Sequence[Judged]) -> Iterator[str]:
    modes = {next((mode.name for mode in each.of("mode")), "") for each in usable}
    if all(each.of("used-result") for each in usable):
        yield f"On {machine.name}, it selects only where its result is unused."
        if with_result := [each for each in barred if not each.of("used-result")]:
            yield f"The patterns for a used result are ruled out. {_barriers(with_result, machine)}"
    elif len(modes) == 1 and (mode := modes.pop()):
        yield f"On {machine.name}, these types select only in {mode}. {_default_mode(machine)}"
    else:
        doubts = _some(each.name for own in usable for each in own.of("cpp"))
        rest = f"C++ that it cannot judge ({doubts})" if doubts else "what the message does not show"
        yield f"webref cannot tell the cause. Some patterns fit on {machine.name}, depending on {rest}."
        if unseen := all(each.of("unseen") for each in usable) and usable[0].of("unseen"):
            yield f"Each of those asks more of an operand. For the nearest: {_sentences(unseen)}"
        if barred:
            yield f"Other patterns that fit are ruled out. {_barriers(barred, machine)}"


def _anywhere(usable: Sequence[Judged], order: Sequence[str]) -> Iterator[str]:
    """Without a processor. The reader's is among those that are named with a limit, or is not named."""
    limits: dict[str, set[str]] = defaultdict(set)
    for each in usable:
        words = ["where its result is unused"] * bool(each.of("used-result"))
        words += [f"in {each.gate.mode}"] * bool(each.gate.mode)
        limits[" and ".join(words)].update(each.gate.processors)
    free = limits.pop("", set())
    for limit, processors in limits.items():
        if only := processors - free:
            yield f"On {_processors(only, order)}, it selects only {limit}."
    if free:
        yield f"Patterns that fit are there for {_processors(free, order)}."
    elif not any(limits.values()):
        yield "Patterns that fit need features that no processor has by itself."
    yield "The message names no processor. Choose yours to see what it lacks."


def _by_signature(
    usable: Sequence[Judged], barred: Sequence[Judged], machine: Machine | None, order: Sequence[str]
) -> Iterator[str]:
    """For a message without types."""
    where: dict[tuple[str, str], set[str]] = defaultdict(set)
    by_signature: dict[str, list[Judged]] = defaultdict(list)
    for each in usable:
        by_signature[each.signature].append(each)
    for signature, own in by_signature.items():
        is_unused = all(each.of("used-result") for each in own)
        for each in own:
            limits = [f"in {mode.name}" for mode in each.of("mode")] + ["with an unused result"] * is_unused
            where[signature, " and ".join(limits)].update(each.gate.processors)
    has_modes = any(each.of("mode") for each in usable)
    unknown = "the types or the wave size" if any("wave" in words for _, words in where) else "the types"
    yield f"The message does not tell {unknown}, so webref cannot tell which pattern was meant."
    if len(where) > _MOST_SIGNATURES:
        yield f"{f'On {machine.name}, there' if machine else 'There'} are patterns for {_signatures(usable)}."
    for (signature, words), processors in where.items() if len(where) <= _MOST_SIGNATURES else ():
        on = machine.name if machine else _processors(processors, order)
        if not (machine and words and (signature, "") in where):
            yield f"{signature} has a pattern on {on}{f', only {words}' if words else ''}."
    if machine and has_modes:
        yield _default_mode(machine)
    others = [each for each in barred if each.signature not in by_signature]
    if len(where) > _MOST_SIGNATURES:
        results = {each.pattern.source.types for each in usable}
        others = [each for each in others if each.pattern.source.types not in results]
    if others:
        yield f"The patterns for {_signatures(others)} are ruled out. {_barriers(others, machine)}"
    if len(where) <= _MOST_SIGNATURES:
        yield "No other types have a pattern."


def _signatures(judged: Sequence[Judged]) -> str:
    """Of many, only the results."""
    signatures = list(dict.fromkeys(each.signature for each in judged))
    if len(signatures) <= _MOST_SIGNATURES or not judged[0].pattern.source.types:
        return _some(signatures, _MOST_SIGNATURES, "; ")
    return f"results of {_some((each.partition(' (')[0] for each in signatures), _MOST_RESULTS)}"


def _barriers(barred: Sequence[Judged], machine: Machine | None) -> str:
    """Each way out that does not include another."""
    ways = list(dict.fromkeys(frozenset(each.of(*BARRIERS)) for each in barred))
    least = [way for way in ways if not any(other < way for other in ways)]
    needs = [way for way in least if all(each.kind == "predicate" for each in way)]
    if not needs or machine is None:
        return _sentences(sorted(least[0], key=lambda each: each.text))
    named = _some((" with ".join(sorted(each.name for each in way)) for way in needs), between=", nor ")
    return f"{machine.name} does not meet {named}."


def _default_mode(machine: Machine) -> str:
    return f"By default, {machine.name} runs in {next(iter(machine.modes))}."


def _sentences(obstacles: Iterable[Obstacle]) -> str:
    return " ".join(dict.fromkeys(f"{each.text}." for each in obstacles))


def _processors(names: set[str], order: Sequence[str]) -> str:
    if len(names) == len(order):
        return "every processor"
    return _some((name for name in order if name in names), _MOST_PROCESSORS) or "no processor by itself"


def _some(names: Iterable[str], most: int = _MOST_NAMED, between: str = ", ") -> str:
    distinct = list(dict.fromkeys(names))
    return between.join(distinct[:most]) + (f" and {len(distinct) - most:,} more" if distinct[most:] else "")
