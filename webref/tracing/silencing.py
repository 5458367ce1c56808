"""Why an unedited line counts on one side only: a directive, a comment or an `include` was edited."""

from collections.abc import Iterable, Iterator

from webref.parsing import syntax
from webref.parsing.lexer import COMMENT, DIRECTIVE, Token
from webref.tracing.counterparts import Outline
from webref.tracing.values import Line

_MAX_DEPTH = 8


def edited(side: Outline, path: str, lines: Iterable[int]) -> Iterator[Line]:
    patch = side.patch.file(path)
    return (Line(path, line, side.is_old) for line in lines if patch.edit_at(line, side.is_old))


def newest(lines: Iterable[Line]) -> list[Line]:
    """Those of the new side, if there are any."""
    lines = list(lines)
    return [line for line in lines if not line.is_old] or lines


def silencers(side: Outline, path: str, line: int, depth: int = 0) -> list[Line]:
    """The edited lines that keep llvm-tblgen from reading this line on the other side."""
    other = side.other
    if depth > _MAX_DEPTH:
        return []
    if path not in other.program.files:
        includes = side.program.includes.get(path, ())
        return [found for at in includes for found in _needed(side, at.path, at.line, depth)]
    file = other.program.files[path][0]
    offset = file.line_starts[side.patch.file(path).image(line, side.is_old).start - 1]
    for token in file.marked:
        if token.kind == COMMENT and token.start < offset < token.end:
            return list(edited(other, path, [file.position(at)[0] for at in (token.start, token.end)]))
    for start, end in file.inactive:
        if start <= offset < end:
            return _of_condition(side, path, _opener(file, start), end, depth)
    return []


def _needed(side: Outline, path: str, line: int, depth: int) -> list[Line]:
    """The line if it is edited, or else whatever silences it."""
    return list(edited(side, path, [line])) or silencers(side, path, line, depth + 1)


def _of_condition(side: Outline, path: str, opener: Token, end: int, depth: int) -> list[Line]:
    """Its own edited directives, or else those that define its macro on one side only."""
    other, file = side.other, side.other.program.files[path][0]
    first, last = file.position(opener.start)[0], file.position(end)[0]
    images = [side.patch.file(path).image(line, other.is_old) for line in (first, last)]
    spans = {other: range(first, last + 1), side: range(images[0].start, images[1].stop)}
    found = [
        line
        for each, span in spans.items()
        for line in edited(each, path, (at for _, at in _directives(each, path) if at in span))
    ]
    definition = ["#define", *opener.text.split()[1:]]
    return newest(found) or [
        line
        for each in spans
        for defining in each.program.files
        for token, at in _directives(each, defining)
        if token.text.split() == definition
        for line in _needed(each, defining, at, depth)
    ]


def _opener(file: syntax.ParsedFile, offset: int) -> Token:
    """The innermost `#ifdef` or `#ifndef` that is open there."""
    open_ones: list[Token] = []
    for token in file.marked:
        if token.kind == DIRECTIVE and token.start < offset:
            if token.text.startswith("#if"):
                open_ones.append(token)
            elif token.text == "#endif":
                open_ones.pop()
    return open_ones[-1]


def _directives(side: Outline, path: str) -> Iterator[tuple[Token, int]]:
    file = side.program.files[path][0]
    return ((token, file.position(token.start)[0]) for token in file.marked if token.kind == DIRECTIVE)
