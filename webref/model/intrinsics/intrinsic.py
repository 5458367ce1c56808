"""What is known of an LLVM intrinsic and of a Clang builtin, and the links between them and instructions."""

import re
from collections.abc import Container
from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.markup import sanitise
from webref.model.places import Place

# From a builtin to an intrinsic that Clang emits for it. The note is a key of HOW_LINKED.
EMITS = "builtin emits"
# From an intrinsic to an instruction's record, with such a note. A table's link stands for a whole opcode.
SELECTS = "intrinsic selects"
# From a pattern's record to an instruction that it produces; an instruction can hold its own pattern.
PRODUCES = "pattern produces"
# From a feature, named as in -mattr, to a builtin whose requirement names it.
GATES = "feature gates builtin"

BY_RECORD, BY_PATTERN, BY_FOLD, BY_TABLE, BY_CPP = "record", "pattern", "fold", "table", "C++"
BY_COMPILING = "compiled call"
HOW_LINKED = {
    BY_COMPILING: "in the IR of a compiled call",
    BY_RECORD: "named by its record",
    BY_PATTERN: "by a pattern",
    BY_FOLD: "with other operations, by a pattern",
    BY_TABLE: "by a table",
    BY_CPP: "read from C++",
}

GENERIC = "generic"  # stands for the target of an intrinsic or a builtin that has none

FEATURE_NAME = re.compile(r"[^,|()\s]+")
_TYPE_SUFFIX = re.compile(
    r"(?:(?:nx)?v\d+|a\d+|p\d+)\w*|(?:i|f|bf|ppcf)\d+|(?:sl?|f)_\w+|t\w+_\w+t|x86(?:mmx|amx)"
    r"|iXLen|e\d+mf?\d"  # as RISC-V's tests write them
)


def without_suffix(called: str, names: Container[str]) -> str | None:
    """The intrinsic that a name stands for once the types at its end are dropped."""
    while called not in names:
        called, _, last = called.rpartition(".")
        if not _TYPE_SUFFIX.fullmatch(last):
            return None
    return called


def feature_names(requirement: str) -> tuple[str, ...]:
    """Those in one of Clang's requirements, such as `zbb|zbkb,64bit`."""
    return tuple(dict.fromkeys(FEATURE_NAME.findall(requirement)))


class Quote(Struct, frozen=True, gc=False):
    """Text from the tree, and where it starts."""

    text: str
    place: Place


class Passage(Struct, frozen=True, gc=False):
    """A piece of LLVM's manuals. `html` is safe to put in a page as it is."""

    text: str
    html: str
    place: Place
    more_html: str = ""  # what the manual says after its overview

    def __post_init__(self) -> None:
        sanitise(self, "html", "more_html")

    @property
    def target(self) -> str:
        """The one whose manual it is from; empty for the language reference."""
        stem = self.place.path.rpartition("/")[2].partition(".")[0]
        return stem.removesuffix("Usage") if stem.endswith("Usage") else ""


class Attribute(Struct, frozen=True, gc=False):
    """An `IntrinsicProperty`, and what it means."""

    name: str
    meaning: str
    is_default: bool = False  # not listed by the record; DefaultAttrsIntrinsic adds it

    @property
    def is_usual(self) -> bool:
        """Nearly every intrinsic has it."""
        return self.is_default or self.name in ("nocallback", "nofree", "nosync", "willreturn")


class Argument(Struct, gc=False):
    """An argument or a result. Overloaded types are called T0, T1 and so on."""

    type: str
    name: str = ""
    note: Quote | None = None
    attributes: tuple[Attribute, ...] = ()


class TypeParameter(Struct, frozen=True, gc=False):
    name: str
    accepts: str  # in words
    instance: str  # the type that the declaration has for it


class IntrinsicDefinition(Fact, kw_only=True):
    """What an intrinsic's page shows just as it is stored."""

    record: str
    place: Place
    target: str  # its TargetPrefix, or GENERIC
    results: tuple[Argument, ...]
    arguments: tuple[Argument, ...]
    signature_place: Place
    type_parameters: tuple[TypeParameter, ...] = ()
    memory: str  # in words
    attributes: tuple[Attribute, ...] = ()
    attributes_place: Place
    passages: tuple[Passage, ...] = ()
    comments: tuple[Quote, ...] = ()  # above its definition, and above the class that it is made from


class Intrinsic(IntrinsicDefinition, kw_only=True, omit_defaults=True):
    kind: ClassVar[str] = "intrinsic"
    family: str  # the start that it shares with its nearest relatives' names
    declaration: str  # empty where a type is of a kind that webref does not know
    example: str
    named_builtin: Quote | None = None  # by ClangBuiltin; some such names are not builtins at all

    @property
    def enumerator(self) -> str:
        return "Intrinsic::" + self.record.removeprefix("int_")

    @property
    def description(self) -> str | None:
        """What a target's manual says of a generic intrinsic is no description of it."""
        own = (each for each in self.passages if self.target != GENERIC or not each.target)
        return next((each.text for each in own), None)

    def signature(self, name: str) -> str:
        results = ", ".join(result.type for result in self.results) or "void"
        arguments = ", ".join(f"{argument.type} {argument.name}".strip() for argument in self.arguments)
        return f"{f'{{ {results} }}' if len(self.results) > 1 else results} {name}({arguments})"


class TestCalls(Fact, kw_only=True):
    """The calls of an intrinsic in llvm/test/CodeGen."""

    kind: ClassVar[str] = "intrinsic calls"
    calls: tuple[Quote, ...]  # a few, of different instances
    tests: tuple[Place, ...]  # the first call in each of the likeliest files
    test_count: int


class CodeRange(Struct, frozen=True, order=True, gc=False):
    """Lines of C++, and the function that they are in."""

    path: str
    line: int
    last_line: int
    function: str

    def holds(self, place: Place) -> bool:
        return place.path == self.path and self.line <= place.line <= self.last_line


class Choice(Struct, frozen=True, gc=False):
    """Instruction records of one opcode that an intrinsic can become."""

    mnemonic: str | None  # None for a pseudo that is expanded later
    spellings: tuple[str, ...]  # the other mnemonics that the records are emitted with
    records: tuple[str, ...]
    how: str  # a key of HOW_LINKED
    place: Place


class IntrinsicSelection(Fact, kw_only=True):
    """What one target, the fact's unit, does with an intrinsic."""

    kind: ClassVar[str] = "intrinsic selection"
    choices: tuple[Choice, ...]
    lowering: tuple[CodeRange, ...]  # its cases in the code that lowers or selects it
    mentions: tuple[CodeRange, ...]  # every line that names it


class Builtin(Fact, kw_only=True):
    kind: ClassVar[str] = "builtin"
    place: Place
    signature: str  # in C; empty where the list does not give one that webref can read
    prototype: str  # as the list writes it
    constant_arguments: tuple[int, ...] = ()  # counted from 0
    attributes: tuple[str, ...] = ()  # in words
    features: str = ""  # as Clang writes them: a comma is "and", a bar is "or"
    header: str = ""
    codegen: tuple[CodeRange, ...] = ()  # its cases in Clang's code generator
    argument_names: tuple[str, ...] = ()  # from LLVM 23, where its record has them
    named_signature: str = ""  # with those names
    documentation: Passage | None = None  # from LLVM 23
