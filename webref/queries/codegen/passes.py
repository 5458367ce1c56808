"""A pass of the code generator."""

from collections.abc import Iterator

from msgspec import Struct, structs

from webref.model.codegen.options import OptionFact
from webref.model.codegen.passes import HAS_OPTION, PassFact, PipelineStep, Work
from webref.model.places import Place
from webref.queries.codegen.lookup import entry_called
from webref.queries.codegen.option import Usage
from webref.queries.codegen.pipeline import all_pipelines, is_shown
from webref.queries.page import EntryPage
from webref.store.snapshot import Snapshot


class PassOption(Struct):
    name: str
    description: str
    default: str | None
    place: Place | None  # of the line that tests it to add the pass; None where they only share a file


class Position(Struct):
    """One of the times that a pipeline runs the pass. Its neighbours are no analyses."""

    unit: str
    level: str
    step: int  # counted from 1, with the analyses
    before: str | None  # the pass that runs before it
    after: str | None


class PassPage(EntryPage, kw_only=True):
    """The fields that it shares with `PassFact` are explained there."""

    description: str
    place: Place | None
    titles: tuple[str, ...]
    is_registered: bool
    new_names: tuple[str, ...]
    classes: tuple[str, ...]
    debug_type: str
    work: Work
    comment: str
    tests: tuple[Place, ...]
    test_count: int
    positions: list[Position]
    has_pipelines: bool  # whether the snapshot has any
    usage: list[Usage]
    options: list[PassOption]


def pass_page(snapshot: Snapshot, name: str) -> PassPage:
    entry = entry_called(snapshot, "pass", name)
    fact = snapshot.facts.get(PassFact, "", entry.name)
    assert fact
    links = snapshot.links.outgoing(HAS_OPTION, [fact.name])
    options = snapshot.facts.many(OptionFact, "", (link.target for link in links))
    return PassPage(
        **structs.asdict(structs.replace(fact, unit=entry.unit)),
        description=fact.description,
        positions=list(_positions(snapshot, fact.name)),
        has_pipelines=bool(all_pipelines(snapshot)),
        usage=_usage(fact, snapshot.unit(entry.unit).known_target.triple),
        options=[
            PassOption(
                link.target, options[link.target].description, options[link.target].default, link.place
            )
            for link in links
        ],
    )


def _positions(snapshot: Snapshot, name: str) -> Iterator[Position]:
    def nearest(steps: tuple[PipelineStep, ...]) -> str | None:
        return next((step.name for step in steps if is_shown(step)), None)

    for own in all_pipelines(snapshot):
        for line in own.pipelines:
            for at in (at for at, step in enumerate(line.steps) if step.name == name):
                before, after = nearest(line.steps[:at][::-1]), nearest(line.steps[at + 1 :])
                yield Position(own.unit, line.level, at + 1, before, after)


def _usage(fact: PassFact, triple: str) -> list[Usage]:
    """Only for a pass that llc printed under this name."""
    if fact.work not in ("IR", "MIR"):
        return []
    llc = f"llc -mtriple={triple}" if triple else "llc"
    usage = [Usage("See what it does", f"{llc} -print-before={fact.name} -print-after={fact.name} in.ll")]
    if fact.work == "MIR":
        usage.append(Usage("Run it alone", f"{llc} -run-pass={fact.name} in.mir -o -"))
    return usage
