"""What vendors say: their manuals, the passages that describe an entry, and each processor's products."""

import re
from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.markup import WebAddress
from webref.model.places import Place


class Edition(Struct, frozen=True, kw_only=True):
    """Which manual a text is from, and the terms under which it is shown."""

    title: str
    version: str
    url: WebAddress
    copyright: str
    licence: str  # its SPDX identifier


class Topic(Struct, frozen=True, kw_only=True):
    """A manual's text about one instruction, or about a family of functions."""

    names: tuple[str, ...]  # in LLVM's case
    aliases: tuple[str, ...] = ()
    text: str  # plain, with a blank line between paragraphs


class VendorManual(Fact, kw_only=True):
    """Stored whole, so that indexing again keeps it. Its unit is the one that it is about."""

    kind: ClassVar[str] = "manual"
    edition: Edition
    licence_text: str = ""  # where the licence asks for a copy
    architecture: str = ""  # where it is about some of the unit's processors
    topics: tuple[Topic, ...]


class ManualUse(Fact, kw_only=True):
    """How a manual's topics joined the entries of its unit."""

    kind: ClassVar[str] = "manual use"
    edition: Edition
    licence_text: str
    described: int  # entries
    unjoined: tuple[str, ...]  # the topics that fit no entry


class VendorText(Struct, frozen=True):
    edition: Edition
    text: str
    processors: tuple[str, ...]  # empty where it is about all
    called: str  # the manual's name for it, where that is another


class VendorTexts(Fact, kw_only=True):
    """For one opcode or OpenCL builtin."""

    kind: ClassVar[str] = "vendor texts"
    texts: tuple[VendorText, ...]


class Cited(Struct, frozen=True):
    """A product or a document, with the line of the tree or else the web page that names it."""

    name: str
    place: Place | None = None
    url: WebAddress = ""


class Hardware(Fact, kw_only=True):
    """What a processor is sold as, and where its vendor describes it."""

    kind: ClassVar[str] = "hardware"
    architecture: str
    products: tuple[Cited, ...]
    documents: tuple[Cited, ...]
    nicknames: tuple[str, ...] = ()  # only to be searched for, as they cite no source

    @property
    def aliases(self) -> tuple[str, ...]:
        """What people call the processor."""
        names = (name for product in self.products for name in (short_name(product.name), product.name))
        return tuple(filter(None, dict.fromkeys((self.architecture, *names, *self.nicknames))))


def short_name(product: str) -> str:
    """As people say it: `MI250X`, `RX 7900 XTX`."""
    short = re.sub(r"(?i)^(AMD )?(Radeon )?(Instinct )?| Accelerator$", "", product)
    return short if re.search(r"\d", short) else product
