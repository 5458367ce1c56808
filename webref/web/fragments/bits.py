"""The cells of a bit diagram, and the syntax above it."""

from collections.abc import Collection, Iterable, Mapping
from html import escape
from itertools import count

from markupsafe import Markup

from webref.decode.text import Part
from webref.model.urls import Urls
from webref.queries.encodings.diagram import Cell

_MEANINGS = {
    "fixed": "fixed",
    "soft": "should have this value",
    "unset": "unset",
    "computed": "set by an expression",
}
_RAW = ' class="raw" title="C++ prints this operand; this is its field\'s value"'


def marked_syntax(parts: Iterable[Part]) -> Markup:
    """An operand that has no value yet shows as its name, apart from one that it would touch."""
    drawn, follows_operand = [], False
    for part in parts:
        if part.operand and part.text.startswith("$") and part.operand in part.text:
            drawn.append(" " * follows_operand + _part(Part(part.operand, part.operand)))
        else:
            drawn.append(_part(part))
        follows_operand = bool(part.operand)
    return Markup("".join(drawn))


def bit_numbers(row: Iterable[Cell]) -> Markup:
    return Markup("".join(map(_numbers, row)))


def bit_cells(
    row: Iterable[Cell], urls: Urls, values: Mapping[str, object], marked: Collection[int] = ()
) -> Markup:
    """`values` are those of the fields, where an instruction was decoded. `marked` are bits' numbers."""
    return Markup("\n".join(_cell(cell, urls, values.get(cell.name), marked) for cell in row))


def _part(part: Part) -> str:
    if not part.operand:
        return escape(part.text)
    return f'<wbr><var data-operand="{escape(part.operand)}"{_RAW * part.is_raw}>{escape(part.text)}</var>'


def _numbers(cell: Cell) -> str:
    last = f"<i>{cell.last}</i>" if cell.width > 1 else ""
    return f'<th scope="col" colspan="{cell.width}"><span><i>{cell.first}</i>{last}</span></th>'


def _cell(cell: Cell, urls: Urls, value: object, marked: Collection[int]) -> str:
    words, title = cell.name.replace("_modifiers", "_mod").split("_"), cell.name + cell.span
    is_narrow, is_long = cell.width * 4 < len(title), cell.width * 6 < max(map(len, words))
    operand = cell.operand and f' data-operand="{escape(cell.operand)}"'
    title, contents = title or _MEANINGS[cell.kind], _contents(cell, words, value, marked)
    if place := cell.place:
        title += f", {place.path.rpartition('/')[2]}:{place.line}"
        box = f'<a href="{escape(urls.place(place))}" title="{escape(title)}">{contents}</a>'
    else:
        box = f'<div title="{escape(title)}">{contents}</div>'
    style = cell.kind + " narrow" * is_narrow + " long" * is_long
    return f'<td colspan="{cell.width}" class="{style}"{operand}>{box}</td>'


def _contents(cell: Cell, words: list[str], value: object, marked: Collection[int]) -> str:
    digits = _marked(cell, marked) if marked else escape(cell.bits)
    if not cell.name:
        return f"<samp>{digits or ('?' if cell.kind == 'unset' else '…') * cell.width}</samp>"
    bits = digits and f"<samp>{digits}</samp>"
    name = (" <wbr>" if cell.width == 1 else "_<wbr>").join(map(escape, words))
    detail = f" = {value}" if not cell.span and cell.width > 2 and value is not None else cell.span
    return f"{bits}<b>{name}<wbr>{escape(detail)}</b>"


def _marked(cell: Cell, marked: Collection[int]) -> str:
    numbers = count(cell.first, 1 if cell.last > cell.first else -1)
    pairs = zip(cell.bits, numbers, strict=False)
    return "".join(f"<mark>{digit}</mark>" if number in marked else digit for digit, number in pairs)
