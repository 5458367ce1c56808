"""AsciiDoc as plain text, as far as the RISC-V and OpenCL manuals use it."""

import html
import re
from collections.abc import Iterator

from webref.manuals.tables import cell_texts, table_lines

_ATTRIBUTES = {
    "leq": "≤",
    "geq": "≥",
    "neq": "≠",
    "plusmn": "±",
    "inf": "∞",
    "pi": "π",
    "times": "×",
    "sqrt": "√",
    "plus": "+",
    "rightarrow": "→",
    "vert": "|",
    "reg": "®",
    "nbsp": " ",
    "empty": "",
    **{name: f"_{name}" for name in ("rte", "rtz", "rtp", "rtn")},
    **{name: f"__{name}" for name in ("global", "local", "private", "constant", "generic")},
}
_SYMBOLS = {"infty": "∞", "pi": "π", "times": "×", "leq": "≤", "geq": "≥", "neq": "≠", "pm": "±"}
_TABLE = re.compile(
    r"(?P<head>(?:^(?:\[.*\]|\.[A-Z].*) *\n){0,3})^(?P<bar>[|!])={3,} *\n(?P<body>(?s:.*?))^(?P=bar)={3,} *$",
    re.MULTILINE,
)
_TITLE = re.compile(r"^\.([A-Z].*?)\.? *$", re.MULTILINE)
# A note is prose, also between the lines that otherwise enclose a listing.
_NOTE = re.compile(r"^\[(?i:note)\] *\n(-{4,}) *\n(.*?)^\1 *$", re.DOTALL | re.MULTILINE)
_LISTING = re.compile(r"^(-{3,}) *\n(.*?)^\1 *$", re.DOTALL | re.MULTILINE)
_NOT_TEXT = re.compile(
    r"^ *(?:\[[^\]\n]*\]+|\.[A-Z].*|={2,}.*|--|\+) *$|^(?://|(?:ifn?def|endif|include|image)::).*\n?",
    re.MULTILINE,
)
_INLINE = (
    (re.compile(r"\s*footnote:\w*\[[^\]]*\]"), ""),
    (re.compile(r"<<[^,<>]+,\s*([^<>]+)>>"), r"\1"),
    (re.compile(r"<<([\w-]+)>>"), r"“\1”"),
    (re.compile(r"(?:latexmath|stem|pass):\w*\[\$?([^\]]*?)\$?\]"), r"\1"),
    (re.compile(r"https?://[^\s\[]+\[([^\]]+)\]"), r"\1"),
    (re.compile(r"\[\.[\w-]+\]#([^#]*)#"), r"\1"),
    (re.compile(r"__([a-z~][a-z\d.~]*)__|\\?\b_([a-z])_\b"), r"\1\2"),
    (re.compile(r"\{(cl_\w+)_EXT\}"), r"\1"),
    (re.compile(r"\{(opencl_c_\w+)\}"), r"__\1"),
    (re.compile(r"\*\*(.+?)\*\*", re.DOTALL), r"\1"),
    (re.compile(r"(?<![\w*])\*(?=[^\s*])([^*]+?)(?<=\S)\*(?![\w*])"), r"\1"),
    (re.compile(r"(?<![\w`])_(?=[^\s_])([\w\s.+^\[\]-]+?)(?<=[^\s_])_(?!\w)"), r"\1"),
    (re.compile(r"`\+?([^`]*?)\+?`"), r"\1"),
    (re.compile(r"\^([^\s^]+)\^"), r"^(\1)"),
    (re.compile(r"~([^\s~]+)~"), r"[\1]"),
    (re.compile(r"\\([|*(_<])"), r"\1"),
)
_BREAK = re.compile(r" \+(?:\n|$)|\n(?= *(?:[*.-]+|\d+\.) )")


def plain_text(source: str) -> str:
    """Paragraphs are parted by a blank line. Lists, listings and tables keep their lines."""
    source = _TABLE.sub(_as_listing, _NOTE.sub(r"\n\2\n", source))
    paragraphs: list[str] = []
    for position, piece in enumerate(_LISTING.split(source)):
        if position % 3 == 0:
            paragraphs += map(_paragraph, re.split(r"\n\s*\n", _NOT_TEXT.sub("", piece)))
        elif position % 3 == 2:
            paragraphs.append(piece.strip("\n"))
    return "\n\n".join(filter(None, paragraphs))


def listings(source: str) -> list[str]:
    return [found[2] for found in _LISTING.finditer(source)]


def without_listings(source: str) -> str:
    return _LISTING.sub("", source)


def tables(source: str) -> Iterator[list[str]]:
    """The cells of each, still in AsciiDoc."""
    return (cell_texts(table["body"], table["bar"]) for table in _TABLE.finditer(source))


def _paragraph(source: str) -> str:
    return "\n".join(" ".join(_inline(line).split()) for line in _BREAK.split(source)).strip()


def _as_listing(table: re.Match[str]) -> str:
    titles = [f"{_paragraph(title)}:" for title in _TITLE.findall(table["head"])]
    lines = table_lines(
        table["head"], table["body"], table["bar"], lambda cell: _paragraph(cell).replace("\n", ", ")
    )
    return "\n".join(["", "----", *titles, *lines, "----", ""])


def _inline(text: str) -> str:
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    text = re.sub(r"\\([a-z]+)", lambda name: _SYMBOLS.get(name[1], name[0]), text)
    return html.unescape(re.sub(r"\{([\w-]+)\}", lambda name: _ATTRIBUTES.get(name[1], name[1]), text))
