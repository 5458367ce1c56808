"""Shows a page's invisible characters as escapes, whichever template or fragment drew them."""

import re

from webref.text.invisible import INVISIBLE, escape_of

_ASCII = bytes(range(128))
# An element whose content takes no markup, or any other tag. Text never holds a `<`.
_MARKUP = re.compile(r"""(<(title|option|textarea)\b.*?</\2>|<(?:[^>"']|"[^"]*"|'[^']*')*+>)""", re.DOTALL)
# Scripts and forms read these, so they keep their characters.
_DATA = re.compile(r'(^<textarea.*|(?<=\s)(?:id|name|value|data-[\w-]+)="[^"]*")', re.DOTALL)


def with_escapes(html: str) -> str:
    # Dropping the ASCII first is several times quicker than searching it, and few pages have anything.
    if not INVISIBLE.search(html.encode(errors="ignore").translate(None, _ASCII).decode()):
        return html
    pieces = _MARKUP.split(html)
    del pieces[2::3]
    return "".join(_in_markup(piece) if at % 2 else _in_text(piece) for at, piece in enumerate(pieces))


def _in_text(text: str) -> str:
    return INVISIBLE.sub(lambda found: f'<span class="escape">{escape_of(found)}</span>', text)


def _in_markup(markup: str) -> str:
    if markup.isascii():
        return markup
    pieces = enumerate(_DATA.split(markup))
    return "".join(INVISIBLE.sub(_reference if at % 2 else escape_of, piece) for at, piece in pieces)


def _reference(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"
