"""What LLVM's own compilers make of an intrinsic, a builtin or an IR instruction."""

from typing import ClassVar, Literal

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.intrinsics.intrinsic import Passage
from webref.model.places import Place

# From a subject to the mnemonic of an opcode, with the first instance that shows it as the note. Moves,
# waits and the like are not counted beside other instructions.
BECOMES = "compiles to"  # it is all of the code
INCLUDES = "compiles to code with"


def subject(kind: str, name: str) -> str:
    """How compiled code and its links name an entry."""
    return f"{kind}/{name}"


class Line(Struct, frozen=True, gc=False):
    """One instruction, as the compiler prints it."""

    text: str
    mnemonic: str  # the name of its opcode's page, where it has one
    record: str = ""
    bytes: str = ""  # as "0b 95 c5 04"; empty where the linker has to fill some in
    label: str = ""  # that stands before it


class Compilation(Struct, frozen=True, kw_only=True):
    """Given `arguments`, and `source` as its input, the tool prints these instructions, or this error."""

    unit: str
    cpu: str
    tool: Literal["llc", "clang"]
    arguments: tuple[str, ...]
    source: str
    instructions: tuple[Line, ...] = ()  # without the function's entry and return
    error: str | None = None
    instance: str = ""  # which of the subject's forms this is, such as its types
    mode: str = ""  # where it is not the processor's default
    features: tuple[str, ...] = ()  # those added to the processor's own
    loops: bool = False
    calls: bool = False
    operations: tuple[str, ...] = ()  # its mnemonics, without moves and waits unless it has nothing else

    @property
    def instance_on_processor(self) -> str:
        return f"{self.instance}, as on {self.cpu}" if self.instance else ""


class Lack(Struct, frozen=True):
    """Processors that do not have a subject, by the records."""

    processors: tuple[str, ...]
    needs: str  # what they fall short of, such as "mai-insts"; empty where no feature says it


class Support(Fact, kw_only=True):
    """Who has a subject: the part of `Compiled` that is quick to read. Other processors are unknown."""

    kind: ClassVar[str] = "compiled"
    processors: tuple[str, ...]  # all that are known to have it, whether or not they were compiled for
    lacks: tuple[Lack, ...] = ()
    compiles: bool = False  # somewhere, if only with added features


class Compiled(Support, kw_only=True):
    """A subject's code on one unit. The name is made by `subject`."""

    compilations: tuple[Compilation, ...]


class CompilerUse(Fact, kw_only=True):
    """That a tool, the fact's name, compiled for a unit."""

    kind: ClassVar[str] = "compiler"
    version: str
    is_from_build: bool  # of --build-dir
    processors: tuple[str, ...]


class Unfinished(Fact, kw_only=True):
    """That a compiler left some of a unit's code without an answer, so indexing again has work to do."""

    kind: ClassVar[str] = "unfinished"


class IrInstruction(Fact, kw_only=True):
    """An instruction of LLVM IR, such as `atomicrmw`."""

    kind: ClassVar[str] = "ir"
    group: str  # such as "binary", "memory" or "terminator"
    syntax: str
    passage: Passage | None  # None where the tree has no LangRef


class TypedPattern(Struct, frozen=True, array_like=True):
    types: tuple[str, ...]  # the value types that it names, in order
    instructions: tuple[str, ...]


class PatternTypes(Fact, kw_only=True):
    """The patterns that select an intrinsic. They tell which of its types a processor has."""

    kind: ClassVar[str] = "pattern types"
    patterns: tuple[TypedPattern, ...]


class Node(Struct, frozen=True):
    """What stands for a generic intrinsic in SelectionDAG or in GlobalISel."""

    record: str
    enumerator: str
    place: Place  # of the line that says so


class GenericNodes(Fact, kw_only=True):
    """How a generic intrinsic, the fact's name, reaches the patterns of a unit."""

    kind: ClassVar[str] = "generic nodes"
    dag_nodes: tuple[Node, ...]
    generic_opcodes: tuple[Node, ...]
    patterns: tuple[str, ...]  # the records that match one of the nodes alone
