"""What a page is about in one snapshot, in a form that is cheap to read and to compare with another's."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from webref.model.encodings.formats import EncodingFormat
from webref.model.errors import NotFoundError
from webref.model.facts import Entry
from webref.model.instructions.instruction import OpcodeFact
from webref.model.intrinsics.intrinsic import Builtin
from webref.model.intrinsics.opencl import OpenclBuiltin
from webref.model.kinds import ENTRY_KINDS, UNITLESS_KINDS
from webref.model.processors import FeatureFact, ProcessorFact
from webref.model.records.classes import ClassFact, Definition, MulticlassFact
from webref.model.records.record import ANONYMOUS_NAME
from webref.model.records.tables import Table
from webref.model.source.corpus import INTRINSICS
from webref.queries.diff.details import plain_signature, prototypes
from webref.queries.diff.values import Sides, SparseSide
from webref.queries.source.symbol import symbols_named
from webref.store.records import Identity
from webref.store.snapshot import Snapshot

FILE_PAGES = ("xref", "more", "raw", "download", "definition", "made")

# Every snapshot has these wherever their records exist. The other kinds depend on how it was indexed.
_KINDS_FROM_RECORDS = (
    *("record", "class", "multiclass", "intrinsic", "opencl"),
    *("opcode", "encoding", "processor", "feature", "table"),
)
_COMMENT_OR_TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*"|\[\{.*?\}\]|\w+|\S)', re.DOTALL)


class State(Struct, frozen=True):
    """With neither facts nor records, it exists but cannot be compared."""

    unit: str = ""
    facts: Hashable = None
    records: tuple[Identity, ...] = ()
    path: str = ""  # the file whose text it is
    homes: tuple[str, ...] = ()  # of a symbol, the files that declare it
    related: tuple[str, ...] = ()  # further records whose changes can explain a change of `facts`

    @property
    def is_comparable(self) -> bool:
        return self.facts is not None or bool(self.records)


def state_of(snapshot: Snapshot, segments: Sequence[str]) -> State | None:
    """None where the snapshot has no such page. `segments` is its path below the snapshot's name."""
    kind, *rest = segments or [""]
    if kind in FILE_PAGES:
        path = "/".join(rest).strip("/")
        if file := snapshot.files.get(path):
            return State(facts=file.sha256, path=path)
        return State() if snapshot.files.children(path) else None
    if kind == "tests" and len(rest) > 2:
        entry = snapshot.entries.get(rest[0], unit_called(snapshot, rest[1]) or "", "/".join(rest[2:]))
        return State() if entry and not snapshot.manifest.quick else None
    if kind not in (*ENTRY_KINDS, "decode", "encode", "matrix") or not any(rest):
        return State()
    if kind == "symbol":
        symbols = symbols_named(snapshot, "/".join(rest))
        return State(homes=tuple({symbol.path for symbol in symbols if symbol.path})) if symbols else None
    if kind in UNITLESS_KINDS:
        return _entry_state(snapshot, kind, None, "/".join(rest))
    unit = unit_called(snapshot, rest[0])
    if unit is None or not any(rest[1:]):
        return State() if unit else None
    return _entry_state(snapshot, "opcode" if kind == "matrix" else kind, unit, "/".join(rest[1:]))


def unit_called(snapshot: Snapshot, name: str) -> str | None:
    try:
        return snapshot.unit(name).name
    except NotFoundError:
        return None


def units_listing(snapshot: Snapshot, kind: str) -> set[str]:
    """Those of which the snapshot has every entry of the kind, so that a name it lacks did not exist."""
    units = {unit.name for unit in snapshot.manifest.units}
    if kind in _KINDS_FROM_RECORDS:
        return units
    if kind == "builtin":  # of the generic ones, only those that are seen to emit an intrinsic are indexed
        units.discard(INTRINSICS)
    return {unit for unit in units if snapshot.manifest.counts.get(unit, {}).get(kind)}


def has_changed(old: Snapshot, before: State, new: Snapshot, after: State) -> bool:
    """Records are judged as the diff judges them."""
    if (before.facts, _values(before)) != (after.facts, _values(after)):
        return True
    sides = Sides(SparseSide(old, before.unit), SparseSide(new, after.unit))
    pairs = zip(before.records, after.records, strict=True)
    return any(sides.is_changed(was, now) for was, now in pairs if was.class_digest != now.class_digest)


