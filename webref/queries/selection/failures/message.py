"""Reads what llc says when it cannot select or legalize something. The text may have lost its line breaks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from webref.search.rules import COLOUR_CODE, STACK_DUMP

_LONGEST = 30_000  # of a message; llc prints ten levels of operands, and patterns look at far fewer
_START = re.compile(r"(?P<select>[Cc]annot select): ?|[Uu]nable to legalize instruction: ?")
_END = re.compile(rf"\(?[Ii]n function: |LLVM ERROR:|{STACK_DUMP.pattern}")
_INTRINSIC = re.compile(r"intrinsic %?(llvm\.[\w.]*\w)")

_ID = r"t\d+|0x[0-9a-f]+"
_TYPE = r"ch|glue|[Uu]ntyped|Other|(?:nx)?(?:v\d+)?(?:i|b?f|ppcf)\d+|x86\w+|aarch64\w+|riscv_\w+"
_NAME = r"(?P<name>[A-Za-z](?:[\w.]|::)*)"
_TYPES = rf"(?P<types>(?:{_TYPE})(?:,(?:{_TYPE})){{0,9}})"
_NODE = re.compile(rf"\b(?P<id>{_ID}): {_TYPES} = {_NAME}")
# In a test, FileCheck's patterns stand for the number, and maybe for the types.
_LOOSE_NODE = re.compile(rf"(?P<id>\S{{0,40}}?):? ?{_TYPES}? = {_NAME}")
_FLAGS = re.compile(r"(?: [a-z]+(?=[ <]|$))*")
_REFERENCE = re.compile(rf"({_ID})(?::(\d))?(?![\w:])")
_LEAF = re.compile(rf"(\w+):({_TYPE})\b(?:<(-?\d{{1,40}})>|:(\w{{1,40}}))?")
_NUMBER = re.compile(r"-?\d{1,40}")

_MIR = re.compile(r"(?:(?P<results>[%$][^=]{0,600}) = )?(?:[a-z-]+ ){0,12}(?P<name>G_\w+)(?P<rest>.*)")
_REGISTER = re.compile(r"[%$][\w.]+(?::\w+)?(?:\(([^()]*)\))?")
_CALLED = re.compile(r"intrinsic\(@([\w.]+)\)")

_ACCESS = re.compile(r"\((?:[\w-]+ ){0,8}(?:load|store)\b")
_ACCESSED = re.compile(r" \(((?:[sif]|bf)\d+|<\d+ x \w+>)\)")
_SPACE = re.compile(r", addrspace (\d{1,8})")
_WIDENING = re.compile(r", (sext|zext|anyext|trunc) (?:from|to) ")
_BRACKETS = re.compile(r"[<>(),]")


@dataclass(frozen=True)
class Access:
    """A node's one access to memory."""

    space: int
    type: str  # as in MIR; empty where it is not said
    widening: str | None  # sext, zext, anyext, trunc or empty; None where the message would not say


@dataclass(eq=False)
class Value:
    """A node or an instruction. Whatever is empty or None, the message does not tell."""

    name: str = ""
    types: tuple[str, ...] = ()  # of its results, without the chain and the glue
    operands: list["Operand"] = field(default_factory=list)  # without the chain
    constant: str | None = None  # a number, or the type that a ValueType stands for
    access: Access | None = None
    is_divergent: bool | None = None


@dataclass(frozen=True)
class Operand:
    value: Value
    result: int = 0

    @property
    def type(self) -> str:
        return self.value.types[self.result] if self.result < len(self.value.types) else ""


@dataclass(frozen=True)
class Message:
    selector: Literal["SelectionDAG", "GlobalISel"]
    root: Value
    intrinsic: str = ""
    is_legalizing: bool = False
    type_list: tuple[str, ...] = ()  # of MIR, by type index
    namespaces: frozenset[str] = frozenset()  # of the target's nodes that it shows, such as X86ISD


def read_message(text: str) -> Message | None:
    """The first failure in a tool's output."""
    if "annot select" not in text and "nable to legalize" not in text:
        return None
    line = " ".join(COLOUR_CODE.sub("", text).split())
    start = _START.search(line)
    if start is None:
        return None
    body = _END.split(line[start.end() : start.end() + _LONGEST], 1)[0].strip()
    if instruction := _MIR.match(body):
        return _read_mir(instruction, is_legalizing=not start["select"])
    if not start["select"]:
        return None
    if intrinsic := _INTRINSIC.match(body):
        return Message("SelectionDAG", Value(intrinsic[1]), intrinsic[1])
    return _read_dag(body)


