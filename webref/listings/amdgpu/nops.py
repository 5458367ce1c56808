"""Says which of a matrix instruction's wait states an `s_nop` serves."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from heapq import heappop, heappush
from typing import NamedTuple

from webref.listings.flow import Routine
from webref.listings.styles import Amdgpu
from webref.model.instructions.wait_states import USES

MATRIX = re.compile(r"v_(?:mfma|smfmac|wmma|swmmac)")

_NOP = re.compile(r"s_nop (0x[0-9a-f]{1,2}|\d{1,2})|v_nop(?:_e32)?")
_STORE = re.compile(r"(?:t?buffer|global|scratch|flat|ds|image)_(?:store|write)")
_FARTHEST = 40  # wait states; more than any matrix instruction needs
_MOST_VISITS, _MOST_ENTRIES = 100, 8


class _Hazard(NamedTuple):
    slack: int  # the wait states beyond those that LLVM keeps
    note: str


def wait_states(text: str) -> int:
    """That an instruction takes up."""
    nop = _NOP.fullmatch(text)
    return int(nop[1], 16 if "x" in nop[1] else 10) + 1 if nop and nop[1] else 1


class Nops:
    def __init__(self, routine: Routine, needs: Callable[[str], Mapping[str, int]]) -> None:
        """`needs` gives the wait states by use, for the text of a matrix instruction."""
        self._steps, self._needs = routine.steps, needs
        self._texts = [step.statement.text for step in routine.steps]
        self._starts = {block.start for block in routine.blocks}
        self._entered_from = defaultdict[int, list[int]](list)
        for block in routine.blocks:
            for successor in routine.successors[block.start]:
                self._entered_from[successor].append(block[-1])
        self._operands = cache(_operands)

    def notes(self) -> Iterator[tuple[int, str]]:
        """By position. A run of them serves the instruction that follows it."""
        has_matrices = any(map(MATRIX.match, self._texts))
        run: list[int] = []
        for at, text in enumerate([*self._texts, ""]):
            if _NOP.fullmatch(text):
                run.append(at)
            elif run:
                hazard = min(self._hazards(at, run[0]), default=None) if has_matrices and text else None
                for nop in run:
                    if hazard or self._texts[nop].startswith("s_nop"):
                        count = wait_states(self._texts[nop])
                        yield (
                            nop,
                            f"{count} wait state{'s' * (count > 1)}. {hazard.note if hazard else ''}".strip(),
                        )
                run = []

    def _hazards(self, user: int, first_nop: int) -> Iterator[_Hazard]:
        in_nops = sum(map(wait_states, self._texts[first_nop:user]))
        for between, at in self._matrices_before(user):
            needs = self._needs(self._texts[at])
            for use in self._uses(self._texts[at], self._texts[user]):
                if use in needs and between - in_nops < needs[use]:
                    first, second = self._steps[at].statement.line, self._steps[user].statement.line
                    others = f"; other instructions give {between - in_nops}" * (between > in_nops)
                    note = f"After line {first}, LLVM keeps {needs[use]} before {USES[use]}"
                    yield _Hazard(between - needs[use], f"{note} (line {second}){others}.")

    def _matrices_before(self, user: int) -> Iterator[tuple[int, int]]:
        """Each with the fewest wait states between it and `user`, along any path."""
        waiting, seen = [(0, before) for before in sorted(self._before(user))], set[int]()
        while waiting and len(seen) < _MOST_VISITS:
            between, at = heappop(waiting)
            if at not in seen and between <= _FARTHEST:
                seen.add(at)
                if MATRIX.match(self._texts[at]):
                    yield between, at
                for before in self._before(at):
                    heappush(waiting, (between + wait_states(self._texts[at]), before))

    def _before(self, at: int) -> list[int]:
        return self._entered_from[at][:_MOST_ENTRIES] if at in self._starts else [at - 1]

    def _uses(self, matrix: str, user: str) -> Iterator[str]:
        result, a, b, c = self._operands(matrix)[:4]
        written, *read = self._operands(user)
        if MATRIX.match(user):
            # The counts are for two of one kind.
            if user.partition(" ")[0] == matrix.partition(" ")[0]:
                added = written if re.match("v_s", user) else read[2]  # a sparse one adds to its result
                yield from ["matrix-ab"] * bool(result & (read[0] | read[1]))
                yield from ["matrix-c" if added == result else "matrix-c-overlap"] * bool(result & added)
        elif _STORE.match(user):
            yield from ["store"] * any(result & operand for operand in (written, *read))
        elif user.startswith("v_"):
            yield from ["valu-read"] * any(result & operand for operand in read)
            overwritten = {"valu-write": result, "valu-write-ab": a | b, "valu-write-c": c}
            yield from (use for use, registers in overwritten.items() if written & registers)


def _operands(text: str) -> list[frozenset[str]]:
    """The registers of each, and of at least four."""
    style, written = Amdgpu(), [*text.partition(" ")[2].split(","), "", "", ""]
    return [
        frozenset(part for name in style.register.findall(operand) for part in style.parts_of(name))
        for operand in written
    ]
