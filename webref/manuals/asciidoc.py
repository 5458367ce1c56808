"""AsciiDoc as plain text, as far as the RISC-V and OpenCL manuals use it."""

import html
import re
from collections.abc import Iterator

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
_TABLE = re.compile(r"^\|={3,} *\n(.*?)^\|={3,} *$", re.DOTALL | re.MULTILINE)
_LISTING = re.compile(r"^(-{4,}) *\n(.*?)^\1 *$", re.DOTALL | re.MULTILINE)
_CELL = re.compile(r"(?:(?<!\S)[\d.+*<^>]*a?)?(?<!\\)\|")
_NOT_TEXT = re.compile(
    r"^ *(?:\[[^\]\n]*\]+|\.[A-Z].*|={2,}.*|--|\+) *$|^(?://|(?:ifn?def|endif|include|image)::).*\n?",
    re.MULTILINE,
)
_INLINE = (
    (re.compile(r"\s*footnote:\w*\[[^\]]*\]"), ""),
    (re.compile(r"<<[^,<>]+,\s*([^<>]+)>>"), r"\1"),
    (re.compile(r"<<([\w-]+)>>"), r"“\1”"),
    (re.compile(r"(?:latexmath|stem|pass):\w*\[([^\]]*)\]"), r"\1"),
    (re.compile(r"__([a-z]+)__|\\?\b_([a-z])_\b"), r"\1\2"),
    (re.compile(r"\{(cl_\w+)_EXT\}"), r"\1"),
    (re.compile(r"\{(opencl_c_\w+)\}"), r"__\1"),
    (re.compile(r"\*\*(.+?)\*\*", re.DOTALL), r"\1"),
    (re.compile(r"(?<![\w*])\*(?=[^\s*])([^*]+?)(?<=\S)\*(?![\w*])"), r"\1"),
    (re.compile(r"(?<![\w`])_(?=[^\s_])([\w .+-]+?)(?<=[^\s_])_(?!\w)"), r"\1"),
    (re.compile(r"`\+?([^`]*?)\+?`"), r"\1"),
    (re.compile(r"\^([^\s^]+)\^"), r"^(\1)"),
    (re.compile(r"~([^\s~]+)~"), r"[\1]"),
    (re.compile(r"\\([|*(_])"), r"\1"),
)
_BREAK = re.compile(r" \+(?:\n|$)|\n(?= *(?:[*.-]+|\d+\.) )")


def plain_text(source: str) -> str:
    """Paragraphs are parted by a blank line. Lists, listings and tables keep their lines."""
    source = _TABLE.sub(lambda table: f"\n----\n{_table_lines(table[1])}\n----\n", source)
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
    return ([cell.strip() for cell in _CELL.split(table[1])[1:]] for table in _TABLE.finditer(source))


def _paragraph(source: str) -> str:
    return "\n".join(" ".join(_inline(line).split()) for line in _BREAK.split(source)).strip()


def _table_lines(body: str) -> str:
    rows = (" ".join(_inline(row).split()).strip("| ") for row in re.split(r"\n(?= *\|)", body))
    return "\n".join(filter(None, rows))


def _inline(text: str) -> str:
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    return html.unescape(re.sub(r"\{([\w-]+)\}", lambda name: _ATTRIBUTES.get(name[1], name[1]), text))
