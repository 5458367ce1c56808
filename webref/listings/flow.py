"""Cuts statements into functions, and finds each function's branches, basic blocks and loops."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from webref.listings.reading import Listing, Statement
from webref.listings.styles import Flow, Style

_LOCAL = re.compile(r"[.$]|\d+$|L\d[\d_]*$|L?BB\d|[Ll](?:tmp|func_|loh)|label_[\dA-Fa-f]+$|.*\$local$")
# Compilers put these inside a block, for debuggers and for the linker.
_MARKER = re.compile(
    r"\.?L(?:tmp|func_|post_getpc|post_addpc|pcrel_hi|loh)|\$tmp|\$L__(?:tmp|func_)|\$[a-z]\b"
)
_NUMBERED = re.compile(r"(\d+)([bf])")
_PADDING = re.compile(r"(?:data16 |cs )*(?:s_nop 0|s_code_end|(?:c\.)?nop[lw]?\b.*|int3|xchgw? %?ax, ?%?ax)")
_JUMPS = (Flow.BRANCH, Flow.JUMP)
_ENDS = (Flow.JUMP, Flow.RETURN)


@dataclass(slots=True)
class Step:
    """A statement with its effect on the flow of control."""

    statement: Statement
    flow: Flow
    has_delay_slot: bool = False


@dataclass(slots=True)
class Loop:
    header: int  # positions of steps
    parent: "Loop | None" = None
    first: int = 0
    last: int = 0
    size: int = 0  # its instructions, with those of the loops in it
    depth: int = 1


class Routine:
    """One function's code. Positions count its steps."""

    def __init__(self, name: str, steps: Sequence[Step], style: Style) -> None:
        self.name, self.steps = name, steps
        self.targets = dict(self._targets(style))  # by the branch
        starts = sorted(self._block_starts())
        self.blocks = [range(*ends) for ends in pairwise([*starts, len(steps)])]
        self.successors = {block.start: self._successors(block) for block in self.blocks}
        self.loops, innermost = _loops(self.blocks, self.successors)
        self.loop_at = [innermost.get(block.start) for block in self.blocks for _ in block]
        self.joins = set(self.targets.values())

    def labels_at(self, at: int) -> tuple[str, ...]:
        """Without the function's own, and without those that only a debugger or the linker uses."""
        labels = [label for label in self.steps[at].statement.labels if label != self.name]
        named = [label for label in labels if not _MARKER.match(label) and not label.endswith("$local")]
        return tuple(named or (labels if at in self.joins else ()))

    def _targets(self, style: Style) -> Iterator[tuple[int, int]]:
        statements = [step.statement for step in self.steps]
        by_address = {each.address: at for at, each in enumerate(statements) if each.address is not None}
        behind: dict[str, int] = {}
        ahead = defaultdict[str, list[int]](list)  # a label such as `1:` can stand many times
        for at in reversed(range(len(statements))):
            for label in statements[at].labels:
                ahead[label].append(at)
        for at, (step, statement) in enumerate(zip(self.steps, statements, strict=True)):
            for label in statement.labels:
                behind[label] = ahead[label].pop()
            if step.flow not in _JUMPS:
                continue
            operand, symbol = _destination(statement.text)
            if statement.relocation:  # its own operand is a placeholder
                address, name = statement.relocated_to, statement.relocation
            elif statement.address is not None:
                address, name = style.branch_target(statement.address, operand), symbol or operand
            else:
                address, name = None, operand
            if address is not None:  # without its relocation, a placeholder looks like a branch to itself
                target = by_address.get(address) if address != statement.address else None
            elif numbered := _NUMBERED.fullmatch(name):
                later = ahead[numbered[1]]
                target = behind.get(numbered[1]) if numbered[2] == "b" else later[-1] if later else None
            else:
                target = ahead[name][-1] if ahead[name] else behind.get(name)
            if target is not None:
                yield at, target

    def _block_starts(self) -> set[int]:
        starts = {0, *self.targets.values()}
        for at, step in enumerate(self.steps):
            if step.statement.follows_gap or not all(map(_MARKER.match, step.statement.labels)):
                starts.add(at)
            if step.flow not in (Flow.NEXT, Flow.CALL):
                starts.add(at + 1 + step.has_delay_slot)
        return {start for start in starts if start < len(self.steps)}

    def _successors(self, block: range) -> list[int]:
        last = block[-2] if len(block) > 1 and self.steps[block[-2]].has_delay_slot else block[-1]
        falls = self.steps[last].flow not in _ENDS and block.stop < len(self.steps)
        return [block.stop] * falls + ([self.targets[last]] if last in self.targets else [])


