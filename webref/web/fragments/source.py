"""Draws source lines. A page holds tens of thousands of tokens, which is too many for a template's loop."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from operator import add

from markupsafe import Markup

from webref.model.urls import Urls
from webref.queries.source.lines import Excerpt, SourceLine
from webref.queries.source.spans import marks
from webref.queries.source.tests import SUBJECT_STYLE
from webref.search.text.lines import MatchedLine
from webref.store import pacing
from webref.store.snapshot import Snapshot
from webref.store.symbols import LINK_STYLES, Span, StoredSymbol

_ANCHOR_STYLES = frozenset({*LINK_STYLES, "include", SUBJECT_STYLE})
_QUALIFYING_CLASSES = {"guess": " guess", "local": " local", "parameter": " local"}


def draw_lines(
    snapshot: Snapshot, urls: Urls, path: str, lines: Sequence[SourceLine], anchored: bool
) -> Markup:
    """With `anchored`, they are the page's own lines, and their links can open the panel."""
    return Markup(_Drawing(snapshot, urls, path, lines, anchored).html())


def draw_matches(file_url: str, lines: Sequence[MatchedLine]) -> Markup:
    """The lines that a search found, each a link to its place in the file."""
    target = escape(file_url)
    rows = "".join(
        f'<a class="line hit" href="{target}#L{line.line}"><span class="number">{line.line}</span>\n'
        f'<span class="text">{_marked(line.shortened())}</span></a>\n'
        for line in lines
    )
    return Markup(f'<div class="code matches">\n{rows}</div>')


def _marked(line: MatchedLine) -> str:
    pieces = ((escape(plain), escape(match)) for plain, match in line.pieces())
    return "".join([f"{plain}<mark>{match}</mark>" if match else plain for plain, match in pieces])


def draw_excerpt(snapshot: Snapshot, urls: Urls, excerpt: Excerpt) -> Markup:
    """Thousands of records quote the same few statements, so each is drawn once."""
    return snapshot.cached(_quoted, urls, excerpt.path, excerpt.is_cut, *excerpt.lines)


def _quoted(snapshot: Snapshot, urls: Urls, path: str, is_cut: bool, *lines: SourceLine) -> Markup:
    html = _Drawing(snapshot, urls, path, lines, anchored=False).html()
    return Markup(f'<div class="code excerpt{" cut" * is_cut}">\n{html}\n</div>')


class _Drawing:
    def __init__(
        self, snapshot: Snapshot, urls: Urls, path: str, lines: Sequence[SourceLine], anchored: bool
    ) -> None:
        self._urls = urls
        self._path = path
        self._lines = lines
        self._anchored = anchored
        self._marks = marks(snapshot, path, lines)
        targets = {unit.name: unit.target for unit in snapshot.manifest.units if unit.target}
        has_choice = len(set(targets.values())) > 1
        self._own_target = next(
            (unit for unit in self._marks.units[:1] if has_choice and unit in targets), None
        )
        self._file_urls = {path: ""} if anchored else {}
        self._tags: dict[tuple[str, int], str] = {}

    def html(self) -> str:
        spans: dict[int, list[Span]] = defaultdict(list)
        for span in self._marks.spans:
            spans[span[0]].append(span)
        own_url = self._file_url(self._path)
        texts: list[str] = []
        tags: list[str] = []  # each follows the text at the same position
        for line in self._lines:
            pacing.check()
            number = line.line
            anchor = f' id="L{number}"' if self._anchored else ""
            texts.append("")
            tags.append(
                f'<div class="line"{anchor}><a class="number" href="{own_url}#L{number}">{number}</a>'
                '<span class="text">'
            )
            self._cut(line.text, spans[number], texts, tags)
        # No text holds a line feed, and one call for them all is far quicker than one for each.
        escaped = escape("\n".join(texts), quote=False).split("\n")
        return "".join(map(add, escaped, tags))

    def _cut(self, text: str, spans: list[Span], texts: list[str], tags: list[str]) -> None:
        at = coloured_until = 0
        for _, column, length, style, target in spans:
            start = column - 1
            if 0 < coloured_until <= start:
                texts.append(text[at:coloured_until])
                tags.append("</span>")
                at, coloured_until = max(at, coloured_until), 0
            if start < at:
                continue
            if style in _ANCHOR_STYLES:
                texts += text[at:start], text[start : start + length]
                tags += self._tag(style, target), "</a>"
                at = start + length
            elif not coloured_until:
                texts.append(text[at:start])
                tags.append(self._tag(style, target))
                at, coloured_until = start, start + length
        if coloured_until:
            texts.append(text[at:coloured_until])
            tags.append("</span>")
        texts.append(text[max(at, coloured_until) :])
        tags.append("</span></div>")

    def _file_url(self, path: str) -> str:
        if path not in self._file_urls:
            self._file_urls[path] = escape(self._urls.source(path))
        return self._file_urls[path]

    def _tag(self, style: str, target: int) -> str:
        if (tag := self._tags.get((style, target))) is None:
            tag = self._tags[style, target] = self._opening_tag(style, target)
        return tag

    def _opening_tag(self, style: str, target: int) -> str:
        if style == "include":
            return f'<a class="include" href="{escape(self._urls.source(self._marks.included[target]))}">'
        if style == SUBJECT_STYLE:
            return f'<a class="include" href="{escape(self._urls.entry(*self._marks.subjects[target]))}">'
        if style not in LINK_STYLES:
            return f'<span class="t-{escape(style)}">'
        symbol = self._marks.symbols[target]
        definition = style == "reference" and self._definition_url(symbol)
        panel = f' data-panel="{self._symbol_url(symbol)}"' if self._anchored and definition else ""
        return f'<a class="{_classes(style, symbol)}" href="{definition or self._symbol_url(symbol)}"{panel}>'

    def _symbol_url(self, symbol: StoredSymbol) -> str:
        target = None if symbol.units else self._own_target  # which only a shared symbol needs to know
        return escape(self._urls.entry("symbol", "", symbol.title, id=symbol.id, target=target))

    def _definition_url(self, symbol: StoredSymbol) -> str | None:
        if symbol.kind == "record" and not (symbol.column and self._path.endswith(".td")):
            return escape(self._urls.record(symbol.unit_among(self._marks.units), symbol.name))
        # SQLite keeps any text in a column of integers.
        return (
            f"{self._file_url(symbol.path)}#L{escape(str(symbol.line))}" if symbol.definitions == 1 else None
        )


def _classes(style: str, symbol: StoredSymbol) -> str:
    """The legend's case, and what qualifies it."""
    if style == "definition":
        case = "def" if symbol.is_used else "unused"
    elif symbol.kind in ("unknown", "class") and not symbol.definitions:
        case = "outside"
    else:
        case = "many" if symbol.definitions > 1 else "ref"
    return case + _QUALIFYING_CLASSES.get(symbol.kind, "")
