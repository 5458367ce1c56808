"""An OpenCL builtin's page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from webref.model.intrinsics.compiled import Compilation
from webref.model.intrinsics.opencl import Comment, GenericType, OpenclBuiltin, Overload, Section
from webref.model.places import Place
from webref.model.source.corpus import OPENCL
from webref.queries.compiled.code import CompilesTo
from webref.queries.descriptions.passages import Explanation, explanation
from webref.queries.opencl.code import opencl_code
from webref.queries.opencl.libclc import Implementation, implementations
from webref.queries.page import EntryPage, unknown
from webref.queries.source.lines import Excerpt, excerpt
from webref.store.snapshot import Snapshot

NO_EXTENSION = "none"

_TYPE = re.compile(r"(?:__)?(\w+?)(2|3|4|8|16)?(?: \*)?$")
_FAMILY_NOISE = re.compile(r"(?<=[a-z])(?:2|3|4|8|16)(?=_|$)|_sat(?=_rt|$)|_rt[enpz]$|_explicit$")


class OverloadRow(Struct, gc=False):
    anchor: str
    prototype: str
    returns: str
    parameters: tuple[str, ...]
    extensions: tuple[str, ...]
    attributes: tuple[str, ...]
    versions: list[str]
    elements: list[str]  # its types without qualifiers and widths
    widths: list[int]  # of its vectors; 1 where it has none
    path: str
    line: int


class OpenclPage(EntryPage, kw_only=True):
    description: str | None
    description_source: str | None
    explanation: Explanation
    comments: list[Comment]
    sections: list[Section]
    signatures: list[Excerpt]
    generic_types: list[GenericType]
    attributes: dict[str, int]  # how many overloads have each
    overloads: list[OverloadRow]
    filters: dict[str, list[str]]  # the values that tell its overloads apart
    family: list[str]  # the names that differ only in width, rounding, saturation or `_explicit`
    implementations: Sequence[Place] = ()  # in libclc
    libclc: Sequence[Implementation] = ()
    compiled: list[Compilation]
    compiles_to: CompilesTo
    library: str  # whose code that is, in a sentence

    def joined_signatures(self) -> list[Excerpt]:
        """One excerpt for each file, which is much quicker to draw than one for each statement."""
        joined: dict[str, Excerpt] = {}
        for signature in self.signatures:
            joined.setdefault(signature.path, Excerpt(signature.path, [])).lines += signature.lines
        return list(joined.values())

    def by_need(self) -> dict[tuple[tuple[str, ...], tuple[str, ...]], list[OverloadRow]]:
        """The overloads under their extensions and versions, those that need the least first."""
        groups: dict[tuple[tuple[str, ...], tuple[str, ...]], list[OverloadRow]] = {}
        for row in sorted(self.overloads, key=lambda row: len(row.extensions)):
            groups.setdefault((row.extensions, tuple(row.versions)), []).append(row)
        return groups


def opencl_page(snapshot: Snapshot, name: str) -> OpenclPage:
    builtin = snapshot.facts.get(OpenclBuiltin, OPENCL, name) or unknown(snapshot, "opencl", OPENCL, name)
    rows, explained = list(_rows(builtin)), explanation(snapshot, OPENCL, name)
    libclc = implementations(snapshot, name, {element for row in rows for element in row.elements})
    code, library = opencl_code(snapshot, name)
    return OpenclPage(
        compiled=code.compiled,
        compiles_to=code.compiles_to,
        library=library,
        implementations=[own.place for own in libclc],
        libclc=libclc,
        unit=OPENCL,
        name=name,
        description=builtin.description or explained.description,
        description_source="the comments of opencl-c.h" if builtin.description else explained.source,
        explanation=explained,
        comments=builtin.comments,
        sections=builtin.sections,
        signatures=[excerpt(snapshot, step.path, step.line, step.last_line) for step in builtin.statements],
        generic_types=builtin.generic_types,
        attributes=dict(Counter(word for row in rows for word in row.attributes)),
        overloads=rows,
        filters={
            "type": sorted({element for row in rows for element in row.elements}),
            "width": [str(width) for width in sorted({width for row in rows for width in row.widths})],
            "version": sorted({version for row in rows for version in row.versions}),
            "extension": sorted(
                {extension for row in rows for extension in row.extensions or [NO_EXTENSION]}
            ),
        },
        family=[other for other in snapshot.cached(_families)[_FAMILY_NOISE.sub("", name)] if other != name],
    )


def _rows(builtin: OpenclBuiltin) -> Iterator[OverloadRow]:
    """An anchor is made of the parameters, so that it means the same overload in every snapshot."""
    seen: Counter[str] = Counter()
    for overload in builtin.overloads:
        words = re.findall(r"\w+", " ".join(overload.parameters).replace("*", "ptr").replace("__", ""))
        anchor = "-".join(("overload", *words))
        seen[anchor] += 1
        yield _row(builtin.name, overload, anchor if seen[anchor] == 1 else f"{anchor}-{seen[anchor]}")


def _row(name: str, overload: Overload, anchor: str) -> OverloadRow:
    types = [found for text in (overload.returns, *overload.parameters) if (found := _TYPE.search(text))]
    return OverloadRow(
        anchor=anchor,
        prototype=overload.prototype(name),
        returns=overload.returns,
        parameters=overload.parameters,
        extensions=overload.extensions,
        attributes=overload.attributes,
        versions=overload.versions,
        elements=sorted({found[1] for found in types}),
        widths=sorted({int(found[2]) for found in types if found[2]}) or [1],
        path=overload.path,
        line=overload.line,
    )


def _families(snapshot: Snapshot) -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for name in sorted(snapshot.entries.names("opencl", OPENCL), key=lambda name: (len(name), name)):
        families.setdefault(_FAMILY_NOISE.sub("", name), []).append(name)
    return families
