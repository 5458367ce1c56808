"""What the comments of Intrinsics*.td say about an intrinsic and each of its arguments.

The list of parameter types often stands in a class, and reaches `Intrinsic` through template arguments and
`!listconcat`. It is followed there in the parse tree, and lined up with the types that the record has.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from webref.catalog.context import Context
from webref.catalog.intrinsics.remarks import numbered_notes, place_of, preface, quote_above, remark_on
from webref.model.intrinsics.intrinsic import Quote
from webref.model.places import Place
from webref.model.records.record import Record
from webref.parsing import syntax
from webref.parsing.unit_syntax import Inclusion, parse_unit

_MOST_PIECES = 12
_STATED_FIELDS = ((1, "ParamTypes"), (2, "IntrProperties"))  # by their place among Intrinsic's arguments
_SYNOPSIS = re.compile(r"(?:\.[if]\d+)?(?:((?:\s+<\w+>)+|(?: [a-z]\w*)+$)|\(([^()]+)\))")
_LEADING_NAME = re.compile(r"%?([A-Za-z_]\w*(?:[ -][A-Za-z]\w*){0,2})(?:\.?$|\.?\n|[(:/,]|\. | [-(=])")
_PROSE = re.compile(r"\b(?:an|the|to|of|for|in|on|or|and|if|is|by|with|be|not|todo|fixme)\b", re.IGNORECASE)
_CAST = re.compile(r"(?:inttoptr|ptrtoint|bitcast|[sz]ext|trunc)\((\w+)\)", re.IGNORECASE)


@dataclass(frozen=True)
class _Bound:
    """A value, with the file and the template arguments that it is read in."""

    value: syntax.Value
    source: Inclusion
    arguments: dict[str, "_Bound"]
    is_default: bool = False

    def part(self, value: syntax.Value) -> "_Bound":
        bound = self.arguments.get(value.text) if isinstance(value, syntax.Name) else None
        return bound or _Bound(value, self.source, self.arguments)


@dataclass(frozen=True)
class _Item:
    type: str | None  # None where it is not a record's name
    note: Quote | None


# The lists that a piece of a concatenation can be; or an item, where it can be any number of such.
_Piece = list[list[_Item]] | _Item
_Notes = tuple[Quote | None, ...]


@dataclass(frozen=True)
class Commentary:
    above: tuple[Quote, ...]
    notes: _Notes  # one for each argument
    signature_place: Place
    attributes_place: Place


class Comments:
    def __init__(self, context: Context) -> None:
        self._types = {record.name for record in context.records.of_class("LLVMType")}
        self._root = context.unit.root
        self._classes: dict[str, tuple[Inclusion, syntax.Class]] = {}
        self._statements: dict[Place, tuple[Inclusion, syntax.Def | syntax.Defm]] = {}
        for source, statement, _ in parse_unit(self._root, context.unit.include_folders, context.tree).walk():
            if isinstance(statement, syntax.Class):
                self._classes[statement.name.text] = source, statement
            elif isinstance(statement, syntax.Def | syntax.Defm):
                self._statements.setdefault(Place(source.path, statement.line), (source, statement))
        self._class_comment = cache(self._read_class_comment)
        self._known: dict[tuple[object, ...], Commentary] = {}

    def of(self, record: Record) -> Commentary:
        types = record.refs("ParamTypes")
        key = (record.origin[0], record.origin[-1], *types)
        if key not in self._known:
            self._known[key] = self._read(record, types)
        return self._known[key]

    def _read(self, record: Record, types: list[str]) -> Commentary:
        first = Place(record.origin[0].path, record.origin[0].line)
        source, statement = self._statements.get(record.place, (None, None))
        given = (self._base_arguments(statement.parents, source, {}) if source and statement else None) or []
        places = [self._stated_at(record, field, given[at : at + 1]) for at, field in _STATED_FIELDS]
        has_notes = len(given) > 1 and not _is_bare_list(given[1])
        notes = self._notes(given[1], types) if has_notes else (None,) * len(types)
        prefaces = [quote for each in given[:2] if (quote := preface(each.source, each.value))]
        explained, others = _with_prefaces(notes, prefaces)
        return Commentary((*self._above(first, record), *others), explained, places[0], places[1])

    def _stated_at(self, record: Record, name: str, given: list[_Bound]) -> Place:
        """A `let`; else the list that is passed to `Intrinsic`; else, for a default, the definition."""
        field, (home, base) = record.field(name), self._classes["Intrinsic"]
        if field and not (field.path == home.path and base.line <= field.line <= base.last_line):
            return field.place
        is_passed = given and not given[0].is_default
        return place_of(given[0].source, given[0].value.start) if is_passed else record.place

    def _above(self, first: Place, record: Record) -> Iterator[Quote]:
        own = self._statements.get(first)
        quotes = (own and quote_above(*own), *map(self._class_comment, record.parents))
        return (quote for quote in quotes if quote)

    def _read_class_comment(self, name: str) -> Quote | None:
        """The root file's classes, such as `Intrinsic`, say nothing of any one intrinsic."""
        found = self._classes.get(name)
        return quote_above(*found) if found and found[0].path != self._root else None

    def _base_arguments(
        self, parents: Sequence[syntax.ClassRef], source: Inclusion, arguments: dict[str, _Bound]
    ) -> list[_Bound] | None:
        """What reaches the class `Intrinsic`: result types, parameter types, properties."""
        for parent in parents:
            if parent.name.text not in self._classes:
                continue
            home, statement = self._classes[parent.name.text]
            scope = _Bound(parent, source, arguments)
            bound: dict[str, _Bound] = {}
            named = {given.name.text: given for given in parent.arguments if given.name}
            unnamed = iter(given for given in parent.arguments if not given.name)
            for declared in statement.template_args:
                if given := named.get(declared.name.text) or next(unnamed, None):
                    bound[declared.name.text] = scope.part(given.value)
                elif declared.value:
                    bound[declared.name.text] = _Bound(declared.value, home, dict(bound), is_default=True)
            if parent.name.text == "Intrinsic":
                return list(bound.values())
            if found := self._base_arguments(statement.parents, home, bound):
                return found
        return None

    def _notes(self, parameters: _Bound, types: list[str]) -> _Notes:
        """An argument has a note only where every way to line the lists up gives it the same one."""
        pieces = self._pieces(parameters)
        has_notes = any(item.note for piece in pieces for items in _lists(piece, 1) for item in items)
        ways = list(_alignments(pieces, types)) if has_notes and len(pieces) <= _MOST_PIECES else []
        columns = [set(column) for column in zip(*ways, strict=True)] or [{None} for _ in types]
        return tuple(column.pop() if len(column) == 1 else None for column in columns)

    def _pieces(self, bound: _Bound, note: Quote | None = None) -> list[_Piece]:
        value = bound.value
        if isinstance(value, syntax.ListValue):
            return [[[self._item(bound, value, at) for at in range(len(value.items))]]]
        if isinstance(value, syntax.Operation) and value.operator == "!listconcat":
            notes = (remark_on(bound.source, value.operands, at) for at in range(len(value.operands)))
            parts = map(self._pieces, map(bound.part, value.operands), notes)
            return [piece for pieces in parts for piece in pieces]
        if isinstance(value, syntax.Operation) and value.operator == "!if":
            ways = [self._pieces(bound.part(operand)) for operand in value.operands[1:]]
            if all(len(way) == 1 and isinstance(way[0], list) for way in ways):
                return [[items for way in ways for items in _lists(way[0], 0)]]
        return [_Item(None, note)]

    def _item(self, bound: _Bound, items: syntax.ListValue, at: int) -> _Item:
        value = bound.part(items.items[at]).value
        name = value.text if isinstance(value, syntax.Name) and value.text in self._types else None
        return _Item(name, remark_on(bound.source, items.items, at))


