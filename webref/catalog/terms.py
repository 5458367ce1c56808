"""The terms that LangRef and the targets' manuals define, in lists, tables and sections.

They are cut out as text: docutils would take many seconds over these manuals' tables.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePosixPath
from textwrap import dedent

from webref.catalog.context import Context
from webref.catalog.list_tables import list_tables
from webref.catalog.manuals import Manual
from webref.model.descriptions.terms import Definition, ManualTerm
from webref.model.facts import Entry, Finding, Notice
from webref.model.instructions.operand_syntax import LabelledText
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS
from webref.sources.layout import DOCS

_KNOWN_TO_DEFINE = ("LangRef", "AMDGPUUsage", "AMDGPUModifierSyntax")
_REPEATING = "Constant Expressions"  # its terms are instructions
_POINTER = "See a description"  # to the section that has the text
_ITEM = re.compile(r'^("?`.*)\n(?:\n?:|  )  ?((?:.*\n)(?:[ \t]*\n|  .*\n)*)', re.MULTILINE)
# Under a heading that is too low to begin a section.
_DIRECTIVE = re.compile(r"^(\.\w.*)\n\+{4,}\n((?:(?!.+\n\+{4}).*\n)*)", re.MULTILINE)
_TABLE = re.compile(r"^( *=+(?: +=+)+) *\n(.+)\n(?:.+\n)*?\1 *\n((?:.*\n)+?)\1 *$", re.MULTILINE)
_NAME = re.compile(r'"?(?!llvm\.)(\.?[A-Za-z][\w.-]*\w)(?![\w.{-]|:(?![\d{\[]))')
_JOINED = re.compile(r"[_.-]")  # a table's first column also holds plain English
_MODIFIER_VALUE = re.compile(r"[a-z]+_[a-z_]+(?::|$)")
_MARKUP = re.compile(r"(?::\w+:|\{\w+\})`([^`<]*?)\s*(?:<[^`>]*>)?`|`+|\*+(?=\w)|(?<=\w)\*+| ?\[[A-Z-]+\]_")
_NO_PROSE = re.compile(r"\.\. |```|:::|===|---|\||::$")


def derive(context: Context) -> Iterator[Finding]:
    if context.unit.name != INTRINSICS:
        return
    stems = (PurePosixPath(path).stem for path in context.files if path.startswith(f"{DOCS}/"))
    found: defaultdict[str, list[Definition]] = defaultdict(list)
    for stem in ("LangRef", *(stem for stem in stems if stem.endswith(("Usage", "ModifierSyntax")))):
        if manual := Manual.find(context, stem):
            terms = _terms(manual, context.text(manual.path) or "")
            for name, definition in terms:
                found[name].append(definition)
            if not terms and stem in _KNOWN_TO_DEFINE:
                yield Notice(INTRINSICS, f"webref finds no attribute or other term in {manual.path}.")
    for name, definitions in found.items():
        first = definitions[0]
        yield ManualTerm(unit=INTRINSICS, name=name, definitions=tuple(definitions))
        yield Entry(
            kind="term",
            unit=INTRINSICS,
            name=name,
            summary=first.section,
            description=first.paragraphs[0],
            facets={"manual": tuple(dict.fromkeys(PurePosixPath(d.place.path).stem for d in definitions))},
        )


def _terms(manual: Manual, whole: str) -> list[tuple[str, Definition]]:
    """In Markdown a section also holds those below it, and a term belongs to the innermost."""
    sections = (section for section in manual.sections() if section.title != _REPEATING)
    terms = (term for section in sections for term in _definitions(section, whole))
    return list({(name, definition.place): (name, definition) for name, definition in terms}.values())


def _definitions(section: LabelledText, whole: str) -> Iterator[tuple[str, Definition]]:
    body, start = section.body + "\n", 0
    items = ((item.start(), item[1], item[2]) for item in _ITEM.finditer(body))
    is_modifier = "ModifierSyntax" in section.place.path and section.title.islower()
    if is_modifier:  # its table can name values of its own, as dpp_ctrl's has row_shr
        values = (row for row in _rows(body) if _MODIFIER_VALUE.match(row[1]))
        defined = [(0, section.title, body), *(row for row in values if not row[1].startswith(section.title))]
    else:
        defined = [*items, *_rows(body)]
    directives = list(_directives(section.title, body))
    for at, written, text in (*defined, *directives):
        name, paragraphs = _NAME.match(_plain(written)), _paragraphs(text)
        is_telling = name and (is_modifier or len(name[1]) > 2)  # `cc 10` and `cc 11` are two conventions
        if name and is_telling and paragraphs and not paragraphs[0].startswith(_POINTER):
            start = start or whole.count("\n", 0, whole.find(section.body.rstrip())) + 1
            place = Place(section.place.path, start + body.count("\n", 0, at))
            is_directive = (at, written, text) in directives
            heading = "Modifier" if is_modifier else "Assembler" if is_directive else _plain(section.title)
            yield name[1], Definition(_plain(written), heading, paragraphs, place)


def _directives(title: str, body: str) -> Iterator[tuple[int, str, str]]:
    """The assembler's directives and symbols, which have a heading each."""
    if _plain(title).startswith("."):
        yield 0, title, body
    yield from ((part.start(), part[1], part[2]) for part in _DIRECTIVE.finditer(body))


def _rows(body: str) -> Iterator[tuple[int, str, str]]:
    """Where each row of a table starts, its first column, and its last."""
    for start, heading, written, text in (*_simple_rows(body), *_list_rows(body)):
        if written and _JOINED.search(_plain(written).partition(" ")[0]):
            label = "" if heading in ("", "Description") else f"{heading}: "
            yield start, written, label + text if text.strip() else ""


def _list_rows(body: str) -> Iterator[tuple[int, str, str, str]]:
    offsets = [0, *(end.end() for end in re.finditer("\n", body))]
    for table in list_tables(body):
        for row in table.rows[1:]:
            yield offsets[row[0].line], table.rows[0][-1].text, row[0].lines[0].strip(), row[-1].text


def _simple_rows(body: str) -> Iterator[tuple[int, str, str, str]]:
    for table in _TABLE.finditer(body):
        columns = [column.start() for column in re.finditer("=+", table[1])]
        heading = table[2][columns[-1] :].strip()
        for row in re.finditer(rf"^ {{{columns[0]}}}\S.*\n(?:(?: {{{columns[1]}}}.*| *)\n)*", table[3], re.M):
            written = row[0][: columns[1]].partition("\n")[0].strip()
            text = "\n".join(line[columns[-1] :] for line in row[0].split("\n"))
            yield table.start(3) + row.start(), heading, written, text


def _paragraphs(text: str) -> tuple[str, ...]:
    pieces = filter(None, (piece.strip() for piece in re.split(r"\n\s*\n", dedent(text))))
    return tuple(map(_plain, takewhile(lambda piece: not _NO_PROSE.search(piece), pieces)))


def _plain(text: str) -> str:
    return " ".join(_MARKUP.sub(r"\1", text).split())
