"""A processor, and how it differs from another."""

from collections.abc import Sequence

from msgspec import Struct

from webref.model.descriptions.passages import Hardware
from webref.model.instructions.instruction import OpcodeFact
from webref.model.occupancy import Limits
from webref.model.processors import HeldFeature, ProcessorDefinition, ProcessorFact
from webref.queries.compiled.links import Offered, offered
from webref.queries.descriptions.hardware import hardware_of
from webref.queries.instructions.target import Family, Target, target_of
from webref.queries.page import EntryPage, fields_of, unknown
from webref.queries.processors.occupancy import GpuPart, Ladder, Occupancy, gpu_part
from webref.store.snapshot import Snapshot


class Surplus(Struct):
    """What one processor has and another lacks."""

    processor: str
    other: str
    features: list[HeldFeature]
    opcodes: list[str]
    respelled: dict[str, str]  # opcodes that the other has under another name
    aliases: dict[str, str] = {}  # other spellings of those in `opcodes`


class ProcessorPage(ProcessorDefinition, EntryPage, kw_only=True):
    features: list[str]
    feature_rows: tuple[HeldFeature, ...]
    occupancy: list[Occupancy]
    limits: tuple[Limits, ...]
    ladders: list[Ladder]
    limit_words: dict[str, str]
    occupancy_absent: str
    families: tuple[Family, ...]  # all of the unit's processors
    comparison: list[Surplus]  # both ways, where another was asked for
    undecided_opcodes: list[str]  # those of `opcodes` that are only not ruled out
    hardware: Hardware | None = None
    intrinsics: Sequence[str] = ()  # those that it is known to have
    builtins: Sequence[str] = ()


def find_processor(snapshot: Snapshot, unit: str, name: str) -> ProcessorFact:
    target, wanted = target_of(snapshot, unit), name.strip().lower()
    known = (
        name if name in target.processors else next((p for p in target.processors if p.lower() == wanted), "")
    )
    return snapshot.facts.get(ProcessorFact, target.unit, known) or unknown(
        snapshot, "processor", target.unit, name
    )


def compared_with(snapshot: Snapshot, page: ProcessorPage, other: str) -> ProcessorPage:
    return page if other == page.name else processor_page(snapshot, page.unit, page.name, other)


def processor_page(snapshot: Snapshot, unit: str, name: str, compare: str = "") -> ProcessorPage:
    fact, target = find_processor(snapshot, unit, name), target_of(snapshot, unit)
    other = find_processor(snapshot, unit, compare) if compare else None
    return ProcessorPage(
        **fields_of(fact, ProcessorDefinition),
        **fields_of(gpu_part(snapshot, fact), GpuPart),
        features=[feature.name for feature in fact.features],
        feature_rows=fact.features,
        undecided_opcodes=snapshot.cached(_undecided, fact.unit).get(fact.name, []) if fact.undecided else [],
        families=target.set_of(target.processors).families,
        comparison=[_surplus(snapshot, fact, other), _surplus(snapshot, other, fact)] if other else [],
        **fields_of(offered(snapshot, fact.unit, fact.name), Offered),
        hardware=hardware_of(snapshot, fact.unit).get(fact.name),
    )


def _undecided(snapshot: Snapshot, unit: str) -> dict[str, list[str]]:
    """By processor."""
    target, entries = target_of(snapshot, unit), snapshot.entries.all("opcode", unit)
    doubted = (entry.name for entry in entries if "known" not in entry.facets.get("availability", ()))
    found: dict[str, list[str]] = {}
    for fact in snapshot.facts.many(OpcodeFact, unit, doubted).values():
        for cpu in target.undecided(fact.processors, fact.gates):
            found.setdefault(cpu, []).append(fact.name)
    return found


def _surplus(snapshot: Snapshot, one: ProcessorFact, other: ProcessorFact) -> Surplus:
    features, opcodes = {feature.name for feature in other.features}, set(other.opcodes)
    extra = [name for name in one.opcodes if name not in opcodes]
    facts = snapshot.facts.many(OpcodeFact, one.unit, extra).values()
    respelled = {fact.name: name for fact in facts for name in reversed(fact.spellings) if name in opcodes}
    counted = set(extra).difference(respelled)
    target = target_of(snapshot, one.unit)
    aliases = {
        fact.name: meant
        for fact in facts
        if fact.name in counted and (meant := _stands_for(target, fact, one.name)) in counted
    }
    return Surplus(
        processor=one.name,
        other=other.name,
        features=[feature for feature in one.features if feature.name not in features],
        opcodes=[name for name in extra if name in counted and name not in aliases],
        respelled=respelled,
        aliases=aliases,
    )


def _stands_for(target: Target, fact: OpcodeFact, processor: str) -> str:
    """The mnemonic that this one is only an alias of on a processor; empty where it is none."""
    own = (form for form in map(target.forms.__getitem__, fact.records) if form.mnemonic == fact.name)
    if any(form.kind == "real" and processor in target.gate(form).processors for form in own):
        return ""
    aliases = (
        alias for alias in fact.aliases if alias.mnemonic == fact.name and processor in alias.processors
    )
    return next((alias.target for alias in aliases if alias.target and alias.target != fact.name), "")
