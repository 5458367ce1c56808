"""Which comment of opencl-c.h describes which builtin.

A block comment stands above a run of declarations, which the next comment ends. It belongs to the run's first
builtin, to those that it names (`lgamma_r`, `vstoren`), and to their other vector widths and rounding modes.
The rest of the run are neighbours that merely have no comment: `work_group_barrier` below `barrier`, or
`atom_add`, which also takes 64 bits, below the 32-bit `atomic_add`. Line comments there are only headings.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from webref.model.intrinsics.opencl import Comment
from webref.model.places import Place

_COMMENT = re.compile(r"^[ \t]*(?:/\*(.*?)\*/|//[^\n]*)", re.MULTILINE | re.DOTALL)
_DECLARATION = re.compile(r"^[\w *]*?__ovld\b[^(;]*?(\w+)\s*\([^;]*;", re.MULTILINE)
_END_OF_BRANCH = re.compile(r"^\s*#\s*(?:endif|else|elif)", re.MULTILINE)
_MARGIN = re.compile(r"^[ \t]*\**[ \t]*", re.MULTILINE)
# Keeps the breaks around formulas, code and lists of constants.
_WRAP = re.compile(r"(?<![:;\n])\n(?!\n|CLK?_\w+(?:,?$| - )|//|[\w\[\] ]{1,20} = )", re.MULTILINE)
_ATTRIBUTE = re.compile(r"__(?:ovld|cnfn|purefn|conv)\b")
_ROUNDING = re.compile(r"_rt[enpz]$")
_WIDTH = re.compile(r"(?<=[a-z])(?:2|3|4|8|16)$")


def comments_by_builtin(path: str, text: str) -> dict[str, list[Comment]]:
    found: dict[str, list[Comment]] = defaultdict(list)
    comments = list(_COMMENT.finditer(text))
    ends = [comment.start() for comment in comments[1:]] + [len(text)]
    line, counted = 1, 0
    for comment, end in zip(comments, ends, strict=False):
        line, counted = line + text.count("\n", counted, comment.start()), comment.start()
        prose = _prose(comment[1] or "")
        if not _is_heading(prose):
            last_line = line + comment[0].count("\n")
            for name, declaration in _described(prose, text[comment.end() : end]):
                found[name].append(Comment(prose, Place(path, line), last_line, declaration))
    return found


def _prose(inside: str) -> str:
    lines = (line.rstrip() for line in _MARGIN.sub("", inside).split("\n"))
    return _WRAP.sub(" ", "\n".join(lines).strip())


def _is_heading(prose: str) -> bool:
    """Such as `Sampler-less Image Access`, or nothing at all."""
    return not prose.endswith(".") and all(word[0].isupper() for word in prose.split())


def _described(prose: str, run: str) -> Iterator[tuple[str, str]]:
    """The builtins of a run that the comment above it is about, each with its first declaration."""
    first: dict[str, re.Match[str]] = {}
    for declaration in _DECLARATION.finditer(run):
        first.setdefault(declaration[1], declaration)
    leader = next(iter(first.values()), None)
    if leader is None or _END_OF_BRANCH.search(run, 0, leader.start()):
        return
    subjects = {_family(leader[1]), *re.findall(r"\w+", prose)}
    for name, declaration in first.items():
        if name in subjects or _family(name) in subjects:
            yield name, " ".join(_ATTRIBUTE.sub("", declaration[0]).rstrip(";").split())


def _family(name: str) -> str:
    """The specification's way to name all widths at once: `vstore_half4_rte` is a `vstore_halfn`."""
    return _WIDTH.sub("n", _ROUNDING.sub("", name))