def _values(state: State) -> list[tuple[str, bytes]]:
    return list(map(_value, state.records))


def _value(record: Identity) -> tuple[str, bytes]:
    return _unnumbered(record.name), record.digest


def _unnumbered(text: str) -> str:
    return ANONYMOUS_NAME.sub("anonymous", text)


def _entry_state(snapshot: Snapshot, kind: str, unit: str | None, name: str) -> State | None:
    if kind == "record" and unit:
        state = _of_records(snapshot, unit, [name])
        # Another snapshot's `anonymous_7` is some other record.
        return None if not state.records else State(unit) if ANONYMOUS_NAME.search(name) else state
    for entry in sorted(snapshot.entries.named(name), key=lambda entry: entry.unit == INTRINSICS):
        if (entry.kind, entry.name) == (kind, name) and (unit is None or entry.unit in (unit, INTRINSICS)):
            return _READERS.get(kind, _summarised)(snapshot, entry)
    return None


def _of_records(snapshot: Snapshot, unit: str, names: Iterable[str], facts: Hashable = None) -> State:
    return State(unit, facts, tuple(sorted(snapshot.records.identified(unit, names), key=_value)))


def _summarised(snapshot: Snapshot, entry: Entry) -> State:
    """Without records, an entry is compared by the signature or the syntax that search shows beside it."""
    facts = None if entry.variants else entry.summary or None
    return _of_records(snapshot, entry.unit, entry.variants, facts)


def _opcode(snapshot: Snapshot, entry: Entry) -> State:
    alias = None if entry.variants else snapshot.facts.get(OpcodeFact, entry.unit, entry.name)
    return _of_records(snapshot, entry.unit, alias.records if alias else entry.variants)


def _processor(snapshot: Snapshot, entry: Entry) -> State:
    if fact := snapshot.facts.get(ProcessorFact, entry.unit, entry.name):
        features = frozenset(feature.name for feature in fact.features)
        held = snapshot.facts.many(FeatureFact, entry.unit, features).values()
        state = _of_records(snapshot, entry.unit, [fact.record], features)
        return replace(state, related=tuple(feature.record for feature in held))
    return State(entry.unit)


def _definition(snapshot: Snapshot, entry: Entry) -> State:
    """Its text, without comments and layout; for a class, also the values that it inherits."""
    kind: type[Definition] = ClassFact if entry.kind == "class" else MulticlassFact
    fact = snapshot.facts.get(kind, entry.unit, entry.name)
    file = snapshot.files.get(fact.path) if fact else None
    if fact is None or file is None:
        return State(entry.unit)
    text = "\n".join(snapshot.files.lines(file, fact.line, fact.last_line))
    inherited = fact.inherited if isinstance(fact, ClassFact) else ()
    values = frozenset((field.name, _unnumbered(field.value)) for field in inherited)
    return State(entry.unit, (tuple(filter(None, _COMMENT_OR_TOKEN.findall(text))), values), path=fact.path)


def _encoding(snapshot: Snapshot, entry: Entry) -> State:
    fact = snapshot.facts.get(EncodingFormat, entry.unit, entry.name)
    return State(entry.unit, fact.stored, path=fact.place.path) if fact else State(entry.unit)


def _table(snapshot: Snapshot, entry: Entry) -> State:
    fact = snapshot.facts.get(Table, entry.unit, entry.name)
    columns = fact.columns if fact else []
    cells = tuple((own.name, tuple(_unnumbered(own.values[at].text) for at in own.cells)) for own in columns)
    return State(entry.unit, cells or None)


def _builtin(snapshot: Snapshot, entry: Entry) -> State:
    fact = snapshot.facts.get(Builtin, entry.unit, entry.name)
    if fact is None or not fact.signature:
        return State(entry.unit)
    return State(
        entry.unit,
        (plain_signature(fact.signature), fact.constant_arguments, frozenset(fact.attributes), fact.features),
    )


def _opencl(snapshot: Snapshot, entry: Entry) -> State:
    fact = snapshot.facts.get(OpenclBuiltin, entry.unit, entry.name)
    return State(entry.unit, frozenset(prototypes(fact)) if fact else None)


_READERS: dict[str, Callable[[Snapshot, Entry], State]] = {
    "opcode": _opcode,
    "processor": _processor,
    "class": _definition,
    "multiclass": _definition,
    "encoding": _encoding,
    "table": _table,
    "builtin": _builtin,
    "opencl": _opencl,
}
