"""A pass of the code generator, and the order in which llc runs a target's passes."""

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.places import Place

PASS = "pass"
# From a pass to an option. The link's place is the line that tests the option where the pass is added.
HAS_OPTION = "has-option"

# What a pass works on. It is empty where that is not known.
Work: TypeAlias = Literal["IR", "MIR", "analysis", ""]


class PassFact(Fact, kw_only=True):
    """Its name is the one that -run-pass takes, where it has one. The unit is empty."""

    kind: ClassVar[str] = PASS
    titles: tuple[str, ...] = ()  # what crashes and dumps call it, llc's own first
    is_registered: bool = True  # with the legacy pass manager, which llc uses
    new_names: tuple[str, ...] = ()  # for -passes, which is the new pass manager's
    classes: tuple[str, ...] = ()
    debug_type: str = ""
    work: Work = ""
    place: Place | None = None  # None where its source is not in the snapshot
    comment: str = ""  # at the head of its file
    tests: tuple[Place, ...] = ()  # the first RUN line that names it, in each of the most telling tests
    test_count: int = 0

    @property
    def description(self) -> str:
        """Its title, and the first paragraph of the comment."""
        paragraph = " ".join(self.comment.partition("\n\n")[0].split())
        return ". ".join(filter(None, (*(title.rstrip(".") for title in self.titles[:1]), paragraph)))


class PipelineStep(Struct):
    name: str
    title: str
    work: Work  # empty for a pass that is not registered


class Pipeline(Struct, frozen=True):
    level: str  # llc's options, such as -O2
    arguments: tuple[str, ...]  # all that llc was given, but for the option that prints the passes
    steps: tuple[PipelineStep, ...]


class Pipelines(Fact, kw_only=True):
    """A unit's. The name is empty."""

    kind: ClassVar[str] = "pipelines"
    llc_version: str
    pipelines: tuple[Pipeline, ...]
