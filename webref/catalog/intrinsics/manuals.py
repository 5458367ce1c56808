"""What LLVM's manuals say of each intrinsic: a section of the language reference, or a section or a table's
row of a target's usage guide."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from docutils import nodes

from webref.catalog import rst
from webref.catalog.context import Context
from webref.catalog.manuals import Manual, parse
from webref.model.intrinsics.intrinsic import Passage, without_suffix
from webref.model.places import Place
from webref.sources.layout import DOCS

LANGUAGE_REFERENCE = f"{DOCS}/LangRef.rst"

_USAGE = re.compile(rf"{DOCS}/(\w+Usage)\.\w+")
_NAME = re.compile(r"\bllvm(?:\.\w+)+")
_ROW_START = r"^[ |*-]*(?::ref:|\{ref\})?`*"
_INTRINSIC_ROW = re.compile(rf"{_ROW_START}llvm\.", re.MULTILINE)
_DECLARATION = re.compile(r"\bdeclare\b[^@]{1,200}@(llvm[\w.]+)\s*\(((?:[^()]|\(\w+\))*)\)")
_PARAMETER = re.compile(r"(?:<[^<>,]*>|\(\w+\)|[^,])+")
_PARAMETER_NAME = re.compile(r"\S\s+(?:%(\w+)|<%?([A-Za-z_][\w ]*)>)\s*$")


class Manuals:
    def __init__(self, context: Context, names: Container[str]) -> None:
        self._names = names
        self.passages: dict[str, list[Passage]] = defaultdict(list)  # the language reference's first
        self._parameters: dict[str, list[str]] = {}  # as the first declaration that names all has them
        self.declared: dict[str, list[str]] = defaultdict(list)  # instances, as `@llvm.abs.i32(`
        self.problems: list[str] = []
        reference = Manual.find(context, "LangRef")
        if reference is None and context.provenance.llvm_version:
            self.problems.append(
                f"Generic intrinsics have no descriptions: the tree has no {LANGUAGE_REFERENCE} or .md."
            )
        elif reference and not self._read(reference):
            self.problems.append(
                f"Generic intrinsics have no descriptions: webref finds none in {reference.path}."
            )
        for stem in dict.fromkeys(found[1] for found in map(_USAGE.fullmatch, context.files) if found):
            usage = Manual.find(context, stem)
            if usage and not self._read(usage) and self._lists_intrinsics(usage):
                self.problems.append(f"{usage.path} describes intrinsics in a form that webref cannot read.")

    def argument_names(self, name: str, types: Sequence[str]) -> list[str]:
        """None where the manual's arguments are not the record's, in their number or their order."""
        listed = self._parameters.get(name, [])
        if len(listed) != len(types) or any(map(_is_vector_for_integer, listed, types)):
            return []
        matches = filter(None, map(_PARAMETER_NAME.search, listed))
        return [(match[1] or match[2]).strip().replace(" ", "_") for match in matches]

    def _read(self, manual: Manual) -> bool:
        found = (*self._sections(manual), *self._rows(manual))
        for name, passage in found:
            self.passages[name].append(passage)
        return bool(found)

    def _lists_intrinsics(self, manual: Manual) -> bool:
        """Whether it has a section on intrinsics in which lines start with one's name."""
        bodies = (section.body for section in manual.sections() if "intrinsic" in section.title.lower())
        return any(_INTRINSIC_ROW.search(body) for body in bodies)

    def _intrinsic(self, written: str) -> str | None:
        return without_suffix(written, self._names) or without_suffix(written.replace("_", "."), self._names)

    def _sections(self, manual: Manual) -> Iterator[tuple[str, Passage]]:
        for section in manual.sections():
            titled = list(filter(None, map(self._intrinsic, _NAME.findall(section.title.replace("\\", "")))))
            if titled and "Metadata" not in section.title:
                self._read_declarations(section.body, titled)
                if passage := manual.passage(section):
                    yield from ((name, passage) for name in dict.fromkeys(titled))

    def _read_declarations(self, body: str, titled: list[str]) -> None:
        for written, parameters in _DECLARATION.findall(body):
            listed = [parameter.strip() for parameter in _PARAMETER.findall(parameters)]
            name = self._intrinsic(written) or ""
            self.declared[name].append(f"@{written}(")
            if name in titled and all(map(_PARAMETER_NAME.search, listed)):
                self._parameters.setdefault(name, listed)

    def _rows(self, manual: Manual) -> Iterator[tuple[str, Passage]]:
        for line, text in manual.tables():
            if not _INTRINSIC_ROW.search(text):
                continue
            at = 0
            for first, *cells in parse(manual.path, text).findall(nodes.row):
                written = first.astext().strip()
                start = re.compile(rf"{_ROW_START}{re.escape(written)}(?![\w.])", re.MULTILINE).search(
                    text, at
                )
                if start and len(cells) == 1 and (name := self._intrinsic(written)):
                    at, parts = start.start(), cells[0].children
                    place = Place(manual.path, line + text.count("\n", 0, at))
                    yield name, Passage(rst.to_text(parts), rst.to_html(parts), place)


def _is_vector_for_integer(parameter: str, type_name: str) -> bool:
    return bool(re.match(r"<(?:vscale x )?\d+ x ", parameter) and re.fullmatch(r"i\d+", type_name))
