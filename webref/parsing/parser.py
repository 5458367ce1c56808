"""TableGen text to a parse tree, by llvm/docs/TableGen/ProgRef.rst, for LLVM 13 to 23.

Parsing never raises. After an error it skips to the next statement, and keeps all that it could read.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from webref.parsing import syntax
from webref.parsing.lexer import COMMENT, DIRECTIVE, END, NAME, PUNCTUATION, STRING, Token, tokenize
from webref.parsing.preprocessor import Preprocessed, preprocess
from webref.parsing.syntax import Block, ClassRef, Declaration, ParsedFile, Problem, Statement, Value
from webref.parsing.value_parser import NAME_ENDS, NAME_KINDS, ParseError, ValueParser, string_value

MAX_PROBLEMS = 100  # that are kept for one file

_UNMARKED = PUNCTUATION | {NAME, END}
# These cannot stand in a record's body, so one of them there means that a `}` is missing.
_OUTSIDE_BODIES = frozenset({"class", "def", "defm", "defset", "foreach", "if", "multiclass", END})
_STATEMENT_STARTS = _OUTSIDE_BODIES | {"assert", "defvar", "include", "let"}


def parse(text: str) -> ParsedFile:
    """Parses a file on its own, with no macro defined. unit_syntax.py parses a whole unit."""
    return parse_selection(text, preprocess(text, set()))


# Large enough to keep the files that all targets share from one unit to the next.
@lru_cache(maxsize=160)
def parse_selection(text: str, selection: Preprocessed) -> ParsedFile:
    tokens = tokenize(text)
    line_starts = array("q", [0, *(newline.end() for newline in re.finditer("\n", text))])
    parser = _Parser(list(_active(tokens, selection.inactive)), line_starts.tolist())
    statements = parser.file()
    problems = []
    for offset, message in sorted([*selection.faults, *parser.faults.items()])[:MAX_PROBLEMS]:
        line = bisect_right(line_starts, offset)
        problems.append(Problem(line, offset - line_starts[line - 1] + 1, message))
    marked = tuple(token for token in tokens if token.kind not in _UNMARKED)
    return ParsedFile(text, statements, tuple(problems), selection.inactive, marked, line_starts)


def _active(tokens: Sequence[Token], inactive: Sequence[tuple[int, int]]) -> Iterator[Token]:
    edges = [edge for span in inactive for edge in span]
    for token in tokens[:-1]:
        if token.kind not in (COMMENT, DIRECTIVE) and not (edges and bisect_right(edges, token.start) % 2):
            yield token
    yield tokens[-1]


class _Parser(ValueParser):
    def __init__(self, tokens: Sequence[Token], line_starts: Sequence[int]) -> None:
        super().__init__(tokens, line_starts)
        self.faults: dict[int, str] = {}
        self._anywhere: dict[str, Callable[[int], Statement]] = {
            "assert": self._assert,
            "defvar": self._defvar,
            "dump": self._dump,
            "include": self._include,
        }
        self._in_bodies = self._anywhere | {"let": self._body_let, "field": self._field}
        self._in_blocks = self._anywhere | {
            "class": self._class,
            "def": self._def,
            "defm": self._defm,
            "defset": self._defset,
            "deftype": self._deftype,
            "foreach": self._foreach,
            "if": self._if,
            "let": self._let_in,
            "multiclass": self._multiclass,
        }

    def file(self) -> Block:
        return self._sequence(self._statement, frozenset({END}))

    def _sequence(self, read: Callable[[], Statement], stops: frozenset[str]) -> Block:
        found = []
        depth = self.depth
        while self.token.kind not in stops:
            at = self.at
            if self.accept(";"):  # tblgen ignores one after a body, with a warning
                continue
            try:
                found.append(read())
            except ParseError as error:
                self._report(error)
                self.depth = depth
                self._skip_statement(at)
        return tuple(found)

    def _report(self, error: ParseError) -> None:
        self.faults.setdefault(error.offset, str(error))

    def _skip_statement(self, first: int) -> None:
        """Moves past the statement that starts at token `first`, closing the braces that it opened."""
        if self.at == first and self.token.kind != "{":
            self.advance()
        braces = sum((token.kind == "{") - (token.kind == "}") for token in self.tokens[first : self.at])
        while (kind := self.token.kind) != END and not (kind == "}" and braces <= 0):
            if kind in _STATEMENT_STARTS and (braces <= 0 or kind in ("class", "multiclass")):
                return
            self.advance()
            braces += (kind == "{") - (kind == "}")
            if kind == ";" and braces <= 0:
                return

    def _close(self, kind: str) -> bool:
        """A missing `;` or `}` is reported, but does not cost the statement."""
        is_present = self.accept(kind)
        if not is_present:
            self._report(self.unexpected(f"'{kind}'"))
        return is_present

    def _span(self, start: int) -> tuple[int, int, int, int]:
        end = self.last_end()
        return start, end, bisect_right(self.line_starts, start), bisect_right(self.line_starts, end - 1)

    def _statement(self) -> Statement:
        read = self._in_blocks.get(self.token.kind)
        if read is None:
            raise self.unexpected("a statement such as 'def' or 'class'")
        self.descend()
        statement = read(self.advance().start)
        self.depth -= 1
        return statement

    def _block(self) -> Block:
        if not self.accept("{"):
            return (self._statement(),)
        statements = self._sequence(self._statement, frozenset({"}", END}))
        self._close("}")
        return statements

    def _body(self) -> Block:
        if not self.accept("{"):
            self._close(";")
            return ()
        items = self._sequence(self._body_item, _OUTSIDE_BODIES | {"}"})
        self._close("}")
        return items

    def _body_item(self) -> Statement:
        read = self._in_bodies.get(self.token.kind)
        return read(self.advance().start) if read else self._field(self.token.start)

    def _field(self, start: int) -> Declaration:
        field = self._declaration()
        self._close(";")
        return Declaration(*self._span(start), field.type, field.name, field.value)

    def _declaration(self) -> Declaration:
        start = self.token.start
        self.accept("field")
        declared_type, name = self.type(), self.name()
        value = self.value() if self.accept("=") else None
        return Declaration(*self._span(start), declared_type, name, value)

    def _binding(self, start: int) -> syntax.Let:
        name, mode = self.name(), ""
        if name.text in ("append", "prepend") and self.token.kind in NAME_KINDS:
            name, mode = self.name(), name.text
        bits: tuple[syntax.Range, ...] = ()
        if self.token.kind in ("{", "<"):
            bits = self.items(self.range, "}" if self.advance().kind == "{" else ">")
        self.expect("=")
        value = self.value()
        return syntax.Let(*self._span(start), name, bits, value, mode)

    def _body_let(self, start: int) -> syntax.Let:
        let = self._binding(start)
        self._close(";")
        return syntax.Let(*self._span(start), let.name, let.bits, let.value, let.mode)

    def _let_in(self, start: int) -> syntax.LetIn:
        lets = [self._binding(self.token.start)]
        while self.accept(","):
            lets.append(self._binding(self.token.start))
        self.expect("in")
        body = self._block()
        return syntax.LetIn(*self._span(start), tuple(lets), body)

    def _header(self, has_template_args: bool) -> tuple[tuple[Declaration, ...], tuple[ClassRef, ...]]:
        """Template arguments and parents. An error here costs neither the name nor the body."""
        template_args: tuple[Declaration, ...] = ()
        parents: list[ClassRef] = []
        depth = self.depth
        try:
            if has_template_args and self.accept("<"):
                template_args = self.items(self._declaration, ">")
            while self.accept("," if parents else ":"):
                parents.append(self.class_ref(self.name()))
        except ParseError as error:
            self._report(error)
            self.depth = depth
            while self.token.kind not in _STATEMENT_STARTS and self.token.kind not in ("{", "}", ";"):
                self.advance()
        return template_args, tuple(parents)

    def _class(self, start: int) -> syntax.Class:
        name, header, body = self.name(), self._header(True), self._body()
        return syntax.Class(*self._span(start), name, *header, body)

    def _multiclass(self, start: int) -> syntax.Multiclass:
        name, header = self.name(), self._header(True)
        body = self._block() if self.token.kind == "{" else self._body()
        return syntax.Multiclass(*self._span(start), name, *header, body)

    def _record_name(self) -> Value | None:
        return None if self.token.kind in NAME_ENDS else self.value(is_name=True)

    def _def(self, start: int) -> syntax.Def:
        name, (_, parents), body = self._record_name(), self._header(False), self._body()
        return syntax.Def(*self._span(start), name, parents, body)

    def _defm(self, start: int) -> syntax.Defm:
        name, (_, parents) = self._record_name(), self._header(False)
        semicolon = self.token.start
        is_closed = self._close(";")
        return syntax.Defm(*self._span(start), name, parents, semicolon if is_closed else None)

    def _defset(self, start: int) -> syntax.Defset:
        set_type, name = self.type(), self.name()
        self.expect("=")
        body = self._block()
        return syntax.Defset(*self._span(start), set_type, name, body)

    def _deftype(self, start: int) -> syntax.Deftype:
        name = self.name()
        self.expect("=")
        aliased = self.type()
        self._close(";")
        return syntax.Deftype(*self._span(start), name, aliased)

    def _defvar(self, start: int) -> syntax.Defvar:
        name = self.name()
        self.expect("=")
        value = self.value()
        self._close(";")
        return syntax.Defvar(*self._span(start), name, value)

    def _foreach(self, start: int) -> syntax.Foreach:
        variable = self.name()
        self.expect("=")
        values = self._iterated()
        self.expect("in")
        body = self._block()
        return syntax.Foreach(*self._span(start), variable, values, body)

    def _iterated(self) -> Value:
        start = self.token.start
        is_braced = self.accept("{")
        ranges = self.items(self.range, "}") if is_braced else (self.range(),)
        if not is_braced and ranges[0].last is None:
            return ranges[0].first
        return syntax.RangeList(start, self.last_end(), ranges)

    def _if(self, start: int) -> syntax.If:
        condition = self.value()
        self.expect("then")
        body = self._block()
        otherwise = self._block() if self.accept("else") else ()
        return syntax.If(*self._span(start), condition, body, otherwise)

    def _assert(self, start: int) -> syntax.Assert:
        condition = self.value()
        self.expect(",")
        message = self.value()
        self._close(";")
        return syntax.Assert(*self._span(start), condition, message)

    def _dump(self, start: int) -> syntax.Dump:
        value = self.value()
        self._close(";")
        return syntax.Dump(*self._span(start), value)

    def _include(self, start: int) -> syntax.Include:
        token = self.expect(STRING, "a file's name in quotes")
        file = syntax.Text(token.start, token.end, string_value(token.text))
        return syntax.Include(*self._span(start), file)
