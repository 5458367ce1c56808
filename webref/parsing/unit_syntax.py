"""A whole unit's parse trees, joined by their includes as llvm-tblgen would read them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from webref.model.source.corpus import Tree
from webref.parsing import syntax
from webref.parsing.includes import resolve_include
from webref.parsing.lexer import Token
from webref.parsing.parser import parse_selection
from webref.parsing.preprocessor import preprocess
from webref.parsing.syntax import Block, Include, ParsedFile, Statement
from webref.parsing.value_parser import string_value
from webref.text.lines import decode_text

MAX_INCLUDE_DEPTH = 50
MAX_INCLUSIONS = 10_000


@dataclass(frozen=True, eq=False)
class Inclusion:
    """One reading of a file. A guarded file that is included again has no statements the second time."""

    path: str
    file: ParsedFile
    children: dict[int, "Inclusion"]  # by the offset of the `include`'s string

    def included_by(self, statement: Include) -> "Inclusion | None":
        """None where the file was not found."""
        return self.children.get(statement.file.start)

    def inclusions(self) -> Iterator["Inclusion"]:
        """This one and all below it, in include order."""
        yield self
        for child in self.children.values():
            yield from child.inclusions()

    def walk(self, enclosing: Block = ()) -> Iterator[tuple["Inclusion", Statement, Block]]:
        """Every active statement in the order that tblgen reads them, with its file and the statements
        that enclose it, outermost first. Those can stand in an including file."""
        for statement, outer in syntax.walk(self.file.statements, enclosing):
            yield self, statement, outer
            if isinstance(statement, Include) and (child := self.included_by(statement)):
                yield from child.walk(outer)


def parse_unit(root: str, include_folders: Sequence[str], tree: Tree) -> Inclusion:
    return _UnitReader(include_folders, tree).read(root, 0)


class _UnitReader:
    def __init__(self, include_folders: Sequence[str], tree: Tree) -> None:
        self._folders = include_folders
        self._tree = tree
        self._macros: set[str] = set()
        self._count = 0

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and self._tree.read(path) is not None

    def read(self, path: str, depth: int) -> Inclusion:
        self._count += 1
        children = {}

        def include(string: Token) -> None:
            is_allowed = depth < MAX_INCLUDE_DEPTH and self._count < MAX_INCLUSIONS
            if is_allowed and (found := resolve_include(string_value(string.text), self._folders, self)):
                children[string.start] = self.read(found, depth + 1)

        text = decode_text(self._tree.read(path) or b"")
        return Inclusion(path, parse_selection(text, preprocess(text, self._macros, include)), children)
