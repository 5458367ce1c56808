"""What a term matches in a text, line by line, and which words a match must hold."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Protocol, TypeAlias

import re2

from webref.model.errors import BadInputError
from webref.search.syntax import Term
from webref.search.words import IDENTIFIER, Fragment, Text, folded

MAX_REGEX_SIZE = 2_000  # RE2's instructions, about one for each character
MAX_SPANS = 200  # in one line

Span: TypeAlias = tuple[int, int]

_REGEX_TOKEN = re.compile(
    r"(?P<atom>\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|.)"
    r"(?P<repeat>(?:[*+?]|\{[\d,]+\})*)"
)


class Pattern(Protocol):
    fragments: list[Fragment]

    def lines(self, text: Text) -> Iterator[int]:
        """The lines that match, counted from 0."""

    def spans(self, line: str) -> list[Span]: ...


class Literal:
    """Fixed text. With `starts` or `ends`, no word character may touch that side, as for `grep -w`."""

    def __init__(self, text: str, *, any_case: bool, starts: bool = False, ends: bool = False) -> None:
        self._text = folded(text) if any_case else text
        self.any_case, self._starts, self._ends = any_case, starts, ends
        self.is_word = bool(IDENTIFIER.fullmatch(text))
        self.fragments = _fragments(text, starts, ends, any_case=any_case)

    def lines(self, text: Text) -> Iterator[int]:
        searched = text.lower if self.any_case else text.exact
        line = position = 0
        for match in self._to_end_of_line.finditer(searched):
            line += searched.count("\n", position, match.start())
            position = match.end()
            yield line

    def count(self, text: Text) -> int:
        """As many as `lines` gives, several times as quickly."""
        return len(self._to_end_of_line.findall(text.lower if self.any_case else text.exact))

    def spans(self, line: str) -> list[Span]:
        searched = folded(line) if self.any_case else line
        found: list[Span] = []
        position = 0
        while len(found) < MAX_SPANS and (match := self._to_end_of_line.search(searched, position)):
            position = match.start() + len(self._text)
            found.append((match.start(), position))
        return found

    @cached_property
    def _to_end_of_line(self) -> re.Pattern[str]:
        # The text comes first, as a leading assertion makes `re` 13 times slower.
        edges = rf"(?<!\w.{{{len(self._text)}}})" * self._starts + r"(?!\w)" * self._ends
        return re.compile(f"{re.escape(self._text)}{edges}.*")


class Regex:
    """RE2 takes linear time, whatever the expression."""

    def __init__(self, expression: str, fragments: list[Fragment], *, any_case: bool = False) -> None:
        options = re2.Options()
        options.log_errors, options.never_nl, options.never_capture = False, True, True
        options.case_sensitive = not any_case
        try:
            re2.compile(expression, options)  # so that a message quotes only what was typed
            self._regex = re2.compile(f"(?m){expression}".encode(), options)
        except re2.error as error:
            problem = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
            raise BadInputError(
                f"/{expression[:80]}/ is not a regular expression in RE2's syntax ({str(problem)[:120]}); "
                "mend it, or put it in double quotes to find it as text"
            ) from error
        if self._regex.programsize > MAX_REGEX_SIZE:
            raise BadInputError(f"/{expression[:80]}/ is too large; shorten it, or lower its repeat counts")
        self.fragments = fragments

    def lines(self, text: Text) -> Iterator[int]:
        data = text.encoded
        end = len(data) - data.endswith(b"\n")
        line = position = 0
        while position <= end and (match := self._regex.search(data, position, end)):
            start = match.start()
            line += data.count(b"\n", position, start)
            yield line
            line, position = line + 1, data.find(b"\n", start) + 1 or end + 1

    def spans(self, line: str) -> list[Span]:
        data = line.encode()
        found = [match.span() for match in islice(self._regex.finditer(data), MAX_SPANS)]
        if not line.isascii():
            found = [(_characters(data[:start]), _characters(data[:end])) for start, end in found]
        return [(start, end) for start, end in found if start < end]


def pattern_of(term: Term) -> Pattern:
    is_whole = bool(term.field)
    any_case = term.field == "full" or (not term.field and term.form in ("plain", "wildcard"))
    if term.form == "regex":
        expression = rf"\b(?:{term.text})\b" if is_whole else term.text
        return Regex(expression, regex_fragments(term.text), any_case=any_case)
    if term.form == "wildcard":
        return _wildcard(term.text, any_case=any_case)
    return Literal(term.text, any_case=any_case, starts=is_whole, ends=is_whole)


def regex_fragments(expression: str) -> list[Fragment]:
    """The runs of plain word characters that stand outside all groups. In doubt, fewer."""
    if re.search(r"\\Q|.\(\?[-a-zA-Z]*\)", expression):  # these change what the rest means
        return []
    outline, depth = "", 0  # a space is a sure word boundary, and a NUL is anything
    for token in _REGEX_TOKEN.finditer(expression):
        atom = token["atom"]
        depth += (atom == "(") - (atom == ")")
        if atom == "|" and depth <= 0:
            return []
        if depth or token["repeat"] or not atom.isascii():
            outline += "\0"
        elif IDENTIFIER.fullmatch(atom):
            outline += atom
        else:
            outline += " " if re.fullmatch(r"""[ ,;:<>=!#"'@%&~-]|\\[^\w]|\\s""", atom) else "\0"
    return [fragment for piece in outline.split("\0") for fragment in _fragments(piece, False, False)]


def _wildcard(text: str, *, any_case: bool) -> Pattern:
    """A star stands for any part of an identifier, or of a dotted name."""
    pieces = text.split("*")
    star = r"[\w.]*" if "." in text else r"\w*"
    expression = star.join(map(re.escape, pieces))
    starts, ends = (bool(re.fullmatch(r"\w", edge, re.ASCII)) for edge in (text[0], text[-1]))
    if "*" not in text.strip("*"):  # the usual case, and three times as quick
        return Literal(text.strip("*"), any_case=any_case, starts=starts, ends=ends)
    fragments = [
        fragment
        for at, piece in enumerate(pieces)
        for fragment in _fragments(piece, starts and at == 0, ends and at == len(pieces) - 1)
    ]
    return Regex(r"\b" * starts + expression + r"\b" * ends, fragments, any_case=any_case)


def _fragments(text: str, starts: bool, ends: bool, *, any_case: bool = True) -> list[Fragment]:
    fragments = []
    for word in IDENTIFIER.finditer(text):
        edges = starts or word.start() > 0, ends or word.end() < len(text)
        fragments.append(Fragment(folded(word[0]), *edges, word[0] if all(edges) and not any_case else None))
    return fragments


def _characters(data: bytes) -> int:
    return len(data.decode(errors="ignore"))
