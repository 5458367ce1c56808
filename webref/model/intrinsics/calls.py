"""Functions as C declares them, and the IR that Clang makes of a call."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.intrinsics.positions import argument_called

# From a builtin's or a C intrinsic's `subject` to an intrinsic that its compiled call has in its IR.
CALLS = "calls intrinsic"
# From a C intrinsic's `subject` to a builtin that its definition calls.
WRAPS = "wraps builtin"


class Parameter(Struct, frozen=True, omit_defaults=True, gc=False):
    type: str
    name: str = ""
    is_constant: bool = False
    range: tuple[int, int] | None = None  # its lowest and highest value, where Clang states them
    rule: str = ""  # what else Clang says of a wrong value

    @property
    def values(self) -> str:
        return " from {} to {}".format(*self.range) if self.range else self.rule and f": {self.rule}"


class Declaration(Struct, frozen=True, omit_defaults=True, gc=False):
    returns: str
    parameters: tuple[Parameter, ...]

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(parameter.type for parameter in self.parameters)

    @property
    def constants(self) -> list[str]:
        """A sentence for each parameter that must be a constant."""
        return [
            f"{argument_called(position, each.name)} must be a constant{each.values}."
            for position, each in enumerate(self.parameters)
            if each.is_constant
        ]

    def text(self, name: str) -> str:
        parameters = ", ".join(declarator(each.type, each.name) for each in self.parameters)
        return f"{declarator(self.returns, name)}({parameters or 'void'})"


class BuiltinCall(Fact, kw_only=True):
    """What the one call of a builtin showed, where Clang accepted it."""

    kind: ClassVar[str] = "builtin call"
    declaration: Declaration
    ir: str  # the body of the function that holds the call, once optimised


def declarator(type_name: str, name: str) -> str:
    return f"{type_name}{'' if type_name.endswith('*') else ' '}{name}".rstrip()
