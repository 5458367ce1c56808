"""Selection patterns, as llvm-tblgen expanded them for SelectionDAG's matcher."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from msgspec import Struct, field

from webref.model.facts import Fact
from webref.model.places import Place
from webref.model.processors import Predicate
from webref.model.source.corpus import TreePath

MATCHER_BACK_END = "--gen-dag-isel"

# What stands at one point of a dag. Only an `operation` has operands.
Role = Literal[
    "operation",  # an SDNode such as `add` or `imm`, or an intrinsic; in a result, an instruction
    "value",  # any value of its type. The operator is a register class, an operand's kind, a type, or empty
    "complex",  # a ComplexPattern: C++ decides what it matches
    "literal",  # exactly this number, register, condition code or type
]


class Term(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False, cache_hash=True):
    """A dag, or a part of one. An intrinsic is named by its record, and has no operand for its number."""

    role: Role
    operator: str
    types: tuple[str, ...] = ()  # of its results, without the chain: i32, v8f16, iPTR, or Other
    name: str = ""  # without its `$`
    operands: tuple["Term", ...] = ()
    conditions: tuple[str, ...] = ()  # the fragments whose C++ must accept it, innermost first

    def walk(self) -> Iterator["Term"]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


class Import(Struct, frozen=True, gc=False):
    """Whether GlobalISel has the pattern too."""

    imported: bool
    reason: str | None = None  # why not


class Pattern(Struct, frozen=True, array_like=True, gc=False):
    """One entry of the matcher. A record gives one for each commuted form and each alternative."""

    source: Term
    source_text: str  # as a person would write it
    result_text: str
    instructions: tuple[str, ...]  # records, outermost first, without generic ones such as COPY
    gate: int  # in `PatternTables.gates`
    complexity: int
    place: Place
    record: str  # empty where webref cannot tell which of several records it is
    global_isel: Import | None  # None where the target has no GlobalISel
    family: int  # from 1; the same where only types, addressing, gate or the operands' order differ
    types: tuple[str, ...] = ()  # of the values in its source
    size: int = 0  # the operations in its source
    tests: tuple[str, ...] = ()  # in `PatternTables.tests`: all that its source must pass
    generic_opcodes: tuple[str, ...] = ()  # those that GlobalISel's copy of it starts at


class RootPatterns(Fact, kw_only=True):
    """The patterns that start at one node, in the order in which the selector tries them.

    Its name is the node's enumerator, such as ISD::CTPOP, or an intrinsic's record.
    """

    kind: ClassVar[str] = "root-patterns"
    patterns: tuple[Pattern, ...]


class PatternGate(Struct, frozen=True):
    """Where a pattern applies."""

    predicates: tuple[str, ...]  # in `PatternTables.predicates`; a hardware mode counts as one
    processors: tuple[str, ...]  # those that no predicate rules out, and that have its instructions
    mode: str = ""  # such as wave64, where it applies in only one of a processor's modes
    undecided: tuple[str, ...] = ()  # the predicates whose C++ webref cannot judge in full


class CppTest(Struct, frozen=True):
    """The C++ that a fragment or a ComplexPattern runs on what it matches."""

    label: str  # its name, or for an anonymous one its class
    cpp: str  # a fragment's code as tblgen emits it; a ComplexPattern's function
    place: Place
    needs_unused_result: bool = False  # HasNoUse
    is_complex: bool = False  # a ComplexPattern


class Operator(Struct, frozen=True):
    """An SDNode's or an intrinsic's record, as the patterns use it."""

    root: str  # the name of its `RootPatterns`. Several records can stand for one node
    commutes: bool = False  # its first two operands
    intrinsic: str = ""  # its name in IR, if it is one


class PatternTables(Fact, kw_only=True):
    """What a unit's patterns share. Its name is empty."""

    kind: ClassVar[str] = "pattern-tables"
    gates: tuple[PatternGate, ...]
    # Here `requirement` is what the selector tests, which includes the absence of a feature.
    predicates: dict[str, Predicate]
    tests: dict[str, CppTest]  # by a `Term`'s condition, or by the operator of a complex one
    operators: dict[str, Operator]  # every SDNode, and the intrinsics that some pattern names
    counts: dict[str, int]  # by root
    has_global_isel: bool
    # For each instruction of a result: its mnemonic, then those of the records that it is emitted as.
    opcodes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    root: TreePath = ""  # the file that the matcher is made from
