"""What a reader of TableGen or C++ finds in one file. Lines and columns count from 1, in characters."""

from typing import Literal, TypeAlias

from msgspec import Struct

Style: TypeAlias = Literal["comment", "string", "number", "keyword", "type", "operator", "directive", "label"]

# `assignment` is a `let`, `base` a parent of a class or a multiclass, `instantiation` one of a def or a defm.
Role: TypeAlias = Literal["definition", "declaration", "reference", "assignment", "base", "instantiation"]

# `record` is a record's whole name. `def` and `defm` are statements that spell a part of one, or none.
TablegenKind: TypeAlias = Literal[
    "class", "multiclass", "record", "def", "defm", "field", "argument", "variable", "defset", "type"
]
CppKind: TypeAlias = Literal[
    "namespace", "class", "enum", "enumerator", "function", "method", "field", "variable", "type", "macro"
]
SymbolKind: TypeAlias = TablegenKind | CppKind | Literal["parameter", "local"]

RECORD_PREFIX = "record:"
UNKNOWN_PREFIX = "unknown:"


def place_key(path: str, line: int, column: int) -> str:
    """The key of a TableGen symbol other than a record: the same in every unit that includes its file."""
    return f"{path}:{line}:{column}"


def record_key(unit: str, name: str) -> str:
    """The key of a record, as `unit` sees it. It needs a Symbol only where a `def` spells its name."""
    return f"{RECORD_PREFIX}{unit}:{name}"


def unknown_key(spelling: str) -> str:
    """The key of a C++ name, qualified as far as is known, that no file declares. It may be a record."""
    return UNKNOWN_PREFIX + spelling


class Highlight(Struct, frozen=True, gc=False, array_like=True):
    """A token to colour. Its length may run over line ends. An occurrence inside it is drawn as a link."""

    line: int
    column: int
    length: int
    style: Style


class Occurrence(Struct, frozen=True, gc=False, array_like=True):
    """One name in the text. For a nameless def or defm, it is the keyword."""

    line: int
    column: int
    length: int
    role: Role
    keys: tuple[str, ...]  # the symbols that it can mean; none where it is not resolved
    scope: str = ""  # the class, multiclass, def or function that it stands in
    by_name: bool = False  # nothing but the spelling says that it means these


class Symbol(Struct, frozen=True, gc=False, array_like=True):
    """Something that the file defines or declares."""

    key: str
    name: str
    kind: SymbolKind
    line: int  # of its name
    column: int
    first_line: int  # of its statement
    last_line: int
    scope: str = ""  # what it is a member of, as shown to people
    bases: tuple[str, ...] = ()  # the keys of its direct parents, or of the methods that it overrides
    is_called_implicitly: bool = False  # a constructor, an operator or an override


class Include(Struct, frozen=True, gc=False, array_like=True):
    """The quoted name of an included file that is in the snapshot."""

    line: int
    column: int
    length: int
    path: str


class Diagnostic(Struct, frozen=True, gc=False, array_like=True):
    line: int
    column: int
    message: str


class FileAnalysis(Struct, gc=False, array_like=True):
    """The lists may be in any order. A file that is included twice may repeat an occurrence."""

    path: str
    highlights: list[Highlight] = []
    occurrences: list[Occurrence] = []
    symbols: list[Symbol] = []
    includes: list[Include] = []
    diagnostics: list[Diagnostic] = []
