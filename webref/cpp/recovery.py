"""Keeps the parser's confusion inside the function that caused it."""

import re
from collections.abc import Iterator, Mapping

from tree_sitter import Language, Node, Parser, Range

_BODY_START = re.compile(rb"\)(?: const)? \{$", re.MULTILINE)


def parsed_parts(language: Language, code: bytes, block_ends: Mapping[int, int]) -> list[Node]:
    """The roots of trees that together cover the code.

    An error can cost the parser its count of braces, and so every definition that follows. Where it has lost
    track of a function's body, the file is parsed without that body, and the body by itself.
    """
    root = Parser(language).parse(code).root_node
    bodies = _bodies(code, block_ends) if root.has_error else ()
    lost = [(start, end) for start, end in bodies if not _is_block(root, start, end)]
    if not lost:
        return [root]
    outline, parts = bytearray(code), []
    for start, end in lost:
        outline[start + 1 : end - 1] = b" " * (end - start - 2)
        only = Range((0, start), (0, end), start, end)  # only offsets are read, and never rows
        parts.append(Parser(language, included_ranges=[only]).parse(code).root_node)
    return [Parser(language).parse(bytes(outline)).root_node, *parts]


def _bodies(code: bytes, block_ends: Mapping[int, int]) -> Iterator[tuple[int, int]]:
    """Those that end at the first brace in a line's first column, so that `#if`s have not upset the count."""
    at = 0
    while found := _BODY_START.search(code, at):
        start, end = found.end() - 1, code.find(b"\n}", found.end()) + 2
        if end < start:
            return
        at = end
        if block_ends.get(start) == end:
            yield start, end


def _is_block(root: Node, start: int, end: int) -> bool:
    node = root.descendant_for_byte_range(start, end)
    return node is not None and node.byte_range == (start, end) and not node.is_error
