"""Edits that provably change no record: undoing one of them alone leaves llvm-tblgen's records as they are.

That no change leads to an edit is no proof. An added override can keep a value that a changed default would
else have changed, and a renamed class needs its renamed uses.
"""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

from webref.model.source.corpus import Tree
from webref.parsing import syntax
from webref.parsing.lexer import NAME, scan
from webref.parsing.parser import parse
from webref.text.lines import decode_text
from webref.tracing.patch import Edit, Patch, words

_REACHES_FURTHER = re.compile(r"/\*|\*/|\[\{|\}\]|^\s*#[a-z]", re.MULTILINE)


class Idleness:
    """`paths` are the files that either side evaluates. `are_alike` says that both have the same records."""

    def __init__(self, old: Tree, new: Tree, paths: Collection[str], are_alike: bool) -> None:
        self.patch = Patch(old, new)
        self._trees = {True: old, False: new}
        self._paths = paths
        self._are_alike = are_alike

    def is_idle(self, path: str, edit: Edit) -> bool:
        return (
            self.patch.file(path).is_cosmetic(edit)
            or (path, edit) == self._only_edit
            or all(self._is_in_unused_class(path, edit, is_old) for is_old in (True, False))
        )

    @cached_property
    def _only_edit(self) -> tuple[str, Edit] | None:
        return self.patch.only_edit(self._paths) if self._are_alike else None

    def _is_in_unused_class(self, path: str, edit: Edit, is_old: bool) -> bool:
        """One side's lines, in a class or a multiclass that the new text names nowhere else."""
        file, lines = self.patch.file(path), edit.lines(is_old)
        text = file.text(lines, is_old)
        if _REACHES_FURTHER.search(text):
            return False
        unused = [
            statement
            for statement, _ in syntax.walk(parse(self._text(path, is_old)).statements)
            if isinstance(statement, syntax.Class | syntax.Multiclass)
            and statement.line < lines.stop
            and lines.start <= statement.last_line
            and self._is_unused(path, statement, lines)
            and self._stands_alone(path, statement, is_old)
        ]
        outside = (at for at in lines if not any(each.line <= at <= each.last_line for each in unused))
        if any(file.has_words(at, is_old) or words(file.text(range(at, at + 1), is_old)) for at in outside):
            return False
        # Text that is put back must still find what it names.
        own = {each.name.text for each in unused}
        return all(self._mentions[each.text] or each.text in own for each in scan(text) if each.kind == NAME)

    def _is_unused(self, path: str, statement: syntax.Class | syntax.Multiclass, lines: range) -> bool:
        """The new text names it only to define it, or the edit deletes all of it."""
        name = statement.name.text
        if not self._mentions[name]:
            return statement.line in lines and statement.last_line in lines
        return self._mentions[name] == 1 and bool(re.search(rf"class\s+{name}\b", self._text(path, False)))

    def _stands_alone(self, path: str, statement: syntax.Statement, is_old: bool) -> bool:
        """Whether no other statement shares its lines."""
        lines = self.patch.file(path).text(range(statement.line, statement.last_line + 1), is_old)
        return words(lines) == words(self._text(path, is_old)[statement.start : statement.end])

    def _text(self, path: str, is_old: bool) -> str:
        return decode_text(self._trees[is_old].read(path) or b"")

    @cached_property
    def _mentions(self) -> Counter[str]:
        return Counter(word for path in self._paths for word in re.findall(r"\w+", self._text(path, False)))
