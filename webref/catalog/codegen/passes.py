"""The passes that a C++ file defines, and the options that decide whether a pass is added."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from textwrap import dedent

from webref.catalog.codegen.statements import CppFile
from webref.model.places import Place

PASS_MARKS = (b"INITIALIZE_PASS", b"getPassName", b"PreservedAnalyses")
REGISTRY_SUFFIX = "PassRegistry.def"

_REGISTRATION = re.compile(r"^INITIALIZE_PASS(?:_BEGIN)?\s*\(", re.MULTILINE)
_TITLE = re.compile(r"(?:\b(\w+)::)?getPassName\(\)\s*const(?:\s+override|\s+final)*\s*\{\s*return\b([^;]*);")
_CLASS = re.compile(r"\b(?:class|struct)\s+(?:[A-Z_]+\s+)?(\w+)(?:\s+final)?\s*:[^;{]*\{")
_NEW_RUN = re.compile(r"\bPreservedAnalyses\s+(?:llvm::)?(\w+)::run\(")
_NEW_REGISTRATION = re.compile(r"^(?!DUMMY)\w+_PASS(?:_WITH_PARAMS)?\s*\(", re.MULTILINE)
_ID = re.compile(r"char\s*&\s*(?:llvm::)?(\w+)\s*=\s*(\w+)::ID\b")
_FACTORY = re.compile(r"\b(create\w+)\([^(){};]*\)\s*\{\s*return\s+new\s+(\w+)")
_IF = re.compile(r"\bif\s*\(")
_ANCHOR = re.compile(r"insertPass\(\s*&\w+")  # the pass after which another is added
_WORD = re.compile(r"\w+")
_BLOCK = re.compile(r"\s*\{")
_HEAD = re.compile(r"\s*(?://.*\n\n?)+")
_RULE = re.compile(r"//\s*=[=-]")
_LICENCE = re.compile(r"Part of the LLVM Project|SPDX-License|LLVM Compiler Infrastructure|Copyright")


@dataclass
class DefinedPass:
    class_name: str
    place: Place
    name: str = ""  # empty where it is not registered
    titles: list[str] = field(default_factory=list)
    is_analysis: bool = False
    debug_type: str = ""
    handles: set[str] = field(default_factory=set)  # the ID and the functions by which a pipeline adds it


def legacy_passes(file: CppFile) -> list[DefinedPass]:
    """Those that are registered, and those that only have a title."""
    found: dict[str, DefinedPass] = {}
    for call, arguments in file.calls(_REGISTRATION, (0, len(file.code))):
        if len(arguments) == 5 and (name := file.string(arguments[1])):
            class_name, title = file.spelling(arguments[0]), file.string(arguments[2])
            is_analysis = file.spelling(arguments[4]) == "true"
            debug_type = file.constant("DEBUG_TYPE", call.start()) or ""
            place = file.place(call.start())
            found[class_name] = DefinedPass(class_name, place, name, [title or name], is_analysis, debug_type)
    for match in _TITLE.finditer(file.code):
        class_name = match[1] or _class_around(file, match.start())
        if class_name and (title := file.string(match.span(2))):
            own = found.setdefault(class_name, DefinedPass(class_name, file.place(match.start())))
            own.titles.insert(0, title)
    for handle, class_name in (*_ID.findall(file.code), *_FACTORY.findall(file.code)):
        if class_name in found:
            found[class_name].handles.add(handle)
    return list(found.values())


def _class_around(file: CppFile, offset: int) -> str:
    heads = reversed(list(_CLASS.finditer(file.code, 0, offset)))
    return next((head[1] for head in heads if file.closing(head.end() - 1) > offset), "")


def new_pass_classes(file: CppFile) -> dict[str, Place]:
    """The new pass manager's classes whose `run` the file defines."""
    return {match[1]: file.place(match.start(1)) for match in _NEW_RUN.finditer(file.code)}


def new_pass_names(registry: CppFile) -> Iterator[tuple[str, set[str]]]:
    """Each name of a PassRegistry.def, with the words of the code that makes its pass."""
    for _, arguments in registry.calls(_NEW_REGISTRATION, (0, len(registry.code))):
        if len(arguments) > 1 and (name := registry.string(arguments[0])):
            yield name, set(_WORD.findall(registry.code, arguments[1][0], arguments[-1][1]))


def head_comment(text: str) -> str:
    """What the comment at the head of a file says, without its title and its licence."""
    head = _HEAD.match(text)
    lines = head[0].strip().split("\n") if head else []
    blocks = (
        list(own) for is_rule, own in groupby(lines, lambda line: bool(_RULE.match(line))) if not is_rule
    )
    bare = (
        "\n".join(re.sub(r"^//+| ?[\\@]file\b| ?[\\@]brief\b", "", line) for line in own) for own in blocks
    )
    return "\n\n".join(filter(None, (dedent(own).strip() for own in bare if not _LICENCE.search(own))))


def conditions(file: CppFile, variables: Collection[str]) -> Iterator[tuple[str, set[str], Place]]:
    """For each `if` that tests one of the variables, the words that it governs.

    TargetPassConfig also turns it round: `if (ID == &PassID) return applyDisable(ID, Option);`.
    """
    for start in _IF.finditer(file.code):
        closing = file.closing(start.end() - 1)
        block = _BLOCK.match(file.code, closing + 1)
        end = file.closing(block.end() - 1) if block else file.code.find(";", closing)
        tested = set(_WORD.findall(file.code, start.end(), closing))
        governed = set(_WORD.findall(_ANCHOR.sub("", file.code[closing:end])))
        if "applyDisable" in governed and not block:
            tested, governed = governed, tested
        for variable in sorted(tested.intersection(variables)):
            yield variable, governed, file.place(start.start())
