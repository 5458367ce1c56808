"""The RISC-V unified database: one YAML file for each instruction."""

import re
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct

from webref.manuals.asciidoc import plain_text
from webref.manuals.conditions import with_conditions_in_words
from webref.manuals.files import content_digest
from webref.manuals.licences import licence_text
from webref.model.descriptions.passages import Edition, Topic, VendorManual
from webref.model.errors import WebrefError
from webref.text.lines import decode_text

REPOSITORY = "https://github.com/riscv-software-src/riscv-unified-db"
COMMIT = "d1ca439e62765097ce3ac2431ded3bc6c3196a1f"
DIGEST = "10846069cf5508fb311465c63dc16e88f736d4f99710cec399152bc57759152f"  # of `instruction_files`

_FOLDER = "spec/std/isa/inst/"
_LICENCE = "BSD-3-Clause-Clear"
_KIND = re.compile(rb"""^kind: *["']?instruction\b""", re.MULTILINE)
_COPYRIGHT = re.compile(r"^# *(Copyright .*\S)", re.MULTILINE)
_PLACEHOLDER = re.compile(r"No (description|synopsis) available\.?", re.IGNORECASE)


class _Statement(Struct):
    text: str


class _Instruction(Struct):
    name: str
    long_name: str = ""
    description: str | list[_Statement] = ""


def instruction_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Of a whole checkout, only the standard instructions."""
    standard = {name: data for name, data in files.items() if _FOLDER in name}
    return {name: data for name, data in (standard or files).items() if _KIND.search(data)}


def read(files: Mapping[str, bytes]) -> Iterator[VendorManual]:
    if not (wanted := instruction_files(files)):
        return
    texts = {name: decode_text(data) for name, data in wanted.items()}
    holders = dict.fromkeys(line for text in texts.values() for line in _COPYRIGHT.findall(text))
    digest = content_digest(wanted)
    yield VendorManual(
        unit="RISCV",
        name="unified database",
        edition=Edition(
            title="RISC-V Unified Database",
            version=f"commit {COMMIT[:12]}" if digest == DIGEST else f"a copy with the digest {digest[:12]}",
            url=REPOSITORY,
            copyright="\n".join(holders),
            licence=_LICENCE,
        ),
        licence_text=licence_text(_LICENCE),
        topics=tuple(filter(None, (_topic(name, text) for name, text in texts.items()))),
    )


def _topic(file: str, text: str) -> Topic | None:
    try:
        instruction = msgspec.yaml.decode(text, type=_Instruction)
    except msgspec.DecodeError as error:
        cause = " ".join(str(error).split())[:200]
        raise WebrefError(f"RISC-V's manual {file} is damaged ({cause}); get an intact copy") from error
    written = instruction.description
    body = written if isinstance(written, str) else "\n\n".join(statement.text for statement in written)
    if not body.strip() or _PLACEHOLDER.fullmatch(body.strip()):
        return None
    title = plain_text(instruction.long_name).removesuffix(".")
    lead = f"{title}. " if title and not _PLACEHOLDER.fullmatch(title) else ""
    return Topic(names=(instruction.name.lower(),), text=lead + plain_text(with_conditions_in_words(body)))
