"""What pasted text is about: assembly, MIR, IR, a test's line, a tool's message, or C++."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from itertools import islice

from webref.model.intrinsics.intrinsic import without_suffix
from webref.search.index.name_table import NameTable
from webref.search.pasted import shapes
from webref.search.pasted.shapes import Rewrite, Shape
from webref.search.rules import DIALECT_VOTES, MOST_NAMES
from webref.search.words import name_key

_LENGTH = re.compile(r"[1-9]\d{0,3}", re.ASCII)


@dataclass
class Subject:
    what: str  # the shape of the text
    name: str = ""  # empty where the text names nothing
    rows: list[int] = field(
        default_factory=list
    )  # its own, then the features and passes that a message names
    is_known: bool = False  # whether the snapshot has the name
    is_sure: bool = True
    votes: Counter[str] = field(default_factory=Counter)  # for each unit, the signs that the text is its own
    line: str = ""  # from the name to the end of its instruction; for MIR, with its results
    is_verbatim: bool = False  # the text has that line as it is, with no pattern of FileCheck's
    spellings: list[str] = field(default_factory=list)  # what else the name may stand for


def looks_like_code(text: str) -> bool:
    """It has punctuation, as no list of words does, or is a mnemonic and a number."""
    return bool(shapes.CODE.search(text))


def subjects(text: str, intrinsics: Container[str]) -> Iterator[str]:
    """The names that the text may be about, the likeliest first."""
    for shape, matches in _fitting(text):
        for name in filter(None, map(_name_in, matches)):
            called = without_suffix(name, intrinsics)
            yield from [called] if called else spellings(name, shape.rewrites)


def recognise(text: str, table: NameTable, spelled: Callable[[str], list[int]]) -> Subject | None:
    """By the first shape that fits. `spelled` gives the rows of a name."""
    for shape, matches in _fitting(text):
        names = list(filter(None, map(_name_in, matches)))
        for match in filter(_name_in, matches):
            name = _name_in(match)
            # A node's operands t0 and t1 are no registers.
            votes = Counter() if "node" in shape.finds else _votes(text, matches[0].string, name, table)
            if rows := _rows(shape, name, table, spelled, votes):
                rows += [row for row in _others(text, table, spelled) if row not in rows]
                is_sure = shape.trust != "guess"
                line = _line(match, shape)
                quoted = line, line in " ".join(text.split()), list(spellings(name, shape.rewrites))[1:]
                return Subject(shape.what, demangled(name), rows, True, is_sure, votes, *quoted)
        if shape.trust == "final":
            return Subject(shape.what, demangled(names[0]) if names else "", _others(text, table, spelled))
    return Subject(shapes.CHECK_LINE) if shapes.CHECK_PREFIX.match(text) else None


def spellings(name: str, rewrites: tuple[Rewrite, ...]) -> Iterator[str]:
    yield (name := demangled(name))
    for pattern, replacement in rewrites:
        for _ in range(MOST_NAMES):
            if name == (name := pattern.sub(replacement, name)):
                break
            yield name


def demangled(name: str) -> str:
    """The function's name in the Itanium scheme, with its scopes and without its parameters."""
    start = shapes.MANGLED.match(name)
    if not start:
        return name
    at, parts = start.end(), list[str]()
    while (length := _LENGTH.match(name, at)) and (start[1] or not parts):
        at = length.end() + int(length[0])
        parts.append(name[length.end() : at])
    return "::".join(parts)


def _fitting(text: str) -> Iterator[tuple[Shape, list[re.Match[str]]]]:
    line = text = text.replace("\t", " ")
    for pattern, replacement in shapes.WRAPPERS:
        line = pattern.sub(replacement, line)
    is_wrapped, line = line != text, " ".join(line.split())
    for shape in shapes.SHAPES:
        start = shape.after.search(line) if shape.after else None
        is_out_of_place = (shape.after and not start) or (shape.within and not shape.within.search(text))
        if is_out_of_place or (shape.needs == "wrapper" and not is_wrapped):
            continue
        if matches := list(islice(shape.names.finditer(line[start.end() if start else 0 :]), MOST_NAMES)):
            yield shape, matches


def _line(match: re.Match[str], shape: Shape) -> str:
    text, start = match.string, match.start("name")
    end = shapes.LINE_END.search(text, start)
    if shape.what == shapes.MIR:
        start = len(text[:start]) - len(text[:start].rpartition("instruction: ")[2])
    return text[start : end.start() if end else None]


def _name_in(match: re.Match[str]) -> str:
    return match.groupdict().get("name") or ""


def _rows(
    shape: Shape, name: str, table: NameTable, spelled: Callable[[str], list[int]], votes: Counter[str]
) -> list[int]:
    """Of the first spelling that a unit with votes knows, or else of the first that any unit does."""

    def support(row: int) -> int:
        return max(votes[unit] for unit in table.units(row))

    found: list[int] = []
    for spelling in spellings(name, shape.rewrites):
        rows = _of_the_right_kind(shape, spelling, table, spelled)
        rows = [row for row in rows if support(row) or shape.needs != "register"]
        if rows and (not found or any(map(support, rows))):
            found = rows
        if found and (any(map(support, found)) or "kind:opcode" not in shape.finds):
            break
    found.sort(key=lambda row: -support(row))
    return found + table.owners(found[0]) if found else []


def _of_the_right_kind(
    shape: Shape, name: str, table: NameTable, spelled: Callable[[str], list[int]]
) -> list[int]:
    for own in (own for own in shape.finds if own in shapes.LISTS):
        if listed := table.listed(f"{own}:{name}") or table.listed(f"{own}:{name_key(name)}"):
            return list(listed)
    rows = [row for row in spelled(name) if shape.needs != "case" or table.names[row] == name]
    if not rows or not shape.finds:
        return rows
    sets = (~table.members(own[1:]) if own[0] == "-" else table.members(own) for own in shape.finds)
    return [row for wanted in sets for row in rows if wanted >> row & 1]


def _votes(text: str, line: str, name: str, table: NameTable) -> Counter[str]:
    """`line` is the text without its wrappers."""
    votes: Counter[str] = Counter()
    for word in set(shapes.OPERAND.findall(line.replace(name, " ", 1).lower())):
        votes.update(table.registers.get(word, {}))
    for unit, pattern in shapes.DIALECTS.items():
        if pattern.search(text):
            votes[unit] += DIALECT_VOTES
    return votes


def _others(text: str, table: NameTable, spelled: Callable[[str], list[int]]) -> list[int]:
    """The features that Clang asks for, and the pass that a crash was in."""
    wanted = shapes.WANTED_FEATURES.search(text)
    names = shapes.FEATURE.findall(wanted["names"])[:MOST_NAMES] if wanted else []
    passes = shapes.RUNNING_PASS.findall(text)[:MOST_NAMES]
    named = (*((name, "feature") for name in names), *((name, "pass") for name in passes))
    return [row for name, kind in named for row in spelled(name) if table.kind(row) == kind]
