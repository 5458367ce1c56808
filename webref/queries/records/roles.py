"""What a record is beyond its fields: an instruction, or the source of another page."""

from msgspec import Struct

from webref.model.instructions.instruction import FormKind
from webref.model.places import Place
from webref.model.records.record import Record
from webref.model.source.corpus import INTRINSICS
from webref.queries.encodings.layouts import RecordEncoding, record_encoding
from webref.queries.instructions import parts as instruction
from webref.queries.instructions.availability import Availability, availability
from webref.queries.instructions.target import Target, target_of
from webref.queries.instructions.variants import Variant, variant
from webref.queries.intrinsics.selection import SelectedBy, selected_by
from webref.queries.records.giving import instead_of
from webref.queries.scheduling.latency import Latencies, latencies
from webref.store.snapshot import Snapshot


class OwnPage(Struct):
    kind: str
    name: str


class InstructionDetails(Struct):
    kind: FormKind
    size: int | None
    numbered_at: Place | None
    syntax: instruction.SyntaxRow | None
    availability: Availability | None  # None where the unit has no processors
    mode: str
    flags: list[instruction.Flag]
    flags_are_declared: bool
    signature: instruction.OperandList
    encoding: RecordEncoding | None
    latencies: Latencies
    selected_by: SelectedBy
    pseudos: list[Variant]
    reals: list[Variant]
    twins: list[instruction.Twin]  # a real form's are those of its pseudo


def own_page(snapshot: Snapshot, unit: str, record: Record) -> OwnPage | None:
    candidates = {
        "Processor": ("processor", record.string("Name")),
        "SubtargetFeature": ("feature", record.string("Name")),
        "Register": ("register", record.name),
        "RegisterClass": ("register-class", record.name),
        "RegClassByHwMode": ("register-class", record.name),
        "CallingConv": ("calling-convention", record.name),
        "CalleeSavedRegs": ("calling-convention", record.name),
        "SDNode": ("node", record.name),
        "GenericInstruction": ("node", record.name),
        "GenericTable": ("table", record.name),
        "GenericEnum": ("table", record.name),
        "SearchIndex": ("table", record.ref("Table") or ""),
    }
    if unit == INTRINSICS and "Intrinsic" in record.classes:
        candidates["Intrinsic"] = ("intrinsic", snapshot.cached(_intrinsic_names).get(record.name, ""))
    for class_name, (kind, name) in candidates.items():
        if class_name in record.classes and snapshot.entries.get(kind, unit, name):
            return OwnPage(kind, name)
    return None


def _intrinsic_names(snapshot: Snapshot) -> dict[str, str]:
    return {record: entry.name for entry in snapshot.entries.all("intrinsic") for record in entry.variants}


def instruction_details(snapshot: Snapshot, target: Target, record: Record) -> InstructionDetails:
    form, path = target.forms[record.name], target.table.info_path
    gate = target.gate(form)
    of_reals = (target.gate(target.forms[name]).predicates for name in form.reals)
    gates = tuple(sorted({gate.predicates + predicates for predicates in of_reals})) or (gate.predicates,)
    return InstructionDetails(
        kind=form.kind,
        size=form.size,
        numbered_at=Place(path, form.info_line) if path and form.info_line else None,
        syntax=_syntax_row(snapshot, target, record),
        availability=snapshot.cached(_availability, target.unit, gate.processors, gates),
        mode=gate.mode,
        flags=instruction.flags(target, [record.name], {record.name: record}),
        flags_are_declared=not form.info_line,
        signature=instruction.signature(snapshot, target.unit, record),
        encoding=_encoding(snapshot, target.unit, record),
        latencies=latencies(snapshot, target.unit, [record.name]),
        selected_by=selected_by(snapshot, target.unit, [record.name, *form.pseudos]),
        pseudos=[variant(target, name) for name in form.pseudos],
        reals=[variant(target, name) for name in form.reals],
        twins=instruction.twins(target, [record.name, *form.pseudos[:1]]),
    )


def _syntax_row(snapshot: Snapshot, target: Target, record: Record) -> instruction.SyntaxRow | None:
    if syntax := target.syntax(target.forms[record.name]):
        pseudo = instruction.pseudo_of(snapshot, target.unit, record)
        place = instead_of(snapshot, target.unit, record, syntax.place, pseudo)
        return instruction.SyntaxRow(syntax.text, syntax.dialect, place, "")
    return None


def _encoding(snapshot: Snapshot, unit: str, record: Record) -> RecordEncoding | None:
    encoding = record_encoding(snapshot, unit, record)
    for fact in encoding.byte_facts if encoding else ():
        fact.place = instead_of(snapshot, unit, record, fact.place)
    return encoding


def _availability(
    snapshot: Snapshot, unit: str, processors: tuple[str, ...], gates: tuple[tuple[str, ...], ...]
) -> Availability | None:
    target = target_of(snapshot, unit)
    return availability(target, processors, gates, {}) if target.processors else None
