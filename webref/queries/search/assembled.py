"""What llvm-mc says of a pasted line of assembly, since its operands decide what it is and who takes it."""

from contextlib import suppress
from dataclasses import dataclass

from webref.model.errors import BadInputError, ToolError
from webref.queries.arguments import Window
from webref.queries.encodings.encode import encode_page
from webref.queries.encodings.requests import Detail, EncodeRequest
from webref.queries.instructions.target import target_of
from webref.search.entries.matching import FoundEntries, Hit
from webref.search.index.name_rows import reading_of
from webref.search.pasted.shapes import ASSEMBLY, MESSAGE
from webref.store.snapshot import Snapshot


@dataclass
class Assembled:
    line: str
    processors: list[str] | None  # that take it; None where they were not compared
    needs: str | None = None
    refusal: str | None = None  # where none does
    meant: Hit | None = None  # where it is another opcode than the one that is spelled so


def assembled(snapshot: Snapshot, entries: FoundEntries, *, compares_any: bool) -> Assembled | None:
    """The processors are compared for an error's line, and with `compares_any` for any line."""
    subject, entry = entries.ranking.subject, entries.best and entries.best.entry
    if not (subject and subject.is_sure and subject.is_verbatim and entry and entry.kind == "opcode"):
        return None
    if subject.what not in (ASSEMBLY, MESSAGE) or " " not in subject.line:
        return None
    stored = (snapshot.entries.get("opcode", entry.unit, name) for name in subject.spellings)
    others = {own.name: own for own in stored if own and own.name != entry.name}
    compares = compares_any or subject.what == MESSAGE
    if not (compares or others):
        return None
    with suppress(BadInputError, ToolError):  # there is no llvm-mc for it
        page = encode_page(
            snapshot, entry.unit, EncodeRequest(subject.line), Window(0, 1), Detail(compares=compares)
        )
        found = Assembled(subject.line, None)
        for instruction in page.instructions:
            found.needs = instruction.needs
            if other := others.get(instruction.mnemonic or ""):
                found.meant = Hit(other, [], reading.text if (reading := reading_of(other)) else None)
        if compares and page.is_complete and (page.compared or page.errors):
            taking = {cpu for line in page.compared for own in line.encodings for cpu in own.processors}
            found.processors = [cpu for cpu in target_of(snapshot, entry.unit).processors if cpu in taking]
            found.refusal = page.errors[0].message if page.errors else None
        return found
    return None
