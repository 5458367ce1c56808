"""Calling conventions, and lists of callee-saved registers."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.intrinsics.intrinsic import Quote
from webref.model.places import Place


class Test(Struct, frozen=True, omit_defaults=True):
    """That a value has one of some types, or else that some C++ is true."""

    types: tuple[str, ...] = ()
    cpp: str = ""


class Rule(Struct, kw_only=True, omit_defaults=True):
    tests: tuple[Test, ...]
    action: str  # its class in TargetCallingConv.td, such as CCAssignToReg
    registers: tuple[str, ...] = ()
    shadows: tuple[str, ...] = ()
    size: int = 0  # of a stack slot, in bytes; with `alignment`, 0 stands for that of the type
    alignment: int = 0
    operand: str = ""  # the type, the convention or the C++ function that the action names


class CallingConvention(Fact, kw_only=True):
    kind: ClassVar[str] = "calling-convention"
    place: Place
    comment: Quote | None
    is_save_list: bool  # a CalleeSavedRegs
    is_custom: bool = False  # written in C++
    rules: tuple[Rule, ...] = ()
    saved: tuple[str, ...] = ()
    preserved: tuple[str, ...] = ()  # across a call, though the callee does not save them

    @property
    def delegates(self) -> list[str]:
        return list(dict.fromkeys(rule.operand for rule in self.rules if rule.action == "CCDelegateTo"))

    @property
    def own_registers(self) -> list[str]:
        assigned = (name for rule in self.rules for name in rule.registers)
        return list(dict.fromkeys((*self.saved, *assigned)))
