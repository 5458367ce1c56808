"""LLVM's Markdown, which is MyST. It parses to the same tree as reStructuredText, so rst.py writes both."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from docutils import nodes
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

from webref.catalog import rst

# Sphinx's roles. MyST drops the text of a role that docutils does not know.
_ROLE = re.compile(r"(?<!`)\{(?!(?:code|math|sub|sup)\})[\w:+.-]+\}`([^`]*?)(?:\s*<[^<>`]*>)?`")
_PUNCTUATION = re.compile(r"\\?([!-/:-@\[-`{-~])")
_LABEL = re.compile(r"\(([\w.-]+)\)=")
_TABLE_DIRECTIVE = re.compile(r"\s*\{(?:eval-rst|table|list-table)\}")


def parse(text: str) -> nodes.document:
    """Never reads a file or reports. A Sphinx role becomes its text."""
    plain = _ROLE.sub(lambda role: _PUNCTUATION.sub(r"\\\1", role[1]), text)
    # On the first line, a rule would open front matter, which can change the parser's settings.
    return rst.parsed_by(_parser()(), "\n" + plain, _settings())


def _parser() -> Any:
    from myst_parser.parsers.docutils_ import Parser  # slow to import, and most trees have no such manual

    return Parser


@cache
def _settings() -> Any:
    settings = rst.inert_settings(_parser())
    settings.myst_enable_extensions = {"colon_fence", "deflist"}
    settings.myst_highlight_code_blocks = False
    return settings


class _Heading(NamedTuple):
    level: int
    label: str
    title: str
    first: int  # lines count from 0; this one is the label's
    line: int
    after: int


class Outline:
    """A whole document's blocks, without the cost of parsing their text."""

    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        blocks = MarkdownIt().enable("table").use(colon_fence_plugin).disable("inline")
        self._tokens = blocks.parse(text)

    def sections(self) -> Iterator[tuple[str, str, str, int]]:
        """Label, title, body and line. A deeper heading that has no label and names nothing in code, such as
        Overview, is a part of the section above it as well."""
        headings = list(self._headings())
        for at, heading in enumerate(headings):
            later = (headings[each] for each in range(at + 1, len(headings)))
            ends = (each.first for each in later if each.level <= heading.level or _stands_alone(each))
            body = self._between(heading.after, next(ends, len(self._lines)))
            yield heading.label, heading.title, body, heading.line + 1

    def tables(self) -> Iterator[tuple[int, str]]:
        """The line and the text of each block that is a table, or a directive that can hold one."""
        for token in self._tokens:
            is_directive = token.type.endswith("fence") and _TABLE_DIRECTIVE.match(token.info)
            if token.map and (is_directive or token.type == "table_open"):
                yield token.map[0] + 1, self._between(*token.map)

    def _headings(self) -> Iterator[_Heading]:
        for at, token in enumerate(self._tokens):
            if token.type == "heading_open" and token.level == 0 and token.map:
                line, after = token.map
                above = next((n for n in reversed(range(line)) if self._lines[n].strip()), line)
                label = _LABEL.fullmatch(self._lines[above].strip())
                name, first = (label[1], above) if label else ("", line)
                yield _Heading(int(token.tag[1]), name, self._tokens[at + 1].content, first, line, after)

    def _between(self, first: int, end: int) -> str:
        return "\n".join(self._lines[first:end]) + "\n"


def _stands_alone(heading: _Heading) -> bool:
    return bool(heading.label) or "`" in heading.title or "llvm." in heading.title
