"""Works out the class of the expression before a `.` or `->`, as far as declarations tell it."""

import re
from typing import TypeAlias

from webref.cpp.declarators import without_arguments
from webref.cpp.program import Entity, Program, View

# A class of the indexed files, or the name of another class. The empty name is some class that a function
# from outside those files gave. None is no knowledge at all.
Receiver: TypeAlias = Entity | str | None

_POINTER_LIKE = re.compile(r"(?:\w+::)*(?:unique_ptr|shared_ptr|optional|Optional)<(.*)>", re.DOTALL)
_DECORATION = re.compile(r"\b(?:const|class|struct)\b|[*&]")
_OF_THE_LIBRARY = re.compile(r"std::(?!conditional|remove_|add_|enable_if|decay)")
_CLASS_NAME = re.compile(r"(?:\w*::)*(\w+)")
_CALL_PIECE = re.compile(r"[(\[{)\]},]|\w<")
_OPENS_CALL = re.compile(r"\s*\(\s*")
_MAX_REACH = 2_000  # characters that one expression is searched for its brackets
_MAX_DEPTH = 8  # of `auto`s that take their type from one another


def argument_count(code: str, name_end: int) -> int | None:
    """None where no call follows, or where a comma may belong to a template."""
    opening = _OPENS_CALL.match(code, name_end)
    if opening is None:
        return None
    depth, count = 0, int(not code.startswith(")", opening.end()))
    for piece in _CALL_PIECE.findall(code, opening.end(), name_end + _MAX_REACH):
        if piece in ")]}" and depth == 0:
            return count
        if len(piece) > 1 and depth == 0:
            return None
        depth += (piece in "([{") - (piece in ")]}")
        count += piece == "," and depth == 0
    return None


class Expressions:
    def __init__(self, program: Program, code: str, view: View) -> None:
        self.meanings: dict[int, list[Entity]] = {}  # of the names read so far, by where each ends
        self.outside: set[int] = set()  # the ends of those that are members of classes from outside
        self._program = program
        self._code = code
        self._view = view
        self._declared: dict[Entity, Receiver] = {}

    def end_before(self, offset: int) -> int:
        while offset and self._code[offset - 1].isspace():
            offset -= 1
        return offset

    def name_end_before(self, end: int) -> int:
        """Steps back over a template's arguments, if they end here."""
        return self._opening(end, "<", ">") if self._code.endswith(">", 0, end) else end

    def class_of(self, end: int, scope: Entity | None, depth: int = 0) -> Receiver:
        """Of the expression that ends there."""
        stated = ""
        if self._code.endswith(")", 0, end):
            arguments_at = self.end_before(self._opening(end, "(", ")"))
            end = self.name_end_before(arguments_at)
            stated = self._code[end + 1 : arguments_at - 1] if 0 < end < arguments_at else ""
        if stated:  # cast<T>(x), getSubtarget<T>()
            found = self._named(stated, scope, self._view)
            return found if isinstance(found, Entity) or self._code.endswith("cast", 0, end) else None
        classes = {self._class_of_entity(entity, scope, depth) for entity in self.meanings.get(end, ())}
        if classes:
            return classes.pop() if len(classes) == 1 else None
        return "" if end in self.outside else None

    def class_pointed_to(self, end: int, scope: Entity | None) -> Receiver:
        """Before `->`. An object such as an SDValue hands the arrow on to what its `operator->` gives."""
        own = self.class_of(end, scope)
        if not isinstance(own, Entity) or not (arrows := self._program.member(own, "operator->", self._view)):
            return own
        if self._code.endswith(")", 0, end):
            end = self.name_end_before(self.end_before(self._opening(end, "(", ")")))
        meant = self.meanings.get(end, [])
        if (meant and all(entity.declaration.is_pointer for entity in meant)) or self._code.endswith(
            "this", 0, end
        ):
            return own
        return self._class_of_entity(arrows[0], scope, 0) if meant else None

    def _class_of_entity(self, entity: Entity, scope: Entity | None, depth: int) -> Receiver:
        declaration = entity.declaration
        if entity.kind == "class":
            return entity
        if declaration.value_end:
            return self.class_of(declaration.value_end, scope, depth + 1) if depth < _MAX_DEPTH else None
        if entity not in self._declared:
            self._declared[entity] = self._named(declaration.type, entity.parent, entity.view)
        return self._declared[entity]

    def _named(self, written: str, scope: Entity | None, view: View) -> Receiver:
        pointer = _POINTER_LIKE.fullmatch(written)
        spelling = without_arguments(_DECORATION.sub("", pointer[1] if pointer else written))
        name = _CLASS_NAME.fullmatch(spelling)
        if name is None or name[1] == "auto" or name[1].lower().endswith("iterator"):
            return None
        found = self._program.find_scope(spelling, scope, view)
        if found and found.is_defined:
            return found
        if name[1] in view.template_parameters or self._is_dependent(spelling, scope, view):
            return None
        return name[1]

    def _is_dependent(self, spelling: str, scope: Entity | None, view: View) -> bool:
        """Whether it is a template's alias such as `reference`, which can stand for any class."""
        if "::" in spelling:
            return (
                not spelling.startswith("std::") and spelling.partition("::")[0] in view.template_parameters
            )
        aliases = self._program.find(spelling, scope, view, only_scopes=True)
        is_alias = bool(aliases) and aliases[0].kind == "type"
        return is_alias and not _OF_THE_LIBRARY.match(aliases[0].declaration.type)

    def _opening(self, end: int, opener: str, closer: str) -> int:
        """Where the bracket is that the one before `end` closes; 0 where it is not found."""
        code, floor = self._code, max(end - _MAX_REACH, 0)
        at = end - 1
        while (at := code.rfind(opener, floor, at)) >= 0:
            if code.count(opener, at, end) == code.count(closer, at, end):
                return at
        return 0
