"""The comments around the items of a list of types, in each of the ways that Intrinsics*.td writes them."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter

from webref.model.intrinsics.intrinsic import Quote
from webref.model.places import Place
from webref.parsing import syntax
from webref.parsing.lexer import COMMENT
from webref.parsing.unit_syntax import Inclusion
from webref.tablegen.comments import comment_above

_LEADS_NEXT = re.compile(r",[ \t]*/\*.*?\*/[ \t]*\w")  # a, /*name=*/ b
_LEADS_LINE = re.compile(r"\s*/\*([^*]+)\*/[\s\[]*")
_NUMBERED = re.compile(
    r"^(\d+)(?:st|nd|rd|th) (?:parameter|argument|operand): *(.+(?:\n +.+)*)", re.MULTILINE | re.IGNORECASE
)


def place_of(source: Inclusion, offset: int) -> Place:
    return Place(source.path, source.file.position(offset)[0])


def remark_on(source: Inclusion, items: Sequence[syntax.Value], at: int) -> Quote | None:
    """The comment that leads an item's line or follows the item, or its share of one on several items."""
    text, item = source.file.text, items[at]
    line_start = text.rfind("\n", 0, item.start) + 1
    if leading := _LEADS_LINE.fullmatch(text, line_start, item.start):
        return Quote(leading[1].strip(), place_of(source, item.start))
    if text.startswith((" /*", "/*"), item.end):
        return comment_after(source, item.end)
    line_end = text.find("\n", item.start)
    on_line = [other for other in items if line_start <= other.start < line_end]
    if not on_line or "]" in text[line_start : on_line[0].start] or _LEADS_NEXT.match(text, item.end):
        return None
    comment = comment_after(source, on_line[-1].end)
    if comment is None or (len(on_line) == 1 and (at == 0 or items[at - 1].end < line_start)):
        return comment
    shares = [share.strip() for share in comment.text.split(",")]
    is_shared = len(shares) == len(on_line) > 1 and not any(" " in share for share in shares)
    return Quote(shares[on_line.index(item)], comment.place) if is_shared else None


def quote_above(source: Inclusion, node: syntax.Node) -> Quote | None:
    text = comment_above(source.file, node)
    line = source.file.position(node.start)[0] - text.count("\n") - 1
    return Quote(text, Place(source.path, line)) if text else None


def preface(source: Inclusion, value: syntax.Value) -> Quote | None:
    """A comment above a list, but not one that only runs on from the end of an earlier line."""
    text, (_, column) = source.file.text, source.file.position(value.start)
    above = text[text.rfind("\n", 0, max(value.start - column, 0)) + 1 : value.start]
    return quote_above(source, value) if above.find("//") == column - 1 else None


def numbered_notes(quote: Quote) -> Iterator[tuple[int, Quote]]:
    """By position from 0, from lines such as `2nd parameter: Denominator`."""
    for found in _NUMBERED.finditer(quote.text):
        place = Place(quote.place.path, quote.place.line + quote.text.count("\n", 0, found.start()))
        yield int(found[1]) - 1, Quote("\n".join(map(str.strip, found[2].split("\n"))), place)


def comment_after(source: Inclusion, end: int) -> Quote | None:
    """The comment that ends an item's line, with the lines that run on under it."""
    file, lines = source.file, list[str]()
    first = bisect_left(file.marked, end, key=attrgetter("start"))
    margin = 0
    for at in range(first, len(file.marked)):
        token = file.marked[at]
        gap, column = file.text[end : token.start], file.position(token.start)[1]
        runs_on = not gap.strip() and gap.count("\n") == 1 and column >= margin - 1
        if token.kind != COMMENT or not (runs_on if lines else not gap.strip(" \t,[])")):
            break
        lines.append(token.text.removesuffix("*/").lstrip("/*").rstrip())
        end, margin = token.end, margin or column
    text = textwrap.dedent("\n".join(lines)).strip()
    return Quote(text, place_of(source, file.marked[first].start)) if text else None
