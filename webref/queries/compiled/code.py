"""The part "Compiles to" of a page: compilations, grouped by unit, by instance and by their code."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct, field

from webref.model.intrinsics.compiled import Compilation, Compiled, CompilerUse, subject
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot

_OPEN_ROWS = 10
_FUNCTION_IN_ERROR = re.compile(r"in function example .*?\): ")


class Row(Struct):
    """Compilations with the same code, down to its bytes, or that fail in the same way."""

    positions: list[int]  # in the page's `compiled`
    cpus: list[str]
    processors: list[str]  # each with its mode and its added features
    error: str = ""
    verdict: str = ""  # what a failure shows


class InstanceCode(Struct):
    label: str
    rows: list[Row]  # the failures come last
    operations: list[str]  # of all its rows
    is_open: bool


class Absence(Struct):
    processors: tuple[str, ...]
    summary: str
    reason: str


class UnitCode(Struct):
    unit: str
    compiler: str  # the tool and its version
    caveat: str  # where the tool may not be built from this tree
    instances: list[InstanceCode]
    present: tuple[str, ...]
    absences: list[Absence]
    unknown: list[str]
    present_in_words: str = ""
    unknown_in_words: str = ""
    failing: dict[str, str] = {}  # of the unknown, those for which every example fails, with the error

    def reasons(self) -> dict[str, str]:
        return {cpu: absence.reason for absence in self.absences for cpu in absence.processors}


class CompilesTo(Struct):
    units: list[UnitCode] = []
    absent: str = ""  # why there is no code


class PageCode(Struct, kw_only=True):
    """The fields that a page takes over under the same names."""

    compiled: list[Compilation] = []
    processors: list[str] = []  # those known to have it
    compiles_to: CompilesTo = field(default_factory=CompilesTo)


def compiled_facts(snapshot: Snapshot, kind: str, name: str) -> list[Compiled]:
    units = (unit.name for unit in snapshot.manifest.units if unit.target)
    return list(filter(None, (snapshot.facts.get(Compiled, unit, subject(kind, name)) for unit in units)))


def code_of(snapshot: Snapshot, facts: Sequence[Compiled], tool: str = "llc", untried: str = "") -> PageCode:
    """`untried` says why there may be no facts, though the tool was at hand."""
    compiled: list[Compilation] = []
    units = []
    for fact in facts:
        units.append(_unit_code(snapshot, fact, len(compiled), tool))
        compiled += fact.compilations
    return PageCode(
        compiled=compiled,
        processors=list(dict.fromkeys(cpu for fact in facts for cpu in fact.processors)),
        compiles_to=CompilesTo(units, "" if facts else _why_absent(snapshot, tool, untried)),
    )


def command(compilation: Compilation) -> str:
    """With the source on its standard input."""
    return shlex.join([compilation.tool, *compilation.arguments])


def commands_by_source(instance: InstanceCode, compiled: Sequence[Compilation]) -> dict[str, list[str]]:
    """One for each row, for its last processor."""
    found = defaultdict(list)
    for each in (compiled[row.positions[-1]] for row in instance.rows):
        found[each.source].append(command(each))
    return found


def processor_words(compilation: Compilation) -> str:
    added = ",".join(f"+{name}" for name in compilation.features)
    return " ".join(filter(None, (compilation.cpu, compilation.mode, added)))


def _why_absent(snapshot: Snapshot, tool: str, untried: str) -> str:
    units = [unit.name for unit in snapshot.manifest.units if unit.target]
    if units and snapshot.manifest.quick:
        return "This snapshot has no compiled code. `webref index` without --quick adds it."
    if not any(snapshot.facts.get(CompilerUse, unit, tool) for unit in units):
        return f"Nothing was compiled with {tool}, which the indexer takes from beside llvm-tblgen."
    return untried or "No call of it could be written."


def _unit_code(snapshot: Snapshot, fact: Compiled, start: int, tool: str) -> UnitCode:
    target = target_of(snapshot, fact.unit)
    reasons = {cpu: _reason(lack.needs) for lack in fact.lacks for cpu in lack.processors}
    by_instance: dict[str, list[tuple[int, Compilation]]] = defaultdict(list)
    for position, each in enumerate(fact.compilations, start):
        by_instance[each.instance].append((position, each))
    instances: list[InstanceCode] = []
    shown = 0
    for label, own in sorted(
        by_instance.items(), key=lambda item: min((bool(each.error), bool(each.mode)) for _, each in item[1])
    ):
        rows = _rows(own, fact, reasons)
        shown += len(rows)
        operations = list(dict.fromkeys(name for _, each in reversed(own) for name in each.operations))
        instances.append(InstanceCode(label, rows, operations, not instances or shown <= _OPEN_ROWS))
    use = snapshot.facts.get(CompilerUse, fact.unit, tool)
    unknown = [cpu for cpu in target.processors if cpu not in fact.processors and cpu not in reasons]
    return UnitCode(
        unit=fact.unit,
        compiler=f"{tool} {use.version}" if use else tool,
        caveat=_caveat(snapshot, use) if use else "",
        instances=instances,
        present=fact.processors,
        absences=[
            Absence(lack.processors, _after_not(target.set_of(lack.processors).summary), _reason(lack.needs))
            for lack in fact.lacks
        ],
        unknown=unknown,
        present_in_words=target.in_words(fact.processors),
        unknown_in_words=target.in_words(unknown),
        failing={
            each.cpu: _FUNCTION_IN_ERROR.sub("", each.error)
            for each in reversed(fact.compilations)
            if each.error and each.cpu in unknown and not each.features
        },
    )


def _rows(own: Iterable[tuple[int, Compilation]], fact: Compiled, reasons: dict[str, str]) -> list[Row]:
    rows: dict[object, Row] = {}
    for position, each in own:
        error = _FUNCTION_IN_ERROR.sub("", each.error or "")
        verdict = _verdict(each, fact, reasons) if each.error else ""
        code = tuple((line.label, line.text, line.bytes) for line in each.instructions)
        row = rows.setdefault((code, error, verdict), Row([], [], [], error, verdict))
        row.positions.append(position)
        row.cpus.append(each.cpu)
        row.processors.append(processor_words(each))
    return sorted(rows.values(), key=lambda row: bool(row.error))


def _verdict(failure: Compilation, fact: Compiled, reasons: dict[str, str]) -> str:
    if failure.cpu in reasons and not failure.features:
        return f"The processor lacks it: {reasons[failure.cpu]}."
    if failure.cpu in fact.processors:
        return "Only this example fails: the processor has it in another form."
    return "This example fails. That does not prove that the processor lacks it."


def _after_not(summary: str) -> str:
    """For a sentence that starts with "Not on", where "all" would say that some have it."""
    return re.sub(r"^all\b", "any processor", summary)


def _reason(needs: str) -> str:
    if not needs:
        return "the records give it none of the instructions"
    return f"it is ruled out by {needs[3:]}" if re.fullmatch(r"no \S+", needs) else f"it needs {needs}"


def _caveat(snapshot: Snapshot, use: CompilerUse) -> str:
    provenance = snapshot.manifest.provenance
    if use.is_from_build:
        return "It is the build folder's own, so it has the tree's changes up to the last build."
    # The releases of one series, such as 22.1, differ only by fixes, and the page names the compiler's own.
    if provenance.is_release and (provenance.llvm_version or "").split(".")[:2] == use.version.split(".")[:2]:
        return ""
    if provenance.is_release:
        return f"It was not built from this tree, LLVM {provenance.llvm_version}, so the code may differ."
    return (
        "It was not built from this tree, so the code shows none of the tree's own changes. "
        "Index with --build-dir to use the build's compiler."
    )
