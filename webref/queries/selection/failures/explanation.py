"""A failure's subject, its processor, and the nearest patterns with what stands in the way of each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from msgspec import Struct

from webref.model.intrinsics.compiled import Support, subject
from webref.model.intrinsics.intrinsic import GENERIC, Intrinsic, IntrinsicSelection
from webref.model.places import Place
from webref.model.processors import SubtargetTable
from webref.model.selection.nodes import NodeCode, NodeFact
from webref.model.selection.patterns import Pattern, PatternTables, Term
from webref.model.source.corpus import INTRINSICS, Unit
from webref.model.source.extent import names_target
from webref.queries.instructions.target import Target, target_of
from webref.queries.selection.failures.legalizing import legalizer_summary
from webref.queries.selection.failures.machine import (
    Machine,
    architecture_named,
    machine_of,
    processors_named,
)
from webref.queries.selection.failures.message import Message, read_message
from webref.queries.selection.failures.names import in_ir, inferred_operands, printed_nodes
from webref.queries.selection.failures.obstacles import (
    MISFITS,
    Judge,
    Obstacle,
    absent_instructions,
    gate_obstacles,
)
from webref.queries.selection.failures.summary import Judged, summary
from webref.queries.selection.rows import PatternRow, pattern_row
from webref.queries.selection.stored import pattern_tables, patterns_of
from webref.store.snapshot import Snapshot
from webref.targets.known import TARGETS

_MOST_CANDIDATES = 10
_MOST_PLACES = 4
_GLOBAL_ISEL_FILE = re.compile(r"/GISel/|InstructionSelector|LegalizerInfo|RegisterBank|RegBank")
_SELECTOR_FILE = re.compile(r"InstructionSelector|ISelDAGToDAG")


class Candidate(Struct):
    """The first of the patterns that have the same types and the same obstacles."""

    pattern: PatternRow
    types: str
    mnemonic: str | None
    obstacles: tuple[Obstacle, ...]
    count: int


class Failure(Struct, kw_only=True):
    selector: Literal["SelectionDAG", "GlobalISel"]
    unit: str
    kind: Literal["node", "intrinsic"]
    subject: str
    has_page: bool
    cpu: str | None
    features: tuple[str, ...]  # that the paste adds and removes
    choices: dict[str, list[str]]  # by unit, the processors that the reader can choose
    summary: list[str]
    patterns: list[Candidate] = []  # the nearest first
    total: int = 0  # of the patterns that start at the subject
    handlers: list[Place] = []  # where C++ lowers or selects it


@dataclass(frozen=True)
class _Subject:
    kind: Literal["node", "intrinsic"]
    name: str
    roots: tuple[str, ...]  # that its patterns start at
    has_page: bool = True


def explain_failure(snapshot: Snapshot, text: str, chosen: str = "") -> Failure | None:
    """None where the text is no such failure, or is of no unit with patterns. `chosen` is a processor."""
    message = read_message(text)
    subjects = _subjects(snapshot, message, text) if message else {}
    if message is None or not subjects:
        return None
    choices = {unit: list(target_of(snapshot, unit).processors) for unit in subjects}
    named = [chosen.lower(), *processors_named(text)]
    known = {name.lower(): (unit, name) for unit in reversed(choices) for name in choices[unit]}
    unit, cpu = next((known[name] for name in named if name in known), (next(iter(subjects)), None))
    subtargets, own = snapshot.cached(_subtargets, unit), subjects[unit]
    machine = machine_of(subtargets, cpu, text) if cpu and subtargets else None
    failure = Failure(
        selector=message.selector,
        unit=unit,
        kind=own.kind,
        subject=own.name,
        has_page=own.has_page,
        cpu=cpu,
        features=machine.switches if machine else (),
        choices=choices,
        summary=[],
    )
    if message.is_legalizing:
        failure.summary = list(legalizer_summary(snapshot, unit, message, cpu))
    else:
        _add_patterns(failure, snapshot, message, own, machine)
    handlers = _handlers(snapshot, unit, own, message.selector)
    failure.handlers = handlers[:_MOST_PLACES]
    if failure.patterns and any(_SELECTOR_FILE.search(place.path) for place in handlers):
        failure.summary.append("The selector also has C++ for it, which webref cannot judge.")
    if not cpu and (stranger := next(filter(None, named), "")):
        failure.summary.insert(
            0, f"{stranger[:60]} is no processor of {' or '.join(subjects)} in this snapshot."
        )
    return failure


def _subtargets(snapshot: Snapshot, unit: str) -> SubtargetTable | None:
    return snapshot.facts.get(SubtargetTable, unit, "")


def _subjects(snapshot: Snapshot, message: Message, text: str) -> dict[str, _Subject]:
    """By the units that the message can be from."""
    found, architecture = {}, architecture_named(text)
    for unit in (unit for unit in snapshot.manifest.units if unit.target):
        tables = pattern_tables(snapshot, unit.name)
        if tables is None or (message.selector == "GlobalISel" and not tables.has_global_isel):
            continue
        own = {each.root.partition("::")[0] for each in tables.operators.values()}
        is_possible = message.namespaces <= own and _may_be(unit, architecture)
        if is_possible and (about := _subject(snapshot, unit.name, tables, message)):
            found[unit.name] = about
    return found


def _may_be(unit: Unit, architecture: str) -> bool:
    """An architecture that webref does not know rules out no unit."""
    named = [
        target
        for target in TARGETS.values()
        if architecture[:3] in {triple[:3] for triple in (target.triple, target.narrower_triple) if triple}
        or names_target(target.folder, architecture)
    ]
    return not named or not unit.known_target.triple or unit.known_target in named


def _subject(snapshot: Snapshot, unit: str, tables: PatternTables, message: Message) -> _Subject | None:
    if message.intrinsic:
        fact = snapshot.facts.get(Intrinsic, INTRINSICS, message.intrinsic)
        prefix = snapshot.unit(unit).known_target.intrinsic_prefix
        is_own = fact and (fact.record in tables.operators or fact.target in (prefix, GENERIC))
        return _Subject("intrinsic", fact.name, (fact.record,)) if fact and is_own else None
    name = message.root.name
    if message.selector == "GlobalISel":
        node = snapshot.facts.get(NodeFact, unit, name)
        operators = (
            [tables.operators[each] for each in node.equivalents if each in tables.operators] if node else []
        )
        roots = tuple(dict.fromkeys(each.root for each in operators))
        return _Subject("node", name, roots) if node else None
    root = printed_nodes(snapshot, tables).get(name, name)
    records = [record for record, each in tables.operators.items() if each.root == root]
    pages = snapshot.facts.many(NodeFact, unit, [*records, root])
    if not pages and root == name and not name.startswith(tuple(message.namespaces)):
        return None
    # The common code's record comes first, as on the node's page.
    first = min(
        pages.values(), key=lambda node: ("/include/" not in node.place.path, len(node.name)), default=None
    )
    return _Subject("node", first.name if first else root, (root,), has_page=first is not None)


def _add_patterns(
    failure: Failure, snapshot: Snapshot, message: Message, own: _Subject, machine: Machine | None
) -> None:
    tables, target = pattern_tables(snapshot, failure.unit), target_of(snapshot, failure.unit)
    assert tables is not None
    patterns = [pattern for root in own.roots for pattern in patterns_of(snapshot, failure.unit, root)]
    if message.selector == "GlobalISel" and not message.intrinsic:
        patterns = [each for each in patterns if own.name in each.generic_opcodes or not each.generic_opcodes]
    if not patterns:
        failure.summary = list(_without_patterns(snapshot, failure))
        return
    inferred = snapshot.memo(inferred_operands, failure.unit)
    judge = Judge(tables, printed_nodes(snapshot, tables), message.selector == "GlobalISel", inferred)
    of_gate = cache(lambda gate: gate_obstacles(tables, tables.gates[gate], machine))
    has_types = message.selector == "GlobalISel" or not message.intrinsic
    judged = []
    for pattern in patterns:
        found = dict.fromkeys((*judge.obstacles(pattern, message.root), *of_gate(pattern.gate)))
        if machine and not any(each.kind == "predicate" for each in found):
            found |= dict.fromkeys(absent_instructions(target, pattern.instructions, machine))
        obstacles = sorted(found, key=lambda each: each.kind in ("unseen", "cpp"))
        signature = _signature(pattern.source, is_call=bool(message.intrinsic))
        judged.append(Judged(pattern, tables.gates[pattern.gate], signature, tuple(obstacles)))
    judged.sort(key=lambda each: each.distance)
    failure.summary = summary(judged, machine, list(target.processors), has_types=has_types)
    failure.patterns, failure.total = _candidates(judged, tables, target, machine), len(patterns)


def _without_patterns(snapshot: Snapshot, failure: Failure) -> Iterator[str]:
    support = snapshot.facts.get(Support, failure.unit, subject(failure.kind, failure.subject))
    lacks = support.lacks if support and not failure.features else ()
    if lack := next((each for each in lacks if failure.cpu in each.processors), None):
        asked = f" Its instructions ask for this: {lack.needs}." if lack.needs else ""
        yield f"{failure.cpu} does not have {failure.subject}.{asked}"
        return
    yield f"No pattern of {failure.unit} starts at {failure.subject}."
    yield "webref cannot tell why C++ did not lower or select this one."
    if failure.kind == "node" and failure.selector == "SelectionDAG":
        yield "The node's page has the statements that set its action."


def _handlers(snapshot: Snapshot, unit: str, own: _Subject, selector: str) -> list[Place]:
    if own.kind == "intrinsic":
        selection = snapshot.facts.get(IntrinsicSelection, unit, own.name)
        places = [Place(each.path, each.line) for each in selection.lowering] if selection else []
    else:
        node = snapshot.facts.get(NodeFact, unit, own.name)
        code = snapshot.facts.get(NodeCode, unit, node.enumerator) if node else None
        places = [each.place for each in code.lowers if "/lib/Target/" in each.place.path] if code else []
    is_global = selector == "GlobalISel"
    return [place for place in places if bool(_GLOBAL_ISEL_FILE.search(place.path)) == is_global]


def _signature(source: Term, *, is_call: bool) -> str:
    """An intrinsic's is written as in IR."""
    spell = in_ir if is_call else str
    results = ", ".join(map(spell, source.types)) or ("void" if is_call else "")
    operands = (each.types[0] for each in source.operands if each.types and each.types[0] != "Other")
    return f"{results} ({', '.join(map(spell, operands))})".strip()


