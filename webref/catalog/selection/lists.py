"""The lists that cut across roots: the patterns that produce an opcode, and those that GlobalISel skips."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from webref.model.selection.lists import ProducingPatterns, SkippedPatterns, SkipReason
from webref.model.selection.patterns import Pattern, PatternTables

_MOST_ON_AN_OPCODE = 5
_DETAIL = re.compile(r" \(.*|(?<=^SDNodeXForm) \S+")

_Roots = Mapping[str, Sequence[Pattern]]


def producing_patterns(tables: PatternTables, roots: _Roots) -> Iterator[ProducingPatterns]:
    by_opcode: dict[str, dict[int, Pattern]] = defaultdict(dict)
    roots_of: dict[str, dict[str, None]] = defaultdict(dict)
    for root, patterns in roots.items():
        for pattern in patterns:
            for mnemonic in (each for name in pattern.instructions for each in tables.opcodes[name]):
                by_opcode[mnemonic][id(pattern)] = pattern
                roots_of[mnemonic][root] = None
    for mnemonic, own in by_opcode.items():
        families: dict[int, Pattern] = {}
        # The plainest first: those that give nothing else, on some processor, from the fewest operations.
        for pattern in sorted(
            own.values(), key=lambda p: (len(p.instructions), not tables.gates[p.gate].processors, p.size)
        ):
            families.setdefault(pattern.family, pattern)
        yield ProducingPatterns(
            unit=tables.unit,
            name=mnemonic,
            total=len(own),
            plainest=tuple(families.values())[:_MOST_ON_AN_OPCODE],
            roots=tuple(roots_of[mnemonic]),
        )


def skipped_patterns(unit: str, roots: _Roots) -> SkippedPatterns:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    roots_of: dict[str, dict[str, None]] = defaultdict(dict)
    seen: set[int] = set()
    for root, patterns in roots.items():
        for pattern in patterns:
            reason = pattern.global_isel.reason if pattern.global_isel else None
            if reason and id(pattern) not in seen:
                counts[_DETAIL.sub("", reason)][reason] += 1
                roots_of[reason][root] = None
            seen.add(id(pattern))
    reasons = [
        SkipReason(reason, kind, count, tuple(roots_of[reason]))
        for kind, own in sorted(counts.items(), key=lambda item: -item[1].total())
        for reason, count in own.most_common()
    ]
    return SkippedPatterns(unit=unit, name="", total=len(seen), reasons=tuple(reasons))
