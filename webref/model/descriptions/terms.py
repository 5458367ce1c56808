"""Attributes, directives and constants, as LLVM's manuals define them."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.places import Place


class Definition(Struct, frozen=True):
    written: str  # with its arguments, as the manual has it
    section: str
    paragraphs: tuple[str, ...]  # plain text, up to the first example or table
    place: Place


class ManualTerm(Fact, kw_only=True):
    kind: ClassVar[str] = "term"
    definitions: tuple[Definition, ...]
