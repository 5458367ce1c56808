"""The lines that matched, with their matches marked."""

from collections.abc import Sequence

from msgspec import Struct

from webref.search.patterns import Span
from webref.search.text.source import FileHits, SourceSearch

TEXT_CHARACTERS = 2_000
SHOWN_CHARACTERS = 100
_ELLIPSIS = "…"


class MatchedLine(Struct, gc=False):
    line: int
    text: str
    spans: list[Span]  # of the matches in `text`: the first character and the one after the last, from 0

    def shortened(self, width: int = SHOWN_CHARACTERS) -> "MatchedLine":
        """Cut around its first match. An ellipsis stands for what is left out."""
        if len(self.text) <= width:
            return self
        match_start, match_end = self.spans[0] if self.spans else (0, 0)
        start = len(self.text) - len(self.text.lstrip())
        if match_end - start > width - width // 8:
            start = min(match_start - width // 3, len(self.text) - width)
        start = max(min(start, match_start), 0) if self.spans else start
        end = start + width
        before, after = _ELLIPSIS * (start > 0), _ELLIPSIS * (end < len(self.text))
        shift = len(before) - start
        spans = [(first + shift, min(last, end) + shift) for first, last in self.spans if first < end]
        return MatchedLine(self.line, before + self.text[start:end] + after, spans)

    def pieces(self) -> list[tuple[str, str]]:
        """The text as pairs: a plain run, and the match that follows it."""
        pieces, position = [], 0
        for start, end in self.spans:
            pieces.append((self.text[position:start], self.text[start:end]))
            position = end
        return [*pieces, (self.text[position:], "")]


def matched_lines(search: SourceSearch, hits: FileHits, numbers: Sequence[int]) -> list[MatchedLine]:
    lines = zip(numbers, search.texts(hits, numbers), strict=True)
    return [MatchedLine(line, text, search.spans(text)).shortened(TEXT_CHARACTERS) for line, text in lines]
