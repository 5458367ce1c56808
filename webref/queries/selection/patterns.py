"""A unit's page of patterns: a search by shape, or one of the lists that cut across nodes."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby

from msgspec import Struct, field

from webref.model.errors import BadInputError, NotFoundError
from webref.model.selection.lists import ProducingPatterns, SkippedPatterns, SkipReason
from webref.model.selection.patterns import Pattern, PatternTables
from webref.queries.arguments import Arguments
from webref.queries.page import fields_of
from webref.queries.selection.fitting import fitting_patterns
from webref.queries.selection.listing import PatternList, pattern_list
from webref.queries.selection.rows import Glossary, PatternRow, glossary, pattern_row
from webref.queries.selection.stored import pattern_tables, patterns_of
from webref.store.snapshot import Snapshot

# The parameter `of` names a list: an opcode's patterns, or those that are skipped for a reason.
_OPCODE, _SKIPPED = "opcode:", "skipped:"


class Reason(Struct):
    reason: str
    count: int
    of: str  # lists its patterns


class ReasonGroup(Reason):
    details: list[Reason]  # by the node or the operand that tblgen names


class PatternsPage(PatternList, kw_only=True):
    q: str = ""
    opcode: str = ""
    skipped_for: str = ""
    problem: str = ""  # why `q` is no shape, on a page that is drawn as it is typed
    in_all: int = 0  # the unit's patterns
    skipped: list[ReasonGroup] = field(default_factory=list)  # where no list is asked for


class OpcodePatterns(Struct):
    """The plainest of the patterns that produce an opcode."""

    patterns: list[PatternRow]
    total: int
    of: str  # lists them all
    glossary: Glossary = field(default_factory=Glossary)


def patterns_page(
    snapshot: Snapshot, unit: str, arguments: Arguments, *, forgives: bool = False
) -> PatternsPage:
    """With `forgives`, a shape that cannot be read is no error, and the page says what is wrong."""
    unit, text, chosen = snapshot.unit(unit).name, arguments.text("q"), arguments.text("of")
    tables, opcode, reason, problem = pattern_tables(snapshot, unit), "", "", ""
    if tables is None:
        return PatternsPage(unit=unit, name="", q=text)
    skipped = snapshot.facts.get(SkippedPatterns, unit, "")
    reasons = skipped.reasons if skipped else ()
    found: list[Pattern] = []
    if text:
        try:
            found = fitting_patterns(snapshot, tables, text)
        except BadInputError as error:
            if not forgives:
                raise
            problem = str(error)
    elif chosen.startswith(_OPCODE):
        opcode = chosen.removeprefix(_OPCODE).lower()
        found = _producing(snapshot, tables, opcode)
    elif chosen:
        reason, found = _skipped(snapshot, unit, reasons, chosen)
    return PatternsPage(
        **fields_of(pattern_list(snapshot, tables, found, arguments), PatternList),
        q=text,
        opcode=opcode,
        skipped_for=reason,
        problem=problem,
        in_all=skipped.total if skipped else sum(tables.counts.values()),
        skipped=[] if text or chosen else reason_groups(reasons),
    )


def opcode_patterns(snapshot: Snapshot, unit: str, mnemonic: str, cpu: str = "") -> OpcodePatterns | None:
    """None where the snapshot has no patterns."""
    tables = pattern_tables(snapshot, unit)
    if tables is None:
        return None
    fact = snapshot.facts.get(ProducingPatterns, unit, mnemonic)
    shown, total = (list(fact.plainest), fact.total) if fact else ([], 0)
    if cpu:
        own = [
            each
            for each in _producing(snapshot, tables, mnemonic)
            if cpu in tables.gates[each.gate].processors
        ]
        shown, total = own[: len(shown)], len(own)
    rows = [pattern_row(tables, pattern) for pattern in shown]
    return OpcodePatterns(rows, total, _OPCODE + mnemonic, glossary(tables, rows))


def list_names(snapshot: Snapshot, unit: str) -> list[str]:
    """Each value of `of` that a page links to."""
    facts = snapshot.facts.all(ProducingPatterns, unit)
    skipped = snapshot.facts.get(SkippedPatterns, unit, "")
    groups = reason_groups(skipped.reasons if skipped else ())
    return [
        *(_OPCODE + fact.name for fact in facts if fact.total > len(fact.plainest)),
        *(reason.of for group in groups for reason in group.details or [group]),
    ]


def reason_groups(reasons: Iterable[SkipReason]) -> list[ReasonGroup]:
    groups = []
    for group, members in groupby(reasons, lambda each: each.group):
        own = [Reason(each.reason, each.count, _list_name(each.reason)) for each in members]
        if len(own) == 1:
            groups.append(ReasonGroup(own[0].reason, own[0].count, own[0].of, []))
        else:
            groups.append(ReasonGroup(group, sum(each.count for each in own), _list_name(group), own))
    return groups


def _list_name(reason: str) -> str:
    return _SKIPPED + re.sub(r"\s+", "-", reason)


def _producing(snapshot: Snapshot, tables: PatternTables, opcode: str) -> list[Pattern]:
    fact = snapshot.facts.get(ProducingPatterns, tables.unit, opcode)
    records = {name for name, opcodes in tables.opcodes.items() if opcode in opcodes}
    found = _under(
        snapshot, tables.unit, fact.roots if fact else (), lambda p: not records.isdisjoint(p.instructions)
    )
    return sorted(found, key=lambda pattern: (len(pattern.instructions), pattern.size))


def _skipped(
    snapshot: Snapshot, unit: str, reasons: Iterable[SkipReason], chosen: str
) -> tuple[str, list[Pattern]]:
    own = [each for each in reasons if chosen in (_list_name(each.reason), _list_name(each.group))]
    if not own:
        raise NotFoundError(f"{unit} has no list of patterns called {chosen[:200]!r}")
    texts, roots = {each.reason for each in own}, (root for each in own for root in each.roots)
    found = _under(
        snapshot, unit, roots, lambda p: p.global_isel is not None and p.global_isel.reason in texts
    )
    return own[0].group if len(own) > 1 else own[0].reason, found


def _under(
    snapshot: Snapshot, unit: str, roots: Iterable[str], test: Callable[[Pattern], bool]
) -> list[Pattern]:
    """A ComplexPattern at the root puts one pattern under several nodes."""
    patterns = (pattern for root in dict.fromkeys(roots) for pattern in patterns_of(snapshot, unit, root))
    found = {(p.source_text, p.result_text, p.tests, p.gate, p.complexity): p for p in patterns if test(p)}
    return list(found.values())
