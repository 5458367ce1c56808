"""Reads llvm/docs/AMDGPU: a list of instructions for each generation, and a small page for each operand.

The lists are generated, an instruction to a line, and are too long to give to docutils.
"""

import re
from collections.abc import Iterable, Iterator

from webref.catalog.context import Context
from webref.catalog.manuals import Manual
from webref.model.facts import Notice
from webref.model.instructions.operand_syntax import LabelledText, SyntaxLine
from webref.model.places import Place
from webref.sources.layout import DOCS
from webref.text.lines import split_lines

_LIST = re.compile(rf"{DOCS}/AMDGPU/AMDGPUAsmGFX(\d\d?)(\w\w)?\.\w+")
_NOTES = re.compile(rf"{DOCS}/AMDGPU(?:/gfx\w+|ModifierSyntax)\.\w+")
_TITLE = re.compile(r"^Syntax of (.+) Instructions$", re.MULTILINE)
_REFERENCE = re.compile(r":ref:`([^`<]*)<([^`>]*)>`")


def documented_syntax(context: Context) -> Iterator[SyntaxLine | Notice]:
    unit, paths = context.unit.name, instruction_lists(context.files)
    for path in paths:
        yield from (lines := list(syntax_lines(path, context.text(path) or "")))
        if not lines:
            yield Notice(unit, f"webref finds no instruction's syntax in {path}.")
    if not paths and context.provenance.llvm_version:
        lists = f"{DOCS}/AMDGPU/AMDGPUAsmGFX*"
        yield Notice(unit, f"Opcodes have only their records' syntax, as the tree has no {lists}.")


def instruction_lists(paths: Iterable[str]) -> list[str]:
    """The newest generation first."""
    found = filter(None, map(_LIST.fullmatch, paths))
    return [path[0] for path in sorted(found, key=lambda path: (int(path[1]), path[2] or ""), reverse=True)]


def note_files(paths: Iterable[str]) -> list[str]:
    return list(filter(_NOTES.fullmatch, paths))


def syntax_lines(path: str, text: str) -> Iterator[SyntaxLine]:
    title = _TITLE.search(text)
    generation = title[1] if title else path.rpartition("Asm")[2].removesuffix(".rst")
    encoding = previous = ""
    is_listing = False
    for number, line in enumerate(split_lines(text), 1):
        if line.startswith("--"):
            encoding = previous
        if line[:1].strip():
            is_listing = line.startswith(".. parsed-literal::")
        elif is_listing and line.lstrip()[:1].islower():
            yield SyntaxLine(generation, encoding, _pieces(line), Place(path, number))
        previous = line


def labelled_texts(path: str, text: str) -> Iterator[LabelledText]:
    """Each section that has a label, up to the next heading."""
    return (section for section in Manual(path, text).sections() if section.label)


def _pieces(line: str) -> list[tuple[str, str]]:
    parts = _REFERENCE.split(" ".join(line.split()))
    pieces = [(parts[0], "")]
    for text, label, following in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        pieces += (text, label), (following, "")
    return pieces