def routines(listing: Listing, steps: Sequence[Step], style: Style) -> list[Routine]:
    """Code before any label is a function without a name."""
    reached = {flow: set[str]() for flow in Flow}
    for step in steps:
        if step.flow in (*_JUMPS, Flow.CALL):
            reached[step.flow].update(_destination(step.statement.text))

    def starts_function(label: str, at: int) -> bool:
        if at and (_LOCAL.match(label) or label in reached[Flow.BRANCH]):
            return False
        if not at or listing.is_disassembly or label in listing.exported or label in reached[Flow.CALL]:
            return not _LOCAL.match(label)
        return label not in reached[Flow.JUMP] and steps[at - 1].flow in _ENDS

    names = {0: ""} if steps else {}
    declared = listing.functions | listing.descriptors.keys()
    for at, step in enumerate(steps):
        if labels := step.statement.labels:
            found = [label for label in labels if label in declared]
            if found := found or [label for label in labels if starts_function(label, at)]:
                names[at] = found[-1]
    return [
        Routine(names[start], _without_padding(steps[start:stop]), style)
        for start, stop in pairwise([*names, len(steps)])
    ]


def _without_padding(steps: Sequence[Step]) -> Sequence[Step]:
    """A disassembly lists what aligns the next function."""
    end = len(steps)
    while (
        end > 1 and (last := steps[end - 1].statement).address is not None and _PADDING.fullmatch(last.text)
    ):
        end -= 1
    return steps[: end + steps[end - 1].has_delay_slot] if steps[end - 1].flow in _ENDS else steps


def _destination(text: str) -> tuple[str, str]:
    """A branch's last operand, and the symbol that a disassembler gives for it."""
    rest, _, symbol = text.partition("<") if text.endswith(">") else (text, "", "")
    return re.split(r"[ ,]", rest.rstrip("; }"))[-1].strip('"'), symbol[:-1]


def _loops(blocks: Sequence[range], successors: dict[int, list[int]]) -> tuple[list[Loop], dict[int, Loop]]:
    """All, and the innermost by each block's start. A branch that goes back need not close a loop, so this
    follows the flow of control: a loop is a header with those of its descendants that lead back to it."""
    entered, left = _search(successors)
    predecessors = defaultdict(list)
    for start, following in successors.items():
        for successor in following:
            predecessors[successor].append(start)
    loops: dict[int, Loop] = {}
    innermost: dict[int, Loop] = {}
    merged: dict[int, int] = {}  # each block with the header that it was folded into

    def outermost(start: int) -> int:
        path = []
        while start in merged:
            path.append(start)
            start = merged[start]
        merged.update(dict.fromkeys(path, start))
        return start

    for header in reversed(entered):
        descendants = range(entered[header], left[header])
        waiting = [start for start in predecessors[header] if entered[start] in descendants]
        if waiting:
            loop = loops[header] = innermost[header] = Loop(header, first=header)
        while waiting:
            start = outermost(waiting.pop())
            if start != header and entered[start] in descendants:
                merged[start] = header
                if start in loops:
                    loops[start].parent = loop
                innermost.setdefault(start, loop)
                waiting += predecessors[start]
    for block in blocks:
        if own := innermost.get(block.start):
            _include(own, block.start, block[-1], len(block))
    for inner in loops.values():
        if inner.parent:
            _include(inner.parent, inner.first, inner.last, inner.size)
    for inner in reversed(loops.values()):
        inner.depth = inner.parent.depth + 1 if inner.parent else 1
    return sorted(loops.values(), key=lambda loop: (loop.first, loop.depth)), innermost


def _include(loop: Loop, first: int, last: int, size: int) -> None:
    loop.first, loop.last, loop.size = min(loop.first, first), max(loop.last, last), loop.size + size


def _search(successors: dict[int, list[int]]) -> tuple[dict[int, int], dict[int, int]]:
    """Depth first: how many blocks had been seen when each was entered, and when it was left."""
    entered: dict[int, int] = {}
    left: dict[int, int] = {}
    stack = [(-1, iter(successors))]  # so that what no branch leads to is searched too
    while stack:
        start, following = stack[-1]
        if (unseen := next((each for each in following if each not in entered), None)) is None:
            left[start] = len(entered)
            stack.pop()
        else:
            entered[unseen] = len(entered)
            stack.append((unseen, iter(successors[unseen])))
    return entered, left


def lanes(targets: dict[int, int], most: int) -> dict[int, int]:
    """For each branch, the column of its arrow, 0 being nearest to the code. Arrows to one place share a
    column, and short ones lie inside long ones. Those that find no room are left out."""
    sources = defaultdict(list)
    for source, target in targets.items():
        sources[target].append(source)
    spans = {target: (min(target, *own), max(target, *own)) for target, own in sources.items()}
    taken, found = [0] * most, dict[int, int]()
    for target, (first, last) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
        rows = (1 << last + 1) - (1 << first)
        if (lane := next((lane for lane in range(most) if not taken[lane] & rows), None)) is not None:
            taken[lane] |= rows
            found.update(dict.fromkeys(sources[target], lane))
    return found
