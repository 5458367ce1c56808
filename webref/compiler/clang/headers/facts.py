"""The kind `c-intrinsic` of one unit: its facts, entries and links."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from webref.compiler.clang.compiling import CallCompiler, intrinsic_links
from webref.compiler.clang.headers.files import HeaderFiles
from webref.compiler.clang.headers.header import Header
from webref.compiler.clang.headers.members import Members
from webref.compiler.clang.processors import ClangProcessors
from webref.compiler.clang.targets.known import LANGUAGES, language_of
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.findings import opcode_links
from webref.compiler.workshop import Workshop
from webref.model.errors import WebrefError
from webref.model.facts import Entry, Finding, Link, Notice
from webref.model.intrinsics.c_intrinsics import (
    C_INTRINSIC,
    CIntrinsic,
    CIntrinsics,
    ClangFeatures,
    Family,
    Kin,
)
from webref.model.intrinsics.calls import WRAPS
from webref.model.intrinsics.compiled import subject
from webref.model.records.record import RecordSet
from webref.model.source.corpus import Unit
from webref.sources.tree import FolderTree

_Facets = dict[str, dict[str, None]]


def headers_of(unit: Unit, clang_folder: Path, tree: FolderTree) -> dict[Header, HeaderFiles]:
    """Those of the unit's that this clang has."""
    headers = LANGUAGES.get(unit.known_target.name, CLanguage).headers
    found = {header: HeaderFiles(header, clang_folder, tree) for header in headers}
    return {header: files for header, files in found.items() if header.name in files.names}


def c_intrinsics(
    workshop: Workshop, tree: FolderTree, evaluate: Callable[[Unit], RecordSet]
) -> Iterator[Finding]:
    """A header that cannot be read costs its own names alone."""
    compiler, pages = CallCompiler(language_of(workshop)), _Pages(workshop.unit.name)
    for header, files in headers_of(workshop.unit, compiler.clang.header_folder, tree).items():
        try:
            members = list(Members(compiler, header, files, evaluate))
        except WebrefError as error:
            yield Notice(workshop.unit.name, f"The C intrinsics of {header.name} are left out: {error}")
            continue
        yield from _notices(workshop.unit.name, header, [member for member, _ in members])
        yield from pages.add(header, members)
        for member, _ in members:
            yield from _links(workshop, member)
    yield from pages.findings()
    if workshop.backend.adds_features:
        features = {cpu: tuple(sorted(own)) for cpu, own in ClangProcessors(compiler).features.items()}
        yield ClangFeatures(unit=workshop.unit.name, name="", processors=features)


def _notices(unit: str, header: Header, members: Sequence[CIntrinsic]) -> Iterator[Notice]:
    if not members:
        yield Notice(unit, f"No C intrinsic was found in clang's {header.name}.")
    elif header.table and not any(member.origin for member in members):
        yield Notice(
            unit, f"The tree has no {header.table} that webref can read, so {header.name} may lack names."
        )
    elif differing := [member.name for member in members if member.difference]:
        counted = f"{len(differing):,} of the names of {header.name}"
        yield Notice(
            unit, f"clang and the tree differ on {counted}, such as {differing[0]}; each page says how."
        )


def _links(workshop: Workshop, member: CIntrinsic) -> Iterator[Link]:
    """Of the names that share a builtin, those that were compiled stand for all."""
    if not member.compiled_as:
        unit, key = workshop.unit.name, subject(C_INTRINSIC, member.name)
        yield from opcode_links(workshop, key, member.compiled)
        yield from intrinsic_links(unit, key, member.intrinsics)
        for builtin in member.builtins:
            yield Link(relation=WRAPS, source_unit=unit, source=key, target_unit=unit, target=builtin)


class _Pages:
    """Gathers names by the page that they are stored under, as two headers can have the same name."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._members: dict[str, list[CIntrinsic]] = defaultdict(list)
        self._facets: dict[str, _Facets] = defaultdict(lambda: defaultdict(dict))

    def add(self, header: Header, members: Sequence[tuple[CIntrinsic, Kin]]) -> Iterator[Family]:
        families: dict[str, list[Kin]] = defaultdict(list)
        for member, kin in members:
            page = member.family if header.shares_pages else member.name
            self._members[page].append(member)
            values = {
                "header": [member.header],
                "feature": member.features,
                "element": [header.element_type(kin.element)],
                "width": [kin.width],
            }
            for facet, own in values.items():
                self._facets[page][facet].update(dict.fromkeys(filter(None, own)))
            if member.family:
                member.family = f"{header.name}/{member.family}"
                families[member.family].append(kin)
        return (Family(unit=self._unit, name=name, members=tuple(kin)) for name, kin in families.items())

    def findings(self) -> Iterator[Finding]:
        for page, members in self._members.items():
            members.sort(key=lambda member: not member.compiled)  # the first stands for a shared page
            yield CIntrinsics(unit=self._unit, name=page, members=tuple(members))
            named = {member.name: member for member in reversed(members)}
            first = named.pop(page, members[0])
            facets = {facet: tuple(values) for facet, values in self._facets[page].items() if values}
            description = first.documentation.summary if first.documentation else ""
            facets = {"target": (self._unit,), **facets}
            yield self._entry(page, first, description=description, facets=facets, variants=tuple(named))
            yield from (self._entry(name, member, part_of=page) for name, member in named.items())

    def _entry(self, name: str, member: CIntrinsic, **fields: Any) -> Entry:
        summary = member.declarations[0].text(member.name).replace(f"{member.name}(", "(", 1)
        if more := len(member.declarations) - 1:
            summary += f", and {more} more"
        return Entry(kind=C_INTRINSIC, unit=self._unit, name=name, summary=summary, **fields)
