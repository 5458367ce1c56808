"""The constraints and the operand modifiers of inline assembly."""

from typing import ClassVar, Literal

from msgspec import Struct

from webref.model.facts import Entry, Fact
from webref.model.intrinsics.intrinsic import Passage
from webref.model.places import Place


class Meaning(Struct, frozen=True):
    scope: str  # LangRef's heading, such as ARM's Thumb1 mode; empty in its list for all targets
    passage: Passage


class AsmCode(Fact, kw_only=True):
    entry_kind: ClassVar[Literal["constraint", "modifier"]]
    meanings: tuple[Meaning, ...]  # none where LangRef leaves it out, and only llc knows it
    place: Place

    @property
    def description(self) -> str:
        """With the scope of each meaning, where they differ by the processor's mode."""
        if len(self.meanings) == 1:
            return self.meanings[0].passage.text
        return " ".join(f"{meaning.scope}: {meaning.passage.text}" for meaning in self.meanings)

    @property
    def written(self) -> tuple[str, str]:
        """In C, and in IR."""
        raise NotImplementedError

    def spellings(self) -> tuple[str, ...]:
        return self.written

    def entry(self, description: str = "") -> Entry:
        is_own = any(meaning.scope for meaning in self.meanings)
        listed = "for this target" if is_own else "for all targets" if self.meanings else "not at all"
        return Entry(
            kind=self.entry_kind,
            unit=self.unit,
            name=self.name,
            summary=self.written[0],
            description=description or self.description,
            aliases=self.spellings(),
            facets={"in LangRef": (listed,)},
        )


class Constraint(AsmCode, kw_only=True):
    kind: ClassVar[str] = "constraint"
    entry_kind = "constraint"

    @property
    def written(self) -> tuple[str, str]:
        return f'"{self.name}"', f'"{in_ir(self.name)}"'

    def spellings(self) -> tuple[str, ...]:
        return tuple(f"{prefix}{self.name}" for prefix in ("=", "+", "=&"))


class Modifier(AsmCode, kw_only=True):
    kind: ClassVar[str] = "modifier"
    entry_kind = "modifier"

    @property
    def written(self) -> tuple[str, str]:
        return f"%{self.name}0", f"${{0:{self.name}}}"


class Allocation(Struct, frozen=True, kw_only=True):
    """What llc gives an input of one type."""

    type: str  # as in IR
    processors: tuple[str, ...]
    register_class: str = ""
    count: int = 1  # of that class's registers
    registers: tuple[str, ...] = ()  # as in MIR, where the constraint fixes them


class Printing(Struct, frozen=True, kw_only=True):
    """How llc prints one operand."""

    constraint: str
    operand: str  # as in IR
    plain: str
    modified: str


class Probe(Fact, kw_only=True):
    """What llc made of a code. Named by its kind of entry, a slash and the code."""

    kind: ClassVar[str] = "asm probe"
    tool: str
    processors: tuple[str, ...]  # that were tried
    handled_at: Place | None = None  # in the target's C++
    allocations: tuple[Allocation, ...] = ()
    printings: tuple[Printing, ...] = ()

    @property
    def gist(self) -> str:
        """In place of a description."""
        if self.printings:
            changed = [row for row in self.printings if row.modified != row.plain] or self.printings
            return f"Not in LangRef. With it, llc prints {changed[0].plain} as {changed[0].modified}."
        given = (row.register_class or " and ".join(row.registers) for row in self.allocations)
        return f"Not in LangRef. llc gives it {', '.join(dict.fromkeys(given))}."


def in_ir(constraint: str) -> str:
    """There a longer code has a prefix that gives its length."""
    prefix = {1: "", 2: "^"}.get(len(constraint), f"@{len(constraint)}")
    return prefix + constraint
