"""Reads the calls by which C++ registers something: their arguments, and the strings that those spell."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

from webref.cpp.lexer import read_source
from webref.model.places import Place

Span: TypeAlias = tuple[int, int]

_PUNCTUATION = re.compile(r"[(){}\[\],]")
_STRING_OR_NAME = re.compile(r'"[^"]*"|[\w:]+|[^\s\\]')
_STRING_CONSTANT = re.compile(
    r"^[ \t]*#[ \t]*define[ \t]+(?P<macro>\w+)[ \t](?P<body>(?:[^\n\\]|\\\n)*)"
    r'|\b(?P<constant>\w+)(?:\[\])?\s*=\s*(?P<value>(?:"[^"]*"\s*)+);',
    re.MULTILINE,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "\n": ""}


class CppFile:
    """`code` has blanks for comments and for the insides of strings, at the same offsets as `text`."""

    def __init__(self, path: str, text: str) -> None:
        self._source = read_source(path, text)
        self.path, self.text, self.code = path, text, self._source.code

    def place(self, offset: int) -> Place:
        return Place(self.path, self._source.position(offset)[0])

    def guard(self, offset: int) -> str:
        """The innermost condition of the preprocessor that holds there, as written."""
        conditions: list[str] = []
        for directive in (own for own in self._source.directives if own.start < offset):
            written = self.spelling((directive.start, directive.end))
            if directive.word.startswith("if"):
                conditions.append(written)
            elif conditions and directive.word in ("else", "elif"):
                conditions[-1] += f" … {written}"
            elif conditions and directive.word == "endif":
                conditions.pop()
        return conditions[-1] if conditions and not conditions[-1].endswith("_H") else ""

    def arguments(self, opening: int) -> list[Span]:
        """What commas part between the bracket at `opening` and the one that closes it."""
        spans, start, depth = [], opening + 1, 0
        for mark in _PUNCTUATION.finditer(self.code, opening):
            depth += (mark[0] in "({[") - (mark[0] in ")}]")
            if depth == 0 or (depth == 1 and mark[0] == ","):
                spans.append((start, mark.start()))
                start = mark.end()
            if depth == 0:
                return spans
        return []

    def closing(self, opening: int) -> int:
        """The offset of the bracket that closes the one at `opening`, or the file's end."""
        spans = self.arguments(opening)
        return spans[-1][1] if spans else len(self.code)

    def calls(self, callee: re.Pattern[str], span: Span) -> Iterator[tuple[re.Match[str], list[Span]]]:
        """`callee` ends in the opening bracket."""
        return ((call, self.arguments(call.end() - 1)) for call in callee.finditer(self.code, *span))

    def spelling(self, span: Span) -> str:
        """An expression without strings, on one line and without its comments."""
        return " ".join(self.code[span[0] : span[1]].split())

    def string(self, span: Span) -> str | None:
        """The value of adjacent literals and of the file's own constants; None for any other expression."""
        pieces = []
        for token in _STRING_OR_NAME.finditer(self.code, *span):
            if token[0].startswith('"'):
                literal = self.text[token.start() + 1 : token.end() - 1]
                pieces.append(_ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), literal))
            elif (value := self.constant(token[0], span[0])) is not None:
                pieces.append(value)
            else:
                return None
        return "".join(pieces) if pieces else None

    def constant(self, name: str, offset: int) -> str | None:
        """The string that a macro or a constant stands for at that offset."""
        earlier = [span for span in self._constants.get(name, ()) if span[1] < offset]
        return self.string(earlier[-1]) if earlier else None

    @cached_property
    def _constants(self) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        for match in _STRING_CONSTANT.finditer(self.code):
            span = match.span("body" if match["macro"] else "value")
            found.setdefault(match["macro"] or match["constant"], []).append(span)
        return found
