"""An OpenCL C builtin: its statements in OpenCLBuiltins.td, its overloads, and opencl-c.h's comments."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.intrinsics.compiled import Compilation
from webref.model.places import Place, Step

LANGUAGE_VERSIONS = ("1.0", "1.1", "1.2", "2.0", "3.0")
# From a builtin to an opcode's mnemonic, with the first overload that shows it as the note.
IS_ALL_OF = "OpenCL compiles to"
IS_PART_OF = "OpenCL compiles to code with"


class Overload(Struct, frozen=True, gc=False):
    """Types are spelled as clang-tblgen prints them."""

    returns: str
    parameters: tuple[str, ...]
    extensions: tuple[str, ...]  # the function's, then those of its types; all are needed
    attributes: tuple[str, ...]  # const, pure, convergent
    since: str  # the first version of OpenCL C that has it
    until: str | None  # the first that no longer does
    path: str
    line: int

    def prototype(self, name: str) -> str:
        return prototype(self.returns, name, self.parameters)

    @property
    def versions(self) -> list[str]:
        return [v for v in LANGUAGE_VERSIONS if self.since <= v and (self.until is None or v < self.until)]


class GenericType(Struct, frozen=True):
    """Stands for each of its element types at each of its widths."""

    name: str
    elements: tuple[str, ...]
    widths: tuple[int, ...]
    place: Place


class Section(Struct, frozen=True):
    title: str
    heading: str  # in full, with the specification's paragraph numbers
    place: Place


class Comment(Struct, frozen=True):
    text: str
    place: Place
    last_line: int
    declaration: str  # the builtin's first one below the comment


class OpenclBuiltin(Fact, kw_only=True):
    kind: ClassVar[str] = "opencl"
    statements: list[Step]
    generic_types: list[GenericType]
    overloads: list[Overload]
    sections: list[Section]
    comments: list[Comment]

    @property
    def description(self) -> str | None:
        return "\n\n".join(comment.text for comment in self.comments) or None


class OpenclCode(Fact, kw_only=True):
    """What a builtin, the fact's name, compiles to on a GPU's unit. Each instance is an overload."""

    kind: ClassVar[str] = "opencl code"
    compilations: tuple[Compilation, ...]


class LibraryUse(Fact, kw_only=True):
    """That a library, the fact's name, gave the builtins their code on a unit."""

    kind: ClassVar[str] = "opencl library"
    version: str
    processors: tuple[str, ...]  # that have the long builtins too; the first has every common overload


def prototype(returns: str, name: str, parameters: tuple[str, ...]) -> str:
    return f"{returns} {name}({', '.join(parameters)})"
