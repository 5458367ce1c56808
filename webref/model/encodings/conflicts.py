"""Instructions that a disassembler could not tell apart."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact


class Conflict(Struct, frozen=True):
    records: tuple[str, ...]
    report: str  # in llvm-tblgen's words


class DecodingConflicts(Fact, kw_only=True):
    """What llvm-tblgen says as it generates a unit's disassembler. Its name is empty."""

    kind: ClassVar[str] = "decoding conflicts"
    conflicts: tuple[Conflict, ...]
    failure: str = ""  # why it gave no answer
