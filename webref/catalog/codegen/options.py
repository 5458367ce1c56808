"""The options that a C++ file defines with cl::opt, cl::list, cl::bits or cl::alias."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from webref.catalog.codegen.statements import CppFile, Span
from webref.model.codegen.options import OptionFact, OptionValue

OPTION_MARKS = (b"cl::opt", b"cl::list", b"cl::bits", b"cl::alias")

_DEFINITION = re.compile(
    r"cl::(?:(?P<form>opt|list|bits)\s*<(?P<type>[^;(){}]*)>|(?P<alias>alias)\b)\s*(?P<variable>[\w:]*)\s*[({]"
)
_MODIFIER = re.compile(r"cl::(desc|value_desc|init|location|aliasopt)\s*[({]")
_VALUE = re.compile(r"\bclEnumVal(N?)\s*\(")
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)[uUlLfF]*")
_COPY = re.compile(r"\s*(?:const\s+)?(?:StringRef|std::string|auto)\s+&?(\w+)\s*=")
_NAME = re.compile(r"\w[^\s=]*")
_NUMERIC_TYPE = re.compile(r"(?:std::)?(?:unsigned.*|u?int(?:\d+_t)?|long.*|size_t|float|double)")
_SWITCH_TYPE = re.compile(r"(?:\w+::)*(?:bool|boolOrDefault)")
# How llc's help calls them.
_ARGUMENTS = {
    "std::string": "string",
    "unsigned": "uint",
    "int": "int",
    "float": "number",
    "double": "number",
}


@dataclass
class DefinedOption:
    fact: OptionFact  # as far as the source alone tells
    needs_default: bool = False  # it has one, which only the compiled code knows


def defined_options(file: CppFile) -> Iterator[DefinedOption]:
    found = [option for match in _DEFINITION.finditer(file.code) for option in _read(file, match)]
    names = {option.fact.variable: option.fact.name for option in found}
    defaults = {option.fact.name: option.fact.default for option in found}
    for option in found:
        if option.fact.default != defaults[option.fact.name]:  # each branch of an #if has its own
            option.fact.default, option.fact.guard, option.needs_default = None, "", True
        option.fact.alias_of = names.get(option.fact.alias_of, "")
        yield option


def _read(file: CppFile, match: re.Match[str]) -> Iterator[DefinedOption]:
    arguments = file.arguments(match.end() - 1)
    if not arguments:
        return
    whole = arguments[0][0], arguments[-1][1]
    modifiers = {call[1]: (own[0][0], own[-1][1]) for call, own in file.calls(_MODIFIER, whole) if own}
    values = dict(_values(file, whole))
    kind = " ".join((match["type"] or "bool").partition(",")[0].split())

    def string(modifier: str) -> str:
        return (file.string(modifiers[modifier]) or "").strip() if modifier in modifiers else ""

    def name_in(modifier: str) -> str:
        return re.split(r"\W+", file.spelling(modifiers[modifier]))[-1] if modifier in modifiers else ""

    fact = OptionFact(
        unit="",
        name=next(filter(None, map(file.string, arguments)), ""),
        place=file.place(match.start()),
        description=string("desc"),
        guard=file.guard(match.start()),
        is_unlisted="cl::ReallyHidden" in file.spelling(whole),
        is_located="location" in modifiers,
        is_list=match["form"] in ("list", "bits"),
        alias_of=name_in("aliasopt"),
        variable=name_in("location") or match["variable"].rpartition("::")[2],
    )
    if not fact.name:  # each value is then a switch of its own
        for value in values.values():
            yield DefinedOption(replace(fact, name=value.name, description=value.description))
    elif _NAME.fullmatch(fact.name):
        fact.values = tuple(_compared(file, fact.variable) if kind == "std::string" else values.values())
        if not _SWITCH_TYPE.fullmatch(kind):
            fact.argument = string("value_desc") or _ARGUMENTS.get(kind, "value")
        if "init" in modifiers:
            fact.default = _literal(file, modifiers["init"], kind, values)
            fact.initialiser = file.spelling(modifiers["init"]) if fact.default is None else ""
        elif match["form"] == "opt" and "location" not in modifiers:
            fact.default = "false" if kind == "bool" else "0" if _NUMERIC_TYPE.fullmatch(kind) else None
        is_set = "init" in modifiers or "location" in modifiers
        yield DefinedOption(fact, needs_default=is_set and fact.default is None and "OrDefault" not in kind)


def _values(file: CppFile, span: Span) -> Iterator[tuple[str, OptionValue]]:
    """By their enumerators."""
    for call, arguments in file.calls(_VALUE, span):
        if len(arguments) == 2 + len(call[1]):
            enumerator = file.spelling(arguments[0])
            name = file.string(arguments[1]) if call[1] else enumerator
            if name is not None:
                yield f"{enumerator}={name}", OptionValue(name, (file.string(arguments[-1]) or "").strip())


def _compared(file: CppFile, variable: str) -> Iterator[OptionValue]:
    """The texts that the file compares a string with, also after a function has copied it into a variable."""
    if not variable:
        return
    scopes = [(variable, 0, len(file.code))]
    for use in re.finditer(rf"\b{variable}\s*;", file.code):
        start = max(file.code.rfind(mark, 0, use.start()) for mark in ";{}") + 1
        if copy := _COPY.match(file.code, start, use.start()):
            scopes.append((copy[1], use.end(), file.code.find("\n}", use.end())))
    texts: dict[str, int] = {}
    for name, start, end in scopes:
        for found in re.compile(rf'(?<![\w.>]){name}\s*==\s*("[^"]*")').finditer(file.code, start, end):
            texts.setdefault(file.string(found.span(1)) or "", file.place(found.start()).line)
    yield from (OptionValue(text, f"Line {line} tests for it.") for text, line in texts.items() if text)


def _literal(file: CppFile, span: Span, kind: str, values: dict[str, OptionValue]) -> str | None:
    """What cl::init is given, as one would type it."""
    text = file.spelling(span)
    for key, value in values.items():
        if key.partition("=")[0].rpartition("::")[2] == text.rpartition("::")[2] and value.name:
            return value.name
    if kind == "bool":
        return {"true": "true", "1": "true", "false": "false", "0": "false"}.get(text)
    if "OrDefault" in kind:
        return {"BOU_TRUE": "true", "BOU_FALSE": "false"}.get(text.rpartition("::")[2])
    if number := _NUMBER.fullmatch(text):
        is_wrapped = text.startswith("-") and kind.startswith(("u", "size_t", "std::"))
        return None if is_wrapped else number[1]
    return file.string(span)
