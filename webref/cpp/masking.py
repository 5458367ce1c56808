"""Hides from the parser what it cannot read, which is mostly macros. No character moves."""

import re
from collections.abc import Iterator

from webref.cpp.lexer import Source

_ATTRIBUTE = re.compile(
    r"""LLVM_(?:READ(?:ONLY|NONE)|\w+_VISIBILITY|ATTRIBUTE_\w+|DUMP_METHOD|ABI\w*|NODISCARD|GSL_\w+)\b
    | __(?:ovld|cnfn|purefn|conv|global|local|private|constant|generic)\b""",
    re.VERBOSE,
)
# A macro that has its lines to itself, with no semicolon, and that nothing continues.
_LONE_MACRO = re.compile(
    r"\n[ \t]*+([A-Z][A-Z0-9_]{3,}+)(\((?:[^();{}]++|\([^()]*+\))*+\))?(?=[ \t]*+\n\s*+(?:[\w}]|\Z))"
)
_MACRO_NAME = re.compile(r"\s*(\w+)")
_TAKES_STATEMENTS = "LLVM_DEBUG("
_PARENTHESIS = re.compile(r"\(|\);?")
# The grammar fails at `int * = nullptr` and at the cast `unsigned(x)`. A `_` as second character mends both.
_WANTS_NAME = re.compile(r"[*&] \s*=|unsigned\(")
# Nor does it read a function that returns `int Class::*`. A plain pointer will do.
_MEMBER_POINTER = re.compile(r"::\*")
_WORD_AT_END = re.compile(r"\b\w*\Z")
_LONGEST_CLASS_NAME = 80
# Nor a `for` whose condition declares a variable. As an `if` without the step, it declares the same ones.
_DECLARING_LOOP = re.compile(
    r"\bfor(?= ?\([^;{}]{1,400}+;\s*+(?:const )?[\w:<>]++ [*&]*\w+ = [^;{}]{1,400}+"
    r"(;(?:[^;(){}]|\([^;()]*+\)){0,400}+)\))"
)
_BRACE = re.compile(rb"[{}]")
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")


def parsable(source: Source) -> bytes:
    """One byte for each character."""
    code = bytearray(_NOT_ASCII.sub("_", source.code).encode())
    for directive in source.directives:
        _blank(code, directive.start, directive.end)
    for attribute in _ATTRIBUTE.finditer(source.code):
        _blank(code, *attribute.span())
    for pointer in _MEMBER_POINTER.finditer(source.code):
        at = pointer.start()
        if owner := _WORD_AT_END.search(source.code, max(at - _LONGEST_CLASS_NAME, 0), at):
            _blank(code, owner.start(), at + 2)
    for found in _WANTS_NAME.finditer(code.decode()):
        code[found.start() + 1] = ord("_")
    for loop in _DECLARING_LOOP.finditer(code.decode()):
        code[loop.start() : loop.end()] = b"if "
        _blank(code, *loop.span(1))
    names = (_MACRO_NAME.match(source.code, at.word_end) for at in source.directives if at.word == "define")
    macros = {name[1] for name in names if name}
    for lone in _LONE_MACRO.finditer(code.decode()):
        if lone[2] or lone[1] in macros:
            _blank(code, *lone.span())
    for start, opened, end in _statement_arguments(code.decode()):
        code[start:opened] = b"{".rjust(opened - start)
        code[end - 2 : end] = b";}"
    return bytes(code)


def block_ends(code: bytes) -> dict[int, int]:
    """Where the block ends that each `{` opens. This holds also where the parser has lost its way."""
    opened: list[int] = []
    ends = {}
    for brace in _BRACE.finditer(code):
        if brace[0] == b"{":
            opened.append(brace.start())
        elif opened:
            ends[opened.pop()] = brace.end()
    return ends


def _statement_arguments(code: str) -> Iterator[tuple[int, int, int]]:
    """Where each macro that takes statements starts, where its argument does, and where its `);` ends."""
    end = 0
    while (start := code.find(_TAKES_STATEMENTS, end)) >= 0:
        depth, end = 0, len(code)
        for piece in _PARENTHESIS.finditer(code, start):
            depth += 1 if piece[0] == "(" else -1
            if depth == 0:
                end = piece.end()
                if piece[0] == ");":
                    yield start, start + len(_TAKES_STATEMENTS), end
                break


def _blank(code: bytearray, start: int, end: int) -> None:
    code[start:end] = b" " * (end - start)
