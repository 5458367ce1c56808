"""The stored patterns against a fresh run of -gen-dag-isel, and the simple ones against llc."""

import re
from collections.abc import Iterator

from webref.model.selection.patterns import MATCHER_BACK_END, Pattern, PatternTables, RootPatterns
from webref.model.source.corpus import Unit
from webref.verify.bench import Bench
from webref.verify.result import Result
from webref.verify.simple_patterns import check_simple_patterns

_ENTRY = re.compile(r"// Src: (.+) - Complexity = (-?\d+)\n *// Dst: (.+)")
_OPERATOR = re.compile(r"\(([^\s,:()]+)")
_INTRINSIC_NODE = re.compile(r"\(intrinsic_(?:wo_chain|w_chain|void)((?::\{[^}]*\})*) \d+:\{[^}]*\}")
_INTRINSIC = "intrinsic"
# The types that one value can have, by hardware mode: `{ *:[i64] m1:[i64] m2:[i32] }`.
_TYPE_SET = re.compile(r":\{([^}]*)\}")
_TYPE = re.compile(r"\b\w+\b(?!:)")

# Of the source: its nodes, types, names and conditions. Then its complexity, and its instructions.
_Names = frozenset[str]
_Marks = tuple[tuple[str, ...], tuple[_Names, ...], _Names, _Names, int, _Names]


def run(bench: Bench) -> Iterator[Result]:
    snapshot = bench.snapshot
    if snapshot.manifest.quick:
        yield Result("patterns", "", "", not_run="a quick snapshot has none", applies=False)
        return
    for unit in snapshot.manifest.units:
        if tables := snapshot.facts.get(PatternTables, unit.name, ""):
            yield check_matcher(bench, unit, tables)
            yield check_simple_patterns(bench, tables)


def check_matcher(bench: Bench, unit: Unit, tables: PatternTables) -> Result:
    matcher = bench.tblgen(unit, MATCHER_BACK_END, root=tables.root)
    return compare(matcher, tables, bench.snapshot.facts.all(RootPatterns, unit.name))


def compare(matcher: str, tables: PatternTables, roots: list[RootPatterns]) -> Result:
    """Each of tblgen's is stored, each stored one is tblgen's, and under each node they are in its order."""
    result = Result("patterns", tables.unit, "llvm-tblgen")
    entries = dict.fromkeys(_ENTRY.findall(matcher))
    theirs: dict[_Marks, list[int]] = {}  # positions; the patterns of two intrinsics can have the same marks
    for position, entry in enumerate(entries):
        theirs.setdefault(_printed_marks(tables, *entry), []).append(position)
    stored: set[_Marks] = set()
    for root in roots:
        last, own = -1, dict[_Marks, Pattern]()
        for pattern in root.patterns:
            own.setdefault(_stored_marks(tables, pattern), pattern)
        for marks, pattern in own.items():
            result.expect(marks in theirs, f"llvm-tblgen has no pattern {pattern.source_text:.200}")
            if marks in theirs and pattern.source.role == "operation":
                following = [position for position in theirs[marks] if position > last]
                result.expect(bool(following), f"{pattern.source_text:.200} is out of order")
                last = min(following, default=last)
        stored.update(own)
    sources = [source for source, *_ in entries]
    for marks, positions in theirs.items():
        result.expect(marks in stored, f"webref lacks the pattern {sources[positions[0]]:.200}")
    return result


def _printed_marks(tables: PatternTables, source: str, complexity: str, produced: str) -> _Marks:
    source = _INTRINSIC_NODE.sub(rf"({_INTRINSIC}\1", source)
    return (
        tuple(name for name in _OPERATOR.findall(source) if name not in tables.tests),
        tuple(frozenset(_TYPE.findall(choice)) for choice in _TYPE_SET.findall(source)),
        frozenset(re.findall(r":\$(?!pred:\d)([^\s,():]+)", source)),
        frozenset(re.findall(r"Predicate_([^>]+)>>", source)),
        int(complexity),
        frozenset(filter(tables.opcodes.__contains__, _OPERATOR.findall(produced))),
    )


def _stored_marks(tables: PatternTables, pattern: Pattern) -> _Marks:
    terms = list(pattern.source.walk())
    known = tables.operators
    operations = (term.operator for term in terms if term.role == "operation")
    return (
        tuple(_INTRINSIC if name in known and known[name].intrinsic else name for name in operations),
        tuple(frozenset(choice.split("|")) for term in terms for choice in term.types),
        frozenset(term.name for term in terms if term.name),
        frozenset(name for term in terms for name in term.conditions),
        pattern.complexity,
        frozenset(pattern.instructions),
    )
