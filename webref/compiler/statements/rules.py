"""What a target says about its inline assembly: which constraint and C type stand for an operand.

A constraint counts only where each register that it can give is one that the operand takes. Any other would
compile by luck.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.instructions.instruction import Token
from webref.model.records.record import Record

INTEGERS = {8: "unsigned char", 16: "unsigned short", 32: "unsigned", 64: "unsigned long long"}
FLOATS = {16: "_Float16", 32: "float", 64: "double"}


@dataclass(frozen=True)
class Slot:
    """An operand where it stands in an instruction's text."""

    token: Token
    following: str  # the text right after it, such as `.4s`
    kind: Record  # its operand type
    register_class: str  # empty where it is no register
    bits: int
    mnemonic: str
    features: frozenset[str]  # of the processor


@dataclass(frozen=True)
class Binding:
    constraint: str
    type: str = ""  # none for a constant
    written: str = "%{}"  # in the text, around the operand's number


CONSTANT = Binding("n")


def vector(element: str, count: int) -> str:
    """In older clangs, only a typedef can have `ext_vector_type`."""
    bits = next(bits for bits, name in (*INTEGERS.items(), *FLOATS.items()) if name == element)
    return f"{element} __attribute__((vector_size({count * bits // 8})))" if count > 1 else element


class Rules:
    constants: Sequence[int] = (1, 0, 16)  # to try for immediates
    clobbers: ClassVar[dict[str, str]] = {}  # by the implicit register that is written
    ambient = re.compile(
        r"(?!)"
    )  # implicit registers that the compiler leaves alone, such as a rounding mode
    mentioned = re.compile(r"(?!)")  # those that the reader is told of; any other rules the record out
    withheld = re.compile(r"(?!)")  # records that use other registers than they state
    partly_written = re.compile(r"(?!)")  # those that can keep their result's old value, without saying so
    answering_later = re.compile(r"(?!)")  # those for whose results the code must wait

    def __init__(self, workshop: Workshop) -> None:
        self.workshop = workshop

    def setups(self) -> list[Setup]:
        """In the order in which they are tried."""
        return self.workshop.setups

    def tokens(self, record: Record, written: Sequence[Token]) -> Sequence[Token] | None:
        """The text without its optional parts, in the syntax that inline assembly has by default."""
        return [token for token in written if token.role != "optional"]

    def pseudos(self, real: str, features: frozenset[str] | None = None) -> Sequence[str]:
        """Those that stand for it on a processor with these features, or on any."""
        machine = self.workshop.machine
        own = machine.pseudos(real)
        return [each for each in own if features is None or not machine.unmet(each, features)] or own

    def oddness(self, record: Record) -> int:
        """The least odd of an opcode's forms is offered."""
        return 0

    def binding(self, slot: Slot) -> Binding | None:
        return None

    def fixed(self, register: str) -> Binding | None:
        """The constraint that stands for one implicit register."""
        return None
