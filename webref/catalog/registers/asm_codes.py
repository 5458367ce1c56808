"""The constraints and the operand modifiers that LangRef lists for a target."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator

from webref.catalog import manuals, rst
from webref.catalog.context import Context
from webref.model.facts import Finding, Notice
from webref.model.intrinsics.intrinsic import Passage
from webref.model.places import Place
from webref.model.registers.asm_codes import Constraint, Meaning, Modifier
from webref.model.source.corpus import Unit
from webref.sources.layout import DOCS, MANUAL_SUFFIXES
from webref.targets.known import TARGETS

_SECTIONS = {Constraint: "Supported Constraint Code List", Modifier: "Asm template argument modifiers"}
# Both of LangRef's formats write these lists alike. Finding them in a parse of all of it would take seconds.
_NEXT_SECTION = re.compile(r"^#+ |^\S.*\n[\"^=-]{4,}$", re.MULTILINE)
_PIECE = re.compile(
    r"^(?P<heading>\w.*):$"
    r"|^[-*] (?P<codes>(?:`+[^`\n]+`+(?:,?\s+or\s+|,\s*)?)+): (?P<text>.*\n(?:\n* +\S.*\n)*)",
    re.MULTILINE,
)
_CODE = re.compile(r"`+([^`]+)`+")
_COMMON = re.compile(r"all targets|Target-independent")


def derive(context: Context) -> Iterator[Finding]:
    unit, paths = context.unit, (f"{DOCS}/LangRef{suffix}" for suffix in MANUAL_SUFFIXES)
    path = next((path for path in paths if path in context.files), None)
    if not (unit.target and path and context.records.of_class("Register")):
        return
    text = context.text(path) or ""
    for kind, title in _SECTIONS.items():
        meanings: dict[str, list[Meaning]] = defaultdict(list)
        for code, meaning in _listed(unit, path, text, title):
            meanings[code].append(meaning)
        if not meanings and "Inline Assembler Expressions" in text:
            yield Notice(unit.name, f"No {kind.kind}s are described: webref finds none in {path}.")
        for code, found in meanings.items():
            # A target's own meaning replaces the common one: on AMDGPU `s` is a register, and no symbol.
            own = tuple(each for each in found if each.scope) or tuple(found)
            fact = kind(unit=unit.name, name=code, meanings=own, place=own[0].passage.place)
            yield from (fact, fact.entry())


def _listed(unit: Unit, path: str, text: str, title: str) -> Iterator[tuple[str, Meaning]]:
    start = re.search(rf"^(?:#+ )?{title}\n(?:[\"^]+\n)?", text, re.MULTILINE)
    if start is None:
        return
    end = _NEXT_SECTION.search(text, start.end())
    first_line, scope = text.count("\n", 0, start.end()) + 1, None
    for piece in _PIECE.finditer(text, start.end(), end.start() if end else len(text)):
        if heading := piece["heading"]:
            scope = "" if _COMMON.search(heading) else heading if _is_about(unit, heading) else None
        elif scope is not None:
            document = manuals.parse(path, _unindented(piece["text"]))
            place = Place(path, first_line + text.count("\n", start.end(), piece.start()))
            passage = Passage(rst.to_text(document), rst.to_html(document), place)
            yield from ((code, Meaning(scope, passage)) for code in _CODE.findall(piece["codes"]))


def _unindented(item: str) -> str:
    first, _, rest = item.partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}"


def _is_about(unit: Unit, heading: str) -> bool:
    """R600 lies in AMDGPU's folder, and has none of its codes."""
    target = unit.known_target
    names = {unit.name, target.name, *(() if target.folder in TARGETS else (target.folder,))}
    words = re.findall(r"\w+", heading.replace("-", "").lower())
    return any(name.lower() in words for name in names)