def _read_dag(body: str) -> Message | None:
    first = _NODE.match(body) or _LOOSE_NODE.match(body)
    if first is None:
        return None
    heads = [first, *_NODE.finditer(body, first.end())]
    values: dict[str, Value] = {}
    for head in heads:
        values.setdefault(head["id"], Value(head["name"]))
    ends = [*(head.start() for head in heads[1:]), len(body)]
    # llc repeats a node for each use, and only the last can have been cut short.
    for head, end in reversed(list(zip(heads, ends, strict=True))):
        _fill(values[head["id"]], (head["types"] or "").split(","), body[head.end() : end].rstrip(), values)
    namespaces = frozenset(re.findall(r"= (\w{1,30}ISD)::", body))
    return Message("SelectionDAG", values[first["id"]], namespaces=namespaces)


def _fill(value: Value, types: list[str], text: str, values: dict[str, Value]) -> None:
    flags = _FLAGS.match(text)
    details, rest = _details(text[flags.end() :] if flags else text)
    is_divergent = "# D:1" in rest[:60]
    words = _split(rest.partition("# D:1")[2] if is_divergent else rest)
    value.types = tuple(each for each in types if each not in ("ch", "glue", ""))
    value.constant = details if _NUMBER.fullmatch(details) else None
    widening = _WIDENING.search(details)
    value.access = _access(details, widening[1] if widening else "")
    # The mark comes before the operands, so without them it may just not have been copied.
    has_operands = any(_REFERENCE.match(word) or _LEAF.match(word) for word in words[:1])
    value.is_divergent = is_divergent or (False if has_operands else None)
    # The chain comes first, and then an intrinsic's number.
    skipped = ("ch" in types) + value.name.startswith("llvm.")
    value.operands = [_operand(word, values) for word in words[skipped:]]


def _details(text: str) -> tuple[str, str]:
    """What stands in angle brackets after a node's name, and what follows."""
    if not text.startswith("<"):
        return "", text
    depth = 0
    for bracket in re.finditer("[<>]", text):
        depth += 1 if bracket[0] == "<" else -1
        if depth == 0:
            return text[1 : bracket.start()], text[bracket.end() :]
    return "", ""


def _operand(word: str, values: dict[str, Value]) -> Operand:
    if reference := _REFERENCE.match(word):
        return Operand(values.get(reference[1], Value()), int(reference[2] or 0))
    if leaf := _LEAF.match(word):
        types = () if leaf[2] == "ch" else (leaf[2],)
        return Operand(Value(leaf[1], types, constant=leaf[3] or leaf[4]))
    return Operand(Value())


def _read_mir(instruction: re.Match[str], *, is_legalizing: bool) -> Message:
    operands, _, memory = instruction["rest"].partition(" :: ")
    results = _REGISTER.findall(instruction["results"] or "")
    called = _CALLED.search(operands)
    # A comparison's predicate comes first here, and last in a pattern.
    words = [word for word in _split(operands) if not re.match(r"(?:intrinsic|intpred|floatpred)\(", word)]
    uses = [Operand(_mir_operand(word)) for word in words]
    root = Value(instruction["name"], tuple(results), uses, access=_access(memory, None))
    listed = tuple(filter(None, (*results, *(each.type for each in uses))))
    return Message("GlobalISel", root, called[1] if called else "", is_legalizing, listed)


def _mir_operand(word: str) -> Value:
    register = _REGISTER.match(word)
    types = (register[1],) if register and register[1] else ()
    return Value(types=types, constant=word if _NUMBER.fullmatch(word) else None)


def _access(text: str, widening: str | None) -> Access | None:
    """Only where it was copied to its end, as the address space comes last."""
    if len(_ACCESS.findall(text)) != 1 or text.count("(") != text.count(")") or "{{" in text:
        return None
    space, accessed = _SPACE.search(text), _ACCESSED.search(text)
    return Access(int(space[1]) if space else 0, accessed[1] if accessed else "", widening)


def _split(text: str) -> list[str]:
    return [word for word in map(str.strip, _parts(text)) if word]


def _parts(text: str) -> Iterator[str]:
    depth = start = 0
    for mark in _BRACKETS.finditer(text):
        depth += (mark[0] in "<(") - (mark[0] in ">)")
        if mark[0] == "," and depth == 0:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]
