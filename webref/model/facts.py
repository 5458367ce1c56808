"""The four things that the catalog hands to the store: facts, entries, links and notices."""

from typing import ClassVar, TypeAlias

from msgspec import Struct

from webref.model.kinds import EntryKind
from webref.model.places import Place


class Named(Struct, kw_only=True):
    unit: str
    name: str


class Fact(Named, kw_only=True):
    """Something worked out at indexing time, stored whole and fetched by its kind, unit and name.

    Facts are stored with their attributes' names. So that old snapshots keep opening, an attribute added
    later needs a default, and none is renamed.
    """

    kind: ClassVar[str]


class Entry(Struct, kw_only=True, omit_defaults=True):
    """Something that search finds and that lists show. A file's or a symbol's unit is empty."""

    kind: EntryKind
    unit: str
    name: str
    summary: str = ""  # one line beside the name: a signature, the syntax, a class
    description: str = ""  # plain prose quoted from the tree; searchable
    aliases: tuple[str, ...] = ()  # other spellings that find exactly this entry
    variants: tuple[str, ...] = ()  # the records that it stands for, such as an opcode's
    targets: tuple[str, ...] = ()  # units beside its own that `target:` finds it under
    facets: dict[str, tuple[str, ...]] = {}  # what its list filters by; the facet `cpu` also serves `cpu:`
    # Where the facet `cpu` comes from compiling: the processors known to lack it. The others are unknown.
    lacking: tuple[str, ...] = ()
    part_of: str = ""  # the entry that stands for it in lists; search finds it only by its name's start

    @property
    def is_foreign(self) -> bool:
        """Whether it is an intrinsic of a target that is not indexed."""
        prefixes = tuple(f"llvm.{prefix}." for prefix in self.facets.get("target", ()))
        return self.kind == "intrinsic" and not self.targets and self.name.startswith(prefixes)


class Link(Struct, frozen=True, kw_only=True):
    """A relation that can be followed from either end, also between units."""

    relation: str
    source_unit: str
    source: str
    target_unit: str
    target: str
    place: Place | None = None  # the line that states it
    note: str = ""


class Notice(Struct, frozen=True):
    """Something that could not be worked out for a unit, shown on the snapshot's home page."""

    unit: str
    text: str


Finding: TypeAlias = Fact | Entry | Link | Notice
