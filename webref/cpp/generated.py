"""What a file of llvm-tblgen's defines. Its layout is regular, and its tables are too long to parse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webref.model.source.symbols import SymbolKind

_LANDMARK = re.compile(
    r"""^(?:
      (?P<section>\#if(?:def\ |\ defined\()GET_)
    | namespace\ (?P<namespace>[\w:]*)\ ?\{
    | (?P<closed>\}\ *//\ *(?:end\ )?(?:anonymous\ |\w+\ )?namespace)
    | \ {0,2}enum(?P<scoped>\ class)?(?:\ (?P<enum>\w+))?[^{;\n]*(?P<enumerators>\{)
    | (?:struct|class)\ (?P<class>\w+)[^;\n]*\{
    | (?:[A-Za-z][\w:<>,*&\ ]*[\ *&])?(?P<function>\w+)\([^;{}]*\)\ (?:const\ )?\{
    | [A-Za-z][\w:<>,*&\ ]*[\ *&](?P<variable>\w+)(?:\[\w*\])*\ =
    )""",
    re.MULTILINE | re.VERBOSE,
)
_ENUMERATOR = re.compile(r"^[ \t]*([A-Za-z_]\w*)(?=[ \t]*(?:[=,]|$))", re.MULTILINE)
_FUNCTION_END = re.compile(r"^\}$", re.MULTILINE)
_TYPE_END = re.compile(r"^ {0,2}\};", re.MULTILINE)


class Definition(NamedTuple):
    kind: SymbolKind
    name: str
    scopes: tuple[str, ...]  # as far as the file states them: some are included inside a namespace
    line: int
    column: int
    enum: str = ""  # of an enumerator, an enum that its name may leave out


def generated_definitions(text: str) -> Iterator[Definition]:
    """Enums with their members, classes, functions and tables, but nothing inside a function or a class."""
    line, counted = 1, 0
    for kind, name, scopes, at, enum in _found(text):
        line, counted = line + text.count("\n", counted, at), at
        yield Definition(kind, name, scopes, line, at - text.rfind("\n", 0, at), enum)


def _found(text: str) -> Iterator[tuple[SymbolKind, str, tuple[str, ...], int, str]]:
    namespaces: list[str] = []
    at = 0
    while found := _LANDMARK.search(text, at):
        at, scopes = found.end(), tuple(part for name in namespaces for part in name.split("::") if part)
        kinds: tuple[SymbolKind, ...] = ("enum", "class", "function", "variable")
        yield from ((kind, found[kind], scopes, found.start(kind), "") for kind in kinds if found[kind])
        if found["section"]:
            namespaces = []
        elif found["namespace"] is not None:
            namespaces.append(found["namespace"])
        elif found["closed"]:
            namespaces = namespaces[:-1]
        elif not found["variable"] and not text.endswith(("}", "};"), at, text.find("\n", at)):
            end = (_FUNCTION_END if found["function"] else _TYPE_END).search(text, at)
            start, at = at, end.end() if end else at
            inside, enum = (
                ((*scopes, found["enum"]), "") if found["scoped"] else (scopes, found["enum"] or "")
            )
            for member in _ENUMERATOR.finditer(text, start, at) if found["enumerators"] else ():
                yield "enumerator", member[1], inside, member.start(1), enum
