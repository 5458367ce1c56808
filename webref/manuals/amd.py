"""AMD's machine-readable ISA: one XML file for each architecture."""

import io
import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, ParseError, iterparse

from webref.manuals.licences import licence_text
from webref.model.descriptions.passages import Edition, Topic, VendorManual
from webref.model.errors import WebrefError
from webref.text.lines import decode_text

_PAGE = "https://gpuopen.com/machine-readable-isa/"
_ROOT = re.compile(r"<Spec[\s>]")
_FACTS = ("Copyright", "License", "ReleaseDate", "ArchitectureName")


def read(files: Mapping[str, bytes]) -> Iterator[VendorManual]:
    for name, data in files.items():
        if _ROOT.search(decode_text(data[:4096])):
            try:
                yield _manual(name, data)
            except ParseError as error:
                raise WebrefError(f"AMD's manual {name} is damaged ({error}); get an intact copy") from error


def _manual(name: str, data: bytes) -> VendorManual:
    facts, topics = {}, []
    for _, element in iterparse(io.BytesIO(data)):
        if element.tag in _FACTS:
            facts[element.tag] = (element.text or "").strip()
        elif element.tag == "Instruction":
            topics.append(_topic(element))
        if element.tag in ("Instruction", "Encoding", "OperandType"):
            element.clear()
    described = tuple(topic for topic in topics if topic.text and all(topic.names))
    if not (title := facts.get("ArchitectureName")) or not described:
        raise WebrefError(f"{name} names no architecture, or describes no instruction; give AMD's ISA in XML")
    licence = facts.get("License") or "MIT"
    architecture = "".join(title.upper().removeprefix("AMD").split())
    return VendorManual(
        unit="AMDGPU",
        name=architecture,
        edition=Edition(
            title=f"{title} ISA",
            version=facts.get("ReleaseDate") or "undated",
            url=_PAGE,
            copyright=facts.get("Copyright", ""),
            licence=licence,
        ),
        licence_text=licence_text(licence),
        architecture=architecture,
        topics=described,
    )


def _topic(instruction: Element) -> Topic:
    aliases = instruction.iterfind("AliasedInstructionNames/InstructionName")
    lines = instruction.findtext("Description", "").strip().splitlines()
    return Topic(
        names=(instruction.findtext("InstructionName", "").strip().lower(),),
        aliases=tuple((alias.text or "").strip().lower() for alias in aliases),
        text="\n".join(line.strip() for line in lines),
    )
