"""A header's macros, as clang expands them. They have no types, so those are inferred from the expansion."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

LISTING = ("-E", "-dD", "-")
EXPANDING = ("-E", "-P", "-")

_LINE_MARKER = re.compile(r'# (\d+) "(.*)"')
_DIRECTIVE = re.compile(r"#(define|undef) (\w+)(?:\(([^)]*)\))? ?(.*)")
_EXPANSION = re.compile(r"\bexpansion_(\d+)_\b")
_TYPE = r"(?:(?:const|volatile|unsigned|signed|long|struct|__vector) )*\w+(?: const| volatile)?(?: ?\*)*"
_TYPE_WORD = re.compile(r"\b(?:void|char|short|int|long|unsigned|float|double|_\w+|\w+_t|v\d+[iuf]\d+)\b")


@dataclass(frozen=True)
class Macro:
    name: str
    file: str
    line: int
    parameters: tuple[str, ...] | None  # None where it takes no brackets
    text: str


def read_macros(listing: str) -> dict[str, Macro]:
    """Those that are still defined at the end of what `LISTING` printed."""
    macros: dict[str, Macro] = {}
    file, number = "", 0
    for line in listing.split("\n"):
        number += 1
        if marker := _LINE_MARKER.match(line):
            file, number = marker[2], int(marker[1]) - 1
        elif directive := _DIRECTIVE.match(line):
            command, name, listed, text = directive.groups()
            macros.pop(name, None)
            if command == "define":
                parameters = None if listed is None else tuple(re.findall(r"[^,\s]+", listed))
                macros[name] = Macro(name, file, number, parameters, text)
    return macros


def uses(macros: Sequence[Macro]) -> Iterator[str]:
    """A line for each, for `read_expansions`."""
    for number, macro in enumerate(macros):
        arguments = ", ".join(map(_argument, range(len(macro.parameters or ()))))
        yield f"expansion_{number}_ {macro.name}({arguments})"


def read_expansions(expanded: str) -> list[str]:
    return [" ".join(text.split()) for text in _EXPANSION.split(expanded)[2::2]]


def parameter_type(expansion: str, position: int, of_callee: Callable[[str, int], str | None]) -> str | None:
    """The type of the variable that the argument initialises, of the cast around it, or of the parameter
    that it is passed to."""
    argument = _argument(position)
    for pattern in (
        rf"[;{{] ?({_TYPE}) ?\b\w+ = \(?{argument}\)? ?;",
        rf"\( ?({_TYPE}) ?\) ?[( ]*{argument}\b",
    ):
        for found in re.finditer(pattern, expansion):
            if _TYPE_WORD.search(found[1]):
                return re.sub(r" ?\*", " *", found[1], count=1)
    for found in re.finditer(rf"(?<=[(,]) ?\(*{argument}\)*(?= ?[,)])", expansion):
        if (call := _enclosing_call(expansion, found.start())) and (known := of_callee(*call)):
            return known
    return None


def _argument(position: int) -> str:
    return f"argument{position}"


def _enclosing_call(text: str, end: int) -> tuple[str, int] | None:
    """The function that the text at `end` is an argument of, and which argument it is."""
    depth = commas = 0
    for at in range(end - 1, -1, -1):
        if text[at] == "(" and depth == 0:
            if callee := re.search(r"(\w+) ?$", text[:at]):
                return callee[1], commas
            commas = 0
        elif text[at] in "()":
            depth += 1 if text[at] == ")" else -1
        elif text[at] == "," and depth == 0:
            commas += 1
    return None
