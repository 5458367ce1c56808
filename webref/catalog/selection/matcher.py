"""Reads the output of `llvm-tblgen -gen-dag-isel -instrument-coverage`.

The matcher is a tree, written depth first and indented by depth. Each leaf has its pattern in a comment, and
is reached only past the predicate that stands above it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webref.model.errors import RecordShapeError
from webref.model.places import Place

_STEP = re.compile(
    r"\n/\* *\d+\*/( +)(?:/\*S|OPC_CheckPatternPredicate[^/\n]*// (.+))"
    r"|\n +// Src: (.+) - Complexity = (-?\d+)\n +// Dst: (.+)"
)
_NODE_TEST = re.compile(
    r"^  case \d+: \{ *\n((?: +// Predicate_.+\n)+)((?s:.*?))\n  \}\n(?=  case |  \}\n\}\n)", re.M
)
_BOILERPLATE = re.compile(r"^ *(?:\(void\)N;|SDNode \*N = (?:Node|Op\.getNode\(\));)\n", re.MULTILINE)


class Leaf(NamedTuple):
    source: str
    result: str
    complexity: int
    predicate: str  # C++, or empty
    # tblgen keeps one place for each text of source and result, so this can be that of a twin.
    place: Place


def read_leaves(output: str) -> Iterator[Leaf]:
    """In the order in which the selector comes to them."""
    places = _places(output)
    predicate, depth = "", 0
    for step in _STEP.finditer(output):
        indent, check, source, complexity, result = step.groups()
        if source:
            place = places.get(f"{source} -> {result}")
            if place is None:
                raise RecordShapeError(f"the matcher gives no line for {source[:200]}")
            yield Leaf(source, result, int(complexity), predicate, place)
        elif check:
            predicate, depth = check.strip(), len(indent)
        elif len(indent) < depth:  # the next branch of a scope or a switch that began above the check
            predicate, depth = "", 0


def read_node_tests(output: str) -> dict[str, str]:
    """The C++ of each fragment, with what tblgen writes for fields such as MemoryVT."""
    start = output.rfind("::CheckNodePredicate(") + 1 or output.rfind(" CheckNodePredicate(")
    return {
        name: _tidy(code)
        for names, code in _NODE_TEST.findall(output, max(start, 0))
        for name in re.findall(r"// Predicate_(.+)", names)
    }


def _tidy(code: str) -> str:
    lines = [line.rstrip() for line in _BOILERPLATE.sub("", code).split("\n") if line.strip()]
    # tblgen's own lines and the fragment's have margins of their own.
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.startswith("  ")), default=0)
    return "\n".join(line[margin:] if line[:margin].isspace() else line.lstrip() for line in lines)


def _places(output: str) -> dict[str, Place]:
    texts, paths = (_strings(output, name) for name in ("PATTERN_MATCH_TABLE", "INCLUDE_PATH_TABLE"))
    lines = (path.rpartition(":") for path in paths)
    return {
        text: Place(path.removeprefix("./"), int(line))
        for text, (path, _, line) in zip(texts, lines, strict=True)
    }


def _strings(output: str, table: str) -> list[str]:
    start = output.rfind(f"{table}[] = {{\n")
    rows = output[start : output.find("\n};", start)].split("\n")[1:] if start >= 0 else []
    return [row[1:-2] for row in rows if row]
