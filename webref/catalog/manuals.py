"""One of LLVM's manuals, in reStructuredText or in the Markdown that replaces it, cut into pieces.

Only the pieces that are wanted are parsed in full, as a whole manual would take many seconds.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from docutils import nodes

from webref.catalog import markdown, rst
from webref.catalog.context import Context
from webref.model.instructions.operand_syntax import LabelledText
from webref.model.intrinsics.intrinsic import Passage
from webref.model.places import Place
from webref.sources.layout import DOCS, MANUAL_SUFFIXES

# Headings that are underlined with quotes are parts of a section, such as its Overview.
_RST_HEADING = re.compile(r"^(?:\.\. _([\w.-]+):\n\n*)?(\S.*)\n(([=~^-])\4*)[ \t]*$", re.MULTILINE)
_RST_TABLE = re.compile(r"^( *)\.\. (?:list-)?table::.*\n(?:\1 +.*\n|[ \t]*\n)+", re.MULTILINE)
_RST_SYNTAX = re.compile(r'^Syntax:?\n"+\n(?:(?!.+\n"{4}).*\n)*', re.MULTILINE)
_SHORTEST_UNDERLINE = 4  # but for a shorter title


class Table(NamedTuple):
    line: int
    text: str


def parse(path: str, text: str) -> nodes.document:
    """A piece of the manual at `path`."""
    return markdown.parse(text) if path.endswith(".md") else rst.parse(text)


class Manual:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self._text = text
        self._is_markdown = path.endswith(".md")

    @classmethod
    def find(cls, context: Context, stem: str) -> "Manual | None":
        """By its path in llvm/docs without the suffix, such as `LangRef`."""
        paths = (f"{DOCS}/{stem}{suffix}" for suffix in MANUAL_SUFFIXES)
        return next((cls(path, text) for path in paths if (text := context.text(path)) is not None), None)

    def sections(self) -> Iterator[LabelledText]:
        """Each heading with its text up to the next one. Parts such as Overview stay inside. A title keeps
        its markup, and the label is empty where it has none."""
        if self._is_markdown:
            for label, title, body, line in self._outline.sections():
                yield LabelledText(label, title, body, Place(self.path, line))
            return
        candidates = _RST_HEADING.finditer(self._text)
        headings = [each for each in candidates if len(each[3]) >= min(len(each[2]), _SHORTEST_UNDERLINE)]
        ends = [heading.start() for heading in headings[1:]] + [len(self._text)]
        line, counted = 1, 0
        for heading, end in zip(headings, ends, strict=False):
            line, counted = line + self._text.count("\n", counted, heading.start(2)), heading.start(2)
            body = self._text[heading.end() : end].strip("\n")
            yield LabelledText(heading[1] or "", heading[2], body, Place(self.path, line))

    def tables(self) -> Iterator[Table]:
        if self._is_markdown:
            return (Table(*each) for each in self._outline.tables())
        found = _RST_TABLE.finditer(self._text)
        return (Table(self._text.count("\n", 0, table.start()) + 1, table[0]) for table in found)

    def passage(self, section: LabelledText) -> Passage | None:
        """The overview leads or, without one, the first part that is not the syntax."""
        document = parse(self.path, _RST_SYNTAX.sub("", section.body + "\n"))
        parts = {
            node[0].astext().strip(" :").lower(): node for node in document if isinstance(node, nodes.section)
        }
        parts.pop("syntax", None)
        opening = [node for node in document if not isinstance(node, nodes.section)]
        lead = parts.pop("overview", None)
        if lead is None and not rst.to_text(opening) and parts:
            lead = parts.pop(next(iter(parts)))
        leading = opening if lead is None else lead.children[1:]
        text = rst.to_text(leading)
        return (
            Passage(text, rst.to_html(leading), section.place, rst.to_html(parts.values())) if text else None
        )

    @cached_property
    def _outline(self) -> markdown.Outline:
        return markdown.Outline(self._text)