def argument_name(note: Quote | None) -> str:
    """`rsrc` for "rsrc(SGPR)", `M0` for "IntToPtr(M0)", `wave_done` for "wave done, set to 1", and nothing
    for a note that starts as prose."""
    match = (_CAST.match(note.text) or _LEADING_NAME.match(note.text)) if note else None
    return re.sub("[ -]", "_", match[1]) if match and not _PROSE.search(match[1]) else ""


def names_in_synopsis(name: str, comments: Sequence[Quote], count: int) -> list[str]:
    """From a comment such as `llvm.x <index> <src>`, `llvm.x src offset` or `llvm.x(i32 value, i32 id)`."""
    rests = (rest for comment in comments for rest in comment.text.split(name)[1:])
    for match in filter(None, map(_SYNOPSIS.match, rests)):
        names = re.findall(r"\w+", match[1]) if match[1] else re.findall(r"[ %](\w+)\s*(?:,|$)", match[2])
        if len(names) == count and not any(map(_PROSE.fullmatch, names)):
            return names
    return []


def _with_prefaces(notes: _Notes, prefaces: list[Quote]) -> tuple[_Notes, list[Quote]]:
    """A comment above the lists can number the arguments, or start with one's name. The others are left."""
    explained, others = list(notes), []
    names = list(map(argument_name, notes))
    for quote in prefaces:
        numbered = [(at, note) for at, note in numbered_notes(quote) if 0 <= at < len(notes)]
        for at, note in numbered:
            explained[at] = explained[at] or note
        name = argument_name(quote)
        if not numbered and name and name in names and (own := notes[names.index(name)]):
            explained[names.index(name)] = Quote(f"{quote.text}\n{own.text}", quote.place)
        elif not numbered:
            others.append(quote)
    return tuple(explained), others


def _lists(piece: _Piece, longest: int) -> list[list[_Item]]:
    return piece if isinstance(piece, list) else [[piece] * length for length in range(longest + 1)]


def _alignments(pieces: list[_Piece], types: list[str]) -> Iterator[_Notes]:
    if not pieces:
        yield from () if types else [()]
        return
    for items in _lists(pieces[0], len(types)):
        if len(items) <= len(types) and all(item.type in (None, types[at]) for at, item in enumerate(items)):
            for rest in _alignments(pieces[1:], types[len(items) :]):
                yield (*(item.note for item in items), *rest)


def _is_bare_list(bound: _Bound) -> bool:
    """Most lists have no comment, which this tells cheaply."""
    value, text = bound.value, bound.source.file.text
    return (
        isinstance(value, syntax.ListValue)
        and "/" not in text[text.rfind("\n", 0, value.start) + 1 : text.find("\n", value.end)]
    )
