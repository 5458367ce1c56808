"""Reads a dag as people type it into the shapes that it stands for."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice, product
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from webref.model.errors import BadInputError
from webref.model.selection.nodes import Fragment, Fragments, NodeFact
from webref.model.selection.patterns import PatternTables
from webref.queries.page import nearest
from webref.queries.selection.stored import pattern_tables
from webref.store.snapshot import Snapshot

T = TypeVar("T")

_LONGEST = 2000
_DEEPEST = 24
_MOST_ALTERNATIVES = 64
_TOKEN = re.compile(r"[()]|[^\s,()]+")
_TYPE = re.compile(
    r"(?:(?:nx)?v\d+)?(?:b?f|i)\d+|iPTR|[uU]ntyped"
    r"|x86[am]mx|aarch64(?:svcount|mfp8)|riscv_nxv\d+i8x\d|(?:func|extern|exn)ref|ppcf128"
)
_NUMBER = re.compile(r"-?(?:0x[0-9a-f]{1,16}|\d{1,20})", re.IGNORECASE)
_EXACT_LEAF = re.compile(r"SET[A-Z]+\d?|immAll(?:Ones|Zeros)V")
_CONSTANTS = frozenset({"imm", "timm", "fpimm", "undef", "poison"})
# As tblgen and llc print them: `:{ *:[i32] }`, and `<<P:Predicate_x>>`.
_TYPE_SET = re.compile(r"\{ \*:\[(\w+)\] \}")
_MARK_OF_A_WORD = re.compile(r"(?<!:):(?!:)")  # before a type or a name, unlike the colons of ISD::ADD
_MARKS = re.compile(r"<<[^>]*>>")


class _Written(Struct, frozen=True):
    word: str
    operands: tuple["_Written", ...] | None = None  # None for a leaf


class Shape(Struct, frozen=True):
    """With neither a root nor an operator, it is a wildcard."""

    root: str = ""  # as in `Operator`
    operator: str = ""  # a literal or a ComplexPattern
    operands: tuple["Shape", ...] = ()  # the first ones
    conditions: tuple[str, ...] = ()
    type: str = ""
    name: str = ""  # wildcards of one name stand for one value


def read_shapes(snapshot: Snapshot, tables: PatternTables, text: str) -> list[Shape]:
    shapes = _Reader(snapshot, tables).shapes(_parse(text), {})
    if not all(shape.root for shape in shapes):
        raise BadInputError("a shape starts with a node or an intrinsic, as (add (mul a, b), c) does")
    return shapes


def _parse(text: str) -> _Written:
    """Brackets that are still open are closed, so that a shape can be searched for as it is typed."""
    if len(text) > _LONGEST:
        raise BadInputError(f"a shape can have at most {_LONGEST:,} characters; shorten it")
    tokens = _TOKEN.findall(_MARKS.sub("", _TYPE_SET.sub(r"\1", text)).strip("[]`'\"; \t\r\n"))
    stack: list[list[_Written]] = [[]]
    for token in (*([] if tokens[:1] == ["("] else ["("]), *tokens, *")" * _DEEPEST):
        if token == "(":
            stack.append([])
        elif token != ")":
            stack[-1] += [] if token.startswith(":") else [_Written(token)]
        elif len(stack) > 1 and (items := stack.pop()):
            is_doubled = items[0].operands is not None
            stack[-1].append(items[0] if is_doubled else _Written(items[0].word, tuple(items[1:])))
        if len(stack) > _DEEPEST:
            raise BadInputError(f"a shape can be at most {_DEEPEST - 1} operations deep")
    if len(stack[0]) != 1:
        raise BadInputError("a shape is one dag, such as (add (mul a, b), c); check its brackets")
    return stack[0][0]


class _Reader:
    """A fragment can have alternatives, so what was typed can stand for several shapes."""

    def __init__(self, snapshot: Snapshot, tables: PatternTables) -> None:
        self._snapshot, self._tables = snapshot, tables
        self._depth = 0

    def shapes(self, written: _Written, bound: Mapping[str, Sequence[Shape]]) -> list[Shape]:
        """`bound` holds the operands of the fragment that it is in."""
        word, *marks = _MARK_OF_A_WORD.split(written.word)
        stated = next(filter(_TYPE.fullmatch, (word, *marks)), "")
        name = next((each[1:] for each in (word, *marks) if each.startswith("$")), "")
        if written.operands is None:
            found = list(bound[name]) if name in bound else self._leaf(word, name)
        elif word == "set" and written.operands:
            found = self.shapes(written.operands[-1], bound)
        elif word == stated or (self._depth and word.endswith(("VT", "Any", "vt"))):
            inner = written.operands[0] if written.operands else _Written("_")
            is_node = inner.operands is None and inner.word in self._tables.operators
            found = self.shapes(_Written(inner.word, ()) if is_node else inner, bound)
        else:
            found = self._operation(word, [self.shapes(each, bound) for each in written.operands])
        return [replace(shape, type=stated) for shape in found] if stated else found

    def _leaf(self, word: str, name: str) -> list[Shape]:
        if _NUMBER.fullmatch(word):
            return [Shape(operator=str(int(word, 16 if "x" in word.lower() else 10)))]
        if _EXACT_LEAF.fullmatch(word):
            return [Shape(operator=word)]
        if word in self._tables.operators and (name or word in _CONSTANTS):
            return [Shape(self._tables.operators[word].root)]
        if (fragment := self._fragments.get(word)) and not fragment.operands:  # such as an ImmLeaf
            return self._expanded(word, fragment, ())
        # A register class or a type says nothing of which value it is.
        is_a_name = word.islower() and word.isalnum() and not _TYPE.fullmatch(word) and word != "node"
        return [Shape(name="" if self._depth else name or word * is_a_name)]

    def _operation(self, word: str, operands: Sequence[Sequence[Shape]]) -> list[Shape]:
        if root := self._root(word):
            return [Shape(root, operands=each) for each in _combinations(operands)]
        if fragment := self._fragments.get(word):
            return self._expanded(word, fragment, operands)
        if word in self._tables.tests:
            return [Shape(operator=word, operands=each) for each in _combinations(operands)]
        if roots := self._equivalent_roots(word):
            return [Shape(root, operands=each) for root in roots for each in _combinations(operands)]
        if self._depth or word.startswith(("int_", "llvm.")):  # which no pattern names
            return [Shape(word)]
        similar = nearest(word, [*self._tables.operators, *self._fragments])
        hint = f"; the nearest names are {', '.join(similar)}" if similar else ""
        raise BadInputError(f"{self._tables.unit} has no node, intrinsic or fragment {word[:80]!r}{hint}")

    def _expanded(self, name: str, fragment: Fragment, operands: Sequence[Sequence[Shape]]) -> list[Shape]:
        bound = {formal: [Shape()] for formal in fragment.operands} | dict(
            zip(fragment.operands, operands, strict=False)
        )
        if self._depth > _DEEPEST:
            raise BadInputError(f"the fragment {name} is nested too deeply to be searched for")
        self._depth += 1
        found = [shape for text in fragment.alternatives for shape in self.shapes(_parse(text), bound)]
        self._depth -= 1
        own = (name,) if fragment.has_condition else ()
        return _few([replace(shape, conditions=(*shape.conditions, *own)) for shape in found])

    def _root(self, word: str) -> str | None:
        """`load` is any load, and not only what the fragment of that name takes."""
        operator = self._tables.operators.get(word)
        if operator or (word in self._fragments and word not in ("load", "store")):
            return operator.root if operator else None
        return self._snapshot.cached(_roots_by_spelling, self._tables.unit).get(word.lower().lstrip("@"))

    def _equivalent_roots(self, word: str) -> list[str]:
        """Of a generic opcode, which also serves for IR's names, such as `lshr`."""
        opcode = self._snapshot.facts.get(NodeFact, self._tables.unit, f"G_{word.upper().removeprefix('G_')}")
        known = filter(None, map(self._tables.operators.get, opcode.equivalents if opcode else ()))
        return list(dict.fromkeys(operator.root for operator in known)) or ([opcode.name] if opcode else [])

    @cached_property
    def _fragments(self) -> Mapping[str, Fragment]:
        return self._snapshot.cached(_read_fragments, self._tables.unit)


def _combinations(operands: Sequence[Sequence[Shape]]) -> list[tuple[Shape, ...]]:
    return _few(list(islice(product(*operands), _MOST_ALTERNATIVES + 1)))


def _few(alternatives: list[T]) -> list[T]:
    if len(alternatives) > _MOST_ALTERNATIVES:
        raise BadInputError(
            f"its fragments stand for over {_MOST_ALTERNATIVES} shapes; name plain nodes instead"
        )
    return alternatives


def _roots_by_spelling(snapshot: Snapshot, unit: str) -> dict[str, str]:
    """In lower case: a record, an enumerator with or without its scope, or an intrinsic's name in IR."""
    tables = pattern_tables(snapshot, unit)
    operators = (
        sorted(tables.operators.items(), key=lambda item: item[1].root.startswith("ISD::")) if tables else []
    )
    return {
        spelling.lower(): operator.root
        for name, operator in operators
        for spelling in (operator.root.rpartition("::")[2], operator.root, operator.intrinsic or name)
    }


def _read_fragments(snapshot: Snapshot, unit: str) -> dict[str, Fragment]:
    found = snapshot.facts.get(Fragments, unit, "")
    return found.by_name if found else {}