def _candidates(
    judged: Sequence[Judged], tables: PatternTables, target: Target, machine: Machine | None
) -> list[Candidate]:
    """Patterns of other types are listed only where none has the message's."""
    near = [each for each in judged if not each.of(*MISFITS)] or judged
    groups: dict[object, list[Judged]] = defaultdict(list)
    for each in near:
        certain = tuple(own for own in each.obstacles if own.kind not in ("unseen", "cpp"))
        groups[each.signature, certain, () if machine else each.gate.processors].append(each)
    return [
        Candidate(
            pattern_row(tables, first.pattern),
            first.signature,
            _mnemonic(target, first.pattern, first.gate.processors),
            first.obstacles,
            1 + len(others),
        )
        for first, *others in list(groups.values())[:_MOST_CANDIDATES]
    ]


def _mnemonic(target: Target, pattern: Pattern, processors: Sequence[str]) -> str | None:
    """That of the real instruction, as a pseudo can have a name that no assembler knows."""
    form = next((target.forms[name] for name in pattern.instructions if name in target.forms), None)
    if form is None:
        return None
    reals = [target.forms[name] for name in form.reals]
    fitting = [real for real in reals if not set(processors).isdisjoint(target.gate(real).processors)]
    return (fitting or reals or [form])[0].mnemonic
