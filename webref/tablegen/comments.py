"""The comments that document a statement, as plain text."""

import re
import textwrap
from bisect import bisect_left
from operator import attrgetter

from webref.parsing.lexer import COMMENT, Token
from webref.parsing.syntax import Node, ParsedFile

_RULER = re.compile(r"[-=*/\s]*")
_BLOCK_MARGIN = re.compile(r"^[ \t]*\*(?= |$)", re.MULTILINE)


def comment_above(file: ParsedFile, node: Node) -> str:
    """The comments on the lines directly above a node that starts its line."""
    comments: list[Token] = []
    start = node.start
    for at in reversed(range(_first_after(file, start))):
        token = file.marked[at]
        gap = file.text[token.end : start]
        if token.kind != COMMENT or gap.strip() or gap.count("\n") != 1:
            break
        if token.start > len(token.space) and "\n" not in token.space:
            break  # it trails the line before
        comments.append(token)
        start = token.start
    return _prose(comments[::-1])


def comment_beside(file: ParsedFile, node: Node) -> str:
    """The comment that follows a node on its last line."""
    at = _first_after(file, node.end)
    if at == len(file.marked) or file.marked[at].kind != COMMENT:
        return ""
    token = file.marked[at]
    return "" if file.text[node.end : token.start].strip(" \t,>") else _prose([token])


def _first_after(file: ParsedFile, offset: int) -> int:
    return bisect_left(file.marked, offset, key=attrgetter("start"))


def _prose(comments: list[Token]) -> str:
    lines = (line for token in comments for line in _inside(token.text).split("\n"))
    text = "\n".join("" if _RULER.fullmatch(line) else line.rstrip() for line in lines)
    return textwrap.dedent(text).strip("\n")


def _inside(comment: str) -> str:
    if comment.startswith("//"):
        return comment.lstrip("/")
    return _BLOCK_MARGIN.sub("", comment[2:-2].lstrip("*"))
