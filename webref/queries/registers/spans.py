"""Lists of registers as ranges, such as v40–v47."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from webref.model.registers.register_file import Register, name_shape
from webref.queries.registers.table import RegisterTable

_SHORTEST = 3


class Spelled(Struct, frozen=True, gc=False):
    name: str
    text: str  # as in assembly, where that is known


class Span(Struct, frozen=True):
    first: Spelled
    last: Spelled
    count: int
    step: int  # between the numbers of neighbours
    also: str = ""  # in its other names, as RISC-V's a0–a7

    @property
    def stride(self) -> str:
        return f"in steps of {abs(self.step)}" if abs(self.step) > 1 else ""

    def __str__(self) -> str:
        text = self.first.text if self.count == 1 else f"{self.first.text}–{self.last.text}"
        notes = ", ".join(filter(None, (self.also, self.stride)))
        return f"{text} ({notes})" if notes else text


def spelled(register: Register) -> Spelled:
    """MIPS spells a register as a bare number, which would not read as one."""
    return Spelled(register.name, next((s for s in register.spellings[:1] if not s.isdigit()), register.name))


def in_words(spans: Iterable[Span]) -> str:
    return ", ".join(map(str, spans))


def spans_of_set(table: RegisterTable, numbers: Iterable[int]) -> list[Span]:
    """Each family in the order of its numbers."""
    families: dict[str, list[tuple[tuple[int, ...], Register]]] = {}
    for register in table.named(numbers):
        template, counted = name_shape(register.name)
        families.setdefault(template, []).append((counted, register))
    ordered = (sorted(family, key=lambda each: each[0]) for family in families.values())
    return _spans([register for family in ordered for _, register in family])


def spans_in_order(table: RegisterTable, names: Iterable[str]) -> list[Span]:
    return _spans(
        [table.registers[table.numbers[n]] if n in table.numbers else Register(n, (), None) for n in names]
    )


def _spans(registers: Sequence[Register]) -> list[Span]:
    steps = [*map(_step, registers, registers[1:]), 0]
    spans, start = [], 0
    while start < len(registers):
        end = start
        while steps[end] and steps[end] == steps[start]:
            end += 1
        # A wider step is only worth a range where it leaves no longer one short of its first register.
        if end - start + 1 < _SHORTEST + (abs(steps[start]) > 1):
            end = start
        spans.append(_span(registers[start : end + 1], steps[start] if end > start else 1))
        start = end + 1
    return spans


def _span(run: Sequence[Register], step: int) -> Span:
    others = dict.fromkeys(each.spellings[1] for each in (run[0], run[-1]) if each.spellings[1:])
    return Span(spelled(run[0]), spelled(run[-1]), len(run), step, "–".join(others))


def _step(one: Register, other: Register) -> int:
    """How far the second is numbered from the first, in each of their names; 0 where they are not alike."""
    if len(one.spellings) != len(other.spellings):
        return 0
    steps = list(map(_distance, (one.name, *one.spellings[1:]), (other.name, *other.spellings[1:])))
    is_alike = len(set(steps)) == 1 and _distance(spelled(one).text, spelled(other).text)
    return steps[0] if is_alike else 0


def _distance(name: str, other: str) -> int:
    (template, numbers), (other_template, other_numbers) = name_shape(name), name_shape(other)
    steps = {after - before for before, after in zip(numbers, other_numbers, strict=False)} - {0}
    return steps.pop() if template == other_template and len(steps) == 1 else 0
