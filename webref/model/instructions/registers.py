"""Register classes."""

from typing import ClassVar

from webref.model.facts import Fact


class RegisterClassFact(Fact, kw_only=True):
    kind: ClassVar[str] = "register class"
    widths: tuple[int, ...]  # in bits: one for each hardware mode, or none where it cannot be told
    value_types: tuple[str, ...]
    members: tuple[tuple[str, str], ...] | None  # LLVM's name and the assembler's; None where not known
