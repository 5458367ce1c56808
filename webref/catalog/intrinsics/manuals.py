"""What LLVM's manuals say of each intrinsic: a section of LangRef.rst, or a section or a table's row of a
target's Usage.rst. Only those pieces go to docutils, as a whole manual would take it many seconds."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator

from docutils import nodes

from webref.catalog import rst
from webref.catalog.context import Context
from webref.model.intrinsics import Passage, without_suffix
from webref.model.places import Place
from webref.sources.layout import DOCS

LANGUAGE_REFERENCE = f"{DOCS}/LangRef.rst"

_HEADING = re.compile(r"^(\S.*)\n([=^~-])\2{3,}[ \t]*$", re.MULTILINE)
_TABLE = re.compile(r"^( *)\.\. table::.*\n(?:\1 +.*\n|[ \t]*\n)+", re.MULTILINE)
_SYNTAX = re.compile(r'^Syntax:?\n"+\n(?:(?!.+\n"{4}).*\n)*', re.MULTILINE)
_NAME = re.compile(r"\bllvm(?:\.\w+)+")
_DECLARATION = re.compile(r"\bdeclare\b[^@]{1,200}@(llvm[\w.]+)\s*\(((?:[^()]|\(\w+\))*)\)")
_PARAMETER = re.compile(r"(?:<[^<>,]*>|\(\w+\)|[^,])+")
_PARAMETER_NAME = re.compile(r"\S\s+(?:%(\w+)|<%?([A-Za-z_][\w ]*)>)\s*$")


class Manuals:
    def __init__(self, context: Context, names: Container[str]) -> None:
        self._names = names
        self.passages: dict[str, list[Passage]] = defaultdict(list)  # LangRef.rst's first
        self.argument_names: dict[str, list[str]] = {}
        self.declared: dict[str, list[str]] = defaultdict(list)  # instances, as `@llvm.abs.i32(`
        usages = (path for path in context.files if re.fullmatch(rf"{DOCS}/\w+Usage\.rst", path))
        for path in (LANGUAGE_REFERENCE, *usages):
            text = context.text(path) or ""
            for name, passage in (*self._sections(path, text), *self._rows(path, text)):
                self.passages[name].append(passage)

    def _intrinsic(self, written: str) -> str | None:
        return without_suffix(written, self._names) or without_suffix(written.replace("_", "."), self._names)

    def _sections(self, path: str, text: str) -> Iterator[tuple[str, Passage]]:
        headings = list(_HEADING.finditer(text))
        line, counted = 1, 0
        for heading, following in zip(headings, [*headings[1:], None], strict=False):
            titled = list(filter(None, map(self._intrinsic, _NAME.findall(heading[1]))))
            if not titled or "Metadata" in heading[1]:
                continue
            line, counted = line + text.count("\n", counted, heading.start()), heading.start()
            body = text[heading.end() : following.start() if following else len(text)]
            self._read_declarations(body, titled)
            if passage := _section_passage(body, Place(path, line)):
                yield from ((name, passage) for name in dict.fromkeys(titled))

    def _read_declarations(self, body: str, titled: list[str]) -> None:
        for written, parameters in _DECLARATION.findall(body):
            matches = [_PARAMETER_NAME.search(parameter) for parameter in _PARAMETER.findall(parameters)]
            name = self._intrinsic(written) or ""
            self.declared[name].append(f"@{written}(")
            if name in titled and all(matches):
                names = [(match[1] or match[2]).strip().replace(" ", "_") for match in filter(None, matches)]
                self.argument_names.setdefault(name, names)

    def _rows(self, path: str, text: str) -> Iterator[tuple[str, Passage]]:
        for table in _TABLE.finditer(text):
            if not re.search(r"^ +(?::ref:`)?llvm\.", table[0], re.MULTILINE):
                continue
            at = table.start()
            for first, *cells in rst.parse(table[0]).findall(nodes.row):
                written = first.astext().strip()
                start = re.compile(rf"^ +(?::ref:`)?{re.escape(written)}[ <`]", re.MULTILINE).search(text, at)
                if start and len(cells) == 1 and (name := self._intrinsic(written)):
                    at, parts = start.start(), cells[0].children
                    yield (
                        name,
                        Passage(
                            rst.to_text(parts), rst.to_html(parts), Place(path, text.count("\n", 0, at) + 1)
                        ),
                    )


def _section_passage(body: str, place: Place) -> Passage | None:
    """The overview leads or, without one, the first part that is not the syntax."""
    document = rst.parse(_SYNTAX.sub("", body))
    sections = {
        node[0].astext().strip(" :").lower(): node for node in document if isinstance(node, nodes.section)
    }
    opening = [node for node in document if not isinstance(node, nodes.section)]
    lead = sections.pop("overview", None)
    if lead is None and not rst.to_text(opening) and sections:
        lead = sections.pop(next(iter(sections)))
    parts = opening if lead is None else lead.children[1:]
    text = rst.to_text(parts)
    return Passage(text, rst.to_html(parts), place, rst.to_html(sections.values())) if text else None
