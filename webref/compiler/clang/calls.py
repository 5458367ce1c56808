"""One call in C, and the function that wraps it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from string import ascii_lowercase

from webref.compiler.batches import FUNCTION
from webref.model.intrinsics.calls import Declaration, declarator

C = ("-xc", "-ffreestanding")
UNKNOWN_TYPE = "?"  # a result that clang has yet to be asked for


@dataclass(frozen=True)
class Call:
    """The wrapper passes its own parameters on, so that the code is the call's alone."""

    name: str
    declaration: Declaration
    head: tuple[str, ...] = ()  # the lines before the function; a batch has each of them once
    values: Mapping[int, str] = field(default_factory=dict)  # the arguments that are written out, by position
    requires: str = ""  # features, as Clang writes them
    builtins: tuple[str, ...] = ()  # that a header's name leads to
    prefix: str = ""  # stands before the wrapper's result
    attributes: str = ""  # stand after its parameters
    body: str = ""  # where the wrapper does not just return it, with {} for the call
    further: tuple[str, ...] = ()  # parameters that this body needs
    options: tuple[str, ...] = C  # of clang's, beginning with the language

    def passing(self, values: Mapping[int, str]) -> "Call":
        return replace(self, values={**self.values, **values})

    @property
    def source(self) -> str:
        """A blank line parts the head from the function."""
        returns = "void" if self.body else self.declaration.returns
        statement = self.statement if returns == "void" else f"return {self.expression};"
        function = f"{self.heading(returns, FUNCTION)} {{\n  {statement}\n}}\n"
        return "\n".join((*self.head, "", function)).lstrip()

    @property
    def statement(self) -> str:
        return (self.body or "{};").format(self.expression)

    @property
    def expression(self) -> str:
        positions = range(len(self.declaration.parameters))
        return f"{self.name}({', '.join(self.values.get(at) or _name(at) for at in positions)})"

    def heading(self, returns: str, name: str) -> str:
        passed = (
            declarator(parameter.type, _name(at))
            for at, parameter in enumerate(self.declaration.parameters)
            if at not in self.values
        )
        parts = (
            self.prefix,
            f"{declarator(returns, name)}({', '.join((*passed, *self.further)) or 'void'})",
            self.attributes,
        )
        return " ".join(filter(None, parts))


def _name(position: int) -> str:
    return ascii_lowercase[position] if position < len(ascii_lowercase) else f"z{position}"
