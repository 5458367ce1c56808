"""An opcode as a statement of inline assembly."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact

# Those whose constraints webref knows. llc has no assembler for PTX, so nothing could check NVPTX's.
STATEMENT_TARGETS = frozenset({"AArch64", "AMDGPU", "RISCV", "X86"})


class Variable(Struct, frozen=True, gc=False):
    name: str
    type: str  # in C
    constraint: str  # with its `=`, `+` or `&`


class InlineAssembly(Fact, kw_only=True):
    """Named by the mnemonic. clang compiled the statement to that opcode."""

    kind: ClassVar[str] = "inline assembly"
    variables: tuple[Variable, ...]
    statement: str
    record: str  # whose operands gave the constraints
    cpu: str
    arguments: tuple[str, ...]  # that choose the processor and its features
    # The registers that it uses beside its operands, and that no constraint or clobber can stand for.
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    needs_wait: bool = False  # its results arrive later, and the compiler does not wait for them

    @property
    def declarations(self) -> list[str]:
        names: dict[str, list[str]] = {}
        for variable in self.variables:
            kind, star, _ = variable.type.partition(" *")
            names.setdefault(kind, []).append(star.strip() + variable.name)
        return [f"{kind} {', '.join(own)};" for kind, own in names.items()]
