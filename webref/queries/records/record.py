"""An expanded record: its classes, the chain that made it, and the line that set each field."""

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from webref.model.instructions.registers import RegisterClassFact
from webref.model.places import Place
from webref.model.records.record import Field, Record
from webref.model.source.corpus import INTRINSICS
from webref.queries.instructions.target import target_of
from webref.queries.page import EntryPage, unknown
from webref.queries.records.bit_fields import bits_number, number_in_words, set_parts
from webref.queries.records.roles import InstructionDetails, OwnPage, instruction_details, own_page
from webref.queries.records.values import Mentions, mentions, named_by
from webref.queries.scheduling.latency import record_latency
from webref.queries.source.lines import Excerpt, excerpt
from webref.queries.source.references import References, record_references
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot

_TARGET_FLAGS = "TSFlags"
_EMPTY_VALUES = frozenset({"0", "?", '""', "[]"})


class OriginStep(Struct):
    kind: str
    path: str
    line: int
    source: Excerpt


class FieldValue(Struct, frozen=True, gc=False, cache_hash=True):
    type: str
    value: str
    path: str
    line: int
    via: tuple[Place, ...]
    is_default: bool  # empty or zero, and so folded away
    number: str = ""  # of bits that are all known
    parts: tuple[tuple[str, Place], ...] = ()  # of flags that are set bit by bit: those that are not zero


# A field with its name, and the records that its value names.
FieldRow = tuple[str, FieldValue, tuple[tuple[str, RecordName], ...]]


class RecordPage(EntryPage, kw_only=True):
    label: str
    classes: tuple[str, ...]
    parents: tuple[str, ...]
    origin: list[OriginStep]
    origin_is_complete: bool
    fields: dict[str, FieldValue]
    mentions: Mentions
    references: References
    own_page: OwnPage | None
    register_class: RegisterClassFact | None
    instruction: InstructionDetails | None = None
    # Only an instruction has these.
    mnemonic: str | UnsetType | None = UNSET
    number: int | UnsetType | None = UNSET
    processors: tuple[str, ...] | UnsetType = UNSET
    latency: dict[str, int] | UnsetType = UNSET

    def parted_fields(self) -> tuple[list[FieldRow], list[FieldRow]]:
        """Those that say something, and the defaults."""
        fields, mentions = self.fields.items(), self.mentions
        telling = [(name, field, named_by(field, mentions)) for name, field in fields if not field.is_default]
        return telling, [(name, field, ()) for name, field in fields if field.is_default]


def find_record(snapshot: Snapshot, unit: str, name: str) -> tuple[str, Record]:
    """The record, and the unit that it belongs to."""
    unit = snapshot.unit(unit).name
    record = snapshot.records.get(unit, name)
    if record is None:
        return INTRINSICS, snapshot.records.get(INTRINSICS, name) or unknown(snapshot, "record", unit, name)
    return unit, record


def record_page(snapshot: Snapshot, unit: str, name: str) -> RecordPage:
    unit, record = find_record(snapshot, unit, name)
    fields = dict(map(snapshot.memo(_explained), record.fields()))
    page = RecordPage(
        unit=unit,
        name=name,
        label=record.label,
        classes=record.classes,
        parents=record.parents,
        origin=[
            OriginStep(
                step.kind, step.path, step.line, excerpt(snapshot, step.path, step.line, step.last_line, 4)
            )
            for step in record.origin
        ],
        origin_is_complete=unit not in snapshot.manifest.incomplete_chains,
        fields=fields,
        mentions=mentions(snapshot, unit, [field for field in fields.values() if not field.is_default]),
        references=record_references(snapshot, unit, name),
        own_page=own_page(snapshot, unit, record),
        register_class=snapshot.facts.get(RegisterClassFact, unit, name),
    )
    if "Instruction" in record.classes:
        _add_instruction(snapshot, page, record)
    return page


def _add_instruction(snapshot: Snapshot, page: RecordPage, record: Record) -> None:
    target = target_of(snapshot, page.unit)
    if form := target.forms.get(record.name):
        page.instruction = instruction_details(snapshot, target, record)
        page.mnemonic, page.number, page.processors = form.mnemonic, form.number, target.gate(form).processors
        page.latency = record_latency(snapshot, page.unit, record.name)


def _explained(snapshot: Snapshot, field: Field) -> tuple[str, FieldValue]:
    is_blank_bits = field.type.startswith("bits<") and set(field.value) <= set("{}0?, ")
    is_default = is_blank_bits or field.value in _EMPTY_VALUES
    value = FieldValue(field.type, field.value, field.path, field.line, field.via, is_default)
    if is_default or (number := bits_number(field)) is None:
        return field.name, value
    if field.name != _TARGET_FLAGS:
        return field.name, replace(value, number=number_in_words(number))
    return field.name, replace(value, number=f"{number:#x}", parts=tuple(set_parts(snapshot, field, number)))
