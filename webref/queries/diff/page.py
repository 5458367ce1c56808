"""The diff as people read it: filtered, grouped and paged."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from msgspec import Struct

from webref.model.corpus import OPENCL
from webref.model.kinds import UNITLESS_KINDS
from webref.model.places import GENERATED_FOLDER
from webref.queries.arguments import Arguments, Window
from webref.queries.diff.blame import Blame, Cause
from webref.queries.diff.comparison import Comparison, FieldChange, Subject, compare
from webref.queries.diff.details import LayoutChange, SignatureChange, layout_changes, signature_changes
from webref.store import pacing
from webref.store.cache import CACHE
from webref.store.snapshot import Snapshot
from webref.store.weighing import weigh

MAX_GROUPS = 30
_GROUP_EXAMPLES = 3
_BYTES_PER_COMPARED_RECORD = 2_000


class ChangedRecord(Struct, gc=False):
    unit: str
    name: str
    kind: str
    fields: dict[str, tuple[str | None, str | None]]


class ReclassedRecord(Struct):
    unit: str
    name: str
    label: str
    lost: list[str]
    gained: list[str]


class Group(Struct):
    """One change that several records share. `cause` is that of the first."""

    id: int
    field: str
    old: str | None
    new: str | None
    count: int
    examples: list[Subject]
    cause: Cause


class FileChange(Struct):
    path: str
    status: str  # added, removed or changed


class DiffPage(Struct, kw_only=True):
    old: str
    new: str
    is_different: bool  # whatever the filters leave
    notices: list[str]
    facets: dict[str, dict[str, int]]
    totals: dict[str, int]
    total: int  # of the longest list; `start` and `n` apply to each
    window: Window
    groups: list[Group]  # the largest
    added: list[Subject]
    removed: list[Subject]
    changed: list[ChangedRecord]
    reclassed: list[ReclassedRecord]
    layouts: list[LayoutChange]  # of the first records in `changed`
    signatures: list[SignatureChange]
    unevaluated_files: list[FileChange]


def diff_page(old: Snapshot, new: Snapshot, arguments: Arguments, window: Window) -> DiffPage:
    pacing.declare_costly()  # one comparison at a time, so that a crowd of readers cannot multiply its memory
    whole, signatures = CACHE.get(
        new.database, (_compared, old.manifest.build_id), lambda: _compared(old, new), weigh
    )
    blame = Blame(old, new)
    shown = _filtered(whole, arguments, _records_about(arguments.text("about"), old, new))
    sizes = Counter(chain.from_iterable(shown.changed.values()))
    files = _unevaluated_files(old, new)
    totals = {name: len(getattr(shown, name)) for name in ("added", "removed", "changed", "reclassed")}
    signatures = _signatures_shown(signatures, shown, arguments.text("q").lower())
    totals["signatures"] = len(signatures)
    subjects, changed = whole.subjects(), window.of(list(shown.changed))
    relaid = (s for s in changed if any(change.field == "Inst" for change in shown.changed[s]))
    return DiffPage(
        old=old.name,
        new=new.name,
        is_different=bool(whole.added or whole.removed or whole.changed),
        notices=list(_notices(old, new)),
        facets={"unit": Counter(s.unit for s in subjects), "kind": Counter(s.kind for s in subjects)},
        totals=totals | {"groups": len(sizes), "unevaluated_files": len(files)},
        total=max(totals.values()),
        window=window,
        groups=[_group(change, count, shown, blame) for change, count in sizes.most_common(MAX_GROUPS)],
        added=window.of(shown.added),
        removed=window.of(shown.removed),
        changed=[
            ChangedRecord(s.unit, s.name, s.kind, {c.field: (c.old, c.new) for c in shown.changed[s]})
            for s in changed
        ],
        reclassed=[
            ReclassedRecord(s.unit, s.name, s.label, *shown.reclassed[s])
            for s in window.of(list(shown.reclassed))
        ],
        layouts=list(layout_changes(old, new, relaid)),
        signatures=window.of(signatures),
        unevaluated_files=files,
    )


def _compared(old: Snapshot, new: Snapshot) -> tuple[Comparison, list[SignatureChange]]:
    CACHE.make_room(
        _BYTES_PER_COMPARED_RECORD
        * max((unit.get("record", 0) for unit in new.manifest.counts.values()), default=0)
    )
    whole = compare(old, new)
    return whole, list(signature_changes(old, new, {s.unit for s in whole.subjects()}))


def _signatures_shown(
    signatures: list[SignatureChange], shown: Comparison, text: str
) -> list[SignatureChange]:
    """An intrinsic's goes with its record; an OpenCL builtin's with any of that unit's."""
    changed = {subject.name for subject in shown.changed}
    has_opencl = any(subject.unit == OPENCL for subject in shown.subjects())
    return [s for s in signatures if s.record in changed or (not s.record and has_opencl and text in s.name)]


