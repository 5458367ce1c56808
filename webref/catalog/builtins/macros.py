"""Clang's builtin lists in their .def form: C macro calls, some of them through macros of the file's own."""

import re
from collections.abc import Iterator

from msgspec import Struct

from webref.model.errors import RecordShapeError

_LEXEME = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:[^"\\\n]|\\.)*"|\w+|##|\\\n|\n|\S)', re.DOTALL)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\(([^)]*)\))?((?:\\\n|.)*)", re.MULTILINE)
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|.)*", re.MULTILINE)
# Where each of Clang's macros has its features and its header. All start with the name, type and attributes.
_COLUMNS = {
    "BUILTIN": (None, None),
    "ATOMIC_BUILTIN": (None, None),
    "LANGBUILTIN": (None, None),
    "LIBBUILTIN": (None, 3),
    "TARGET_BUILTIN": (3, None),
    "TARGET_HEADER_BUILTIN": (5, 3),
}
_MAX_DEPTH = 200  # past this, or past the tokens, the list is left out with a notice
_MAX_TOKENS = 10_000


class Row(Struct):
    name: str
    type_code: str
    attribute_code: str
    features: str
    header: str
    line: int


class _Macro(Struct):
    parameters: list[str] | None
    body: list[str]


def read_rows(text: str) -> Iterator[Row]:
    """Conditions are ignored, as they only guard the macros' defaults."""
    macros = {
        name: _Macro(re.findall(r"\w+", parameters) if parameters else None, _tokens(body))
        for name, parameters, body in _DEFINE.findall(text)
        if name not in _COLUMNS
    }
    for line, call in _calls(_DIRECTIVE.sub(lambda found: "\n" * found[0].count("\n"), text)):
        head, *rest = _expand(call, macros, ()) or [""]
        cells = ["".join(token.strip('"') for token in cell) for cell in _arguments(rest, 0)[0]]
        if head in _COLUMNS and len(cells) >= 3:
            features, header = (cells[at] if at and at < len(cells) else "" for at in _COLUMNS[head])
            yield Row(cells[0], cells[1], cells[2], features, _header_name(header), line)


def _header_name(cell: str) -> str:
    """From LLVM 16 a header is an enumerator: INTRIN_H."""
    return cell.removesuffix("_H").lower() + ".h" if cell.endswith("_H") else cell


def _tokens(text: str) -> list[str]:
    return [token for token in _LEXEME.findall(text) if token.strip("\\\n")]


def _calls(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each outermost `NAME(...)`, with its line."""
    line, first_line, depth = 1, 1, 0
    call: list[str] = []
    for lexeme in _LEXEME.finditer(text):
        token = lexeme[1]
        if token is None or token.endswith("\n"):
            line += lexeme[0].count("\n")
            continue
        if depth == 0 and token != "(":
            call, first_line = [], line
        call.append(token)
        depth = max(0, depth + (token == "(") - (token == ")"))
        if token == ")" and depth == 0:
            yield first_line, call


def _arguments(tokens: list[str], start: int) -> tuple[list[list[str]], int]:
    """What the bracket at `start` holds, and the position after its partner."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for at in range(start + 1, len(tokens)):
        depth += (tokens[at] == "(") - (tokens[at] == ")")
        if depth < 0:
            return arguments, at + 1
        if depth == 0 and tokens[at] == ",":
            arguments.append([])
        else:
            arguments[-1].append(tokens[at])
    return [], len(tokens)


def _expand(tokens: list[str], macros: dict[str, _Macro], inside: tuple[str, ...]) -> list[str]:
    if len(inside) > _MAX_DEPTH:
        raise RecordShapeError(f"macros nest more than {_MAX_DEPTH} deep")
    expanded: list[str] = []
    at = 0
    while at < len(tokens):
        name, at = tokens[at], at + 1
        macro = None if name in inside else macros.get(name)
        if macro is None or (macro.parameters is not None and tokens[at : at + 1] != ["("]):
            expanded.append(name)
            continue
        arguments, at = _arguments(tokens, at) if macro.parameters is not None else ([], at)
        values = (_expand(argument, macros, (*inside, "")) for argument in arguments)
        given = dict(zip(macro.parameters or (), values, strict=False))
        body = _pasted([token for part in macro.body for token in given.get(part, [part])])
        expanded += _expand(body, macros, (*inside, name))
        if len(expanded) > _MAX_TOKENS:
            raise RecordShapeError(f"{name} expands to more than {_MAX_TOKENS:,} tokens")
    return expanded


def _pasted(tokens: list[str]) -> list[str]:
    return "\0".join(tokens).replace("\0##\0", "").split("\0") if tokens else []