def _records_about(page: str, *snapshots: Snapshot) -> set[str]:
    """The records behind a page such as opcode/AMDGPU/v_fmac_f32."""
    kind, *rest = page.split("/")
    name = "/".join(rest if kind in UNITLESS_KINDS else rest[1:])
    entries = (
        entry for snapshot in snapshots for entry in snapshot.entries.named(name) if entry.kind == kind
    )
    return {name, *(variant for entry in entries for variant in entry.variants)} if page else set()


def _filtered(whole: Comparison, arguments: Arguments, names: set[str]) -> Comparison:
    unit, kind, text = (arguments.text(key).lower() for key in ("unit", "kind", "q"))
    group = arguments.number("group", -1)

    def wanted(subject: Subject) -> bool:
        is_named = text in (subject.label or subject.name).lower() and (not names or subject.name in names)
        return is_named and unit in ("", subject.unit.lower()) and kind in ("", subject.kind)

    changed = {subject: changes for subject, changes in whole.changed.items() if wanted(subject)}
    if group >= 0:
        members = {s: [change for change in changes if change.id == group] for s, changes in changed.items()}
        return Comparison(changed={subject: changes for subject, changes in members.items() if changes})
    reclassed = {subject: classes for subject, classes in whole.reclassed.items() if wanted(subject)}
    return Comparison(
        list(filter(wanted, whole.added)), list(filter(wanted, whole.removed)), changed, reclassed
    )


def _group(change: FieldChange, count: int, shown: Comparison, blame: Blame) -> Group:
    members = (subject for subject, changes in shown.changed.items() if change in changes)
    examples = [next(members) for _ in range(min(count, _GROUP_EXAMPLES))]
    cause = blame.cause(examples[0].unit, examples[0].name, change.field)
    return Group(change.id, change.field, change.old, change.new, count, examples, cause)


def _unevaluated_files(old: Snapshot, new: Snapshot) -> list[FileChange]:
    """Changes that the records cannot show."""
    evaluated = {path for snapshot in (old, new) for unit in snapshot.manifest.units for path in unit.files}
    before, after = ({file.path: file.sha256 for file in snapshot.files} for snapshot in (old, new))
    return [
        FileChange(path, "added" if path not in before else "removed" if path not in after else "changed")
        for path in sorted((before.keys() | after.keys()) - evaluated)
        if before.get(path) != after.get(path) and not _is_generated(path, old, new)
    ]


def _is_generated(path: str, *snapshots: Snapshot) -> bool:
    outputs = (output for s in snapshots for unit in s.manifest.units for output in unit.generated)
    return path.startswith(GENERATED_FOLDER) and any(output.path == path for output in outputs)


def _notices(old: Snapshot, new: Snapshot) -> Iterable[str]:
    for holder, other, verb in ((new, old, "added"), (old, new, "removed")):
        known = {unit.name for unit in other.manifest.units}
        if only := [unit.name for unit in holder.manifest.units if unit.name not in known]:
            yield f"Only {holder.name} has {', '.join(only)}, so all the records there count as {verb}."
    versions = [snapshot.manifest.provenance.tblgen_version for snapshot in (old, new)]
    if len({version.partition(".")[0] for version in versions}) > 1:
        yield f"llvm-tblgen {versions[0]} and {versions[1]} may print an unchanged value differently."
