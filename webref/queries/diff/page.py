"""The diff as people read it: filtered, grouped and paged."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import TypeVar

from msgspec import Struct

from webref.model.places import GENERATED_FOLDER, Place
from webref.model.records.record import ANONYMOUS_NAME
from webref.model.source.corpus import INTRINSICS, OPENCL
from webref.queries.arguments import Arguments, Window
from webref.queries.diff import groups
from webref.queries.diff.blame import ADDED, MAX_TRACED, REMOVED, Blame, Cause, EditedLine, Traces, keys_of
from webref.queries.diff.comparison import Comparison, FieldChange, Subject, compare
from webref.queries.diff.details import LayoutChange, SignatureChange, layout_changes, signature_changes
from webref.queries.diff.files import FileChange, changed_files, is_evaluated
from webref.queries.diff.groups import Group
from webref.queries.diff.instructions import AddedInstruction, added_instructions
from webref.queries.diff.overview import News, overview
from webref.queries.diff.states import FILE_PAGES, state_of
from webref.queries.diff.warnings import DiffWarning, warnings
from webref.store import pacing
from webref.store.cache import CACHE
from webref.store.snapshot import Snapshot
from webref.store.weighing import weigh
from webref.tracing.tracer import Blamed

T = TypeVar("T")

_BYTES_PER_COMPARED_RECORD = 2_000
_RECORD_FILTERS = ("unit", "kind", "about", "group", "edit")


class ChangedRecord(Struct, gc=False):
    unit: str
    name: str
    kind: str
    fields: dict[str, tuple[str | None, str | None]]
    edits: dict[str, tuple[Place, ...]] = {}  # by field, the new side's lines that cause it
    removals: dict[str, tuple[Place, ...]] = {}  # by field, the deleted lines of the old side that cause it


class ReclassedRecord(Struct):
    unit: str
    name: str
    label: str
    lost: list[str]
    gained: list[str]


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
    files: list[FileChange] = []
    edited_lines: list[EditedLine] = []  # only where every change was traced
    added_at: list[Cause] = []  # for each of `added`
    removed_at: list[Cause] = []
    overview: list[News] = []  # only on the first page of the whole diff
    warnings: list[DiffWarning] = []  # only `unit` filters them
    added_instructions: list[AddedInstruction] = []  # of the first records in `added`


def diff_page(
    old: Snapshot, new: Snapshot, arguments: Arguments, window: Window, *, with_fields: bool = True
) -> DiffPage:
    """Without `with_fields`, a large diff does not trace the fields of the records that it lists."""
    whole, signatures = _comparison(old, new)
    blame, traces = Blame(old, new), whole_traces(old, new)
    shown = _filtered(_about(whole, arguments.text("about"), old, new), arguments)
    shown = _of_group(_of_edit(shown, arguments, traces), whole, arguments, traces)
    sets = groups.alike(shown)
    listed = Comparison(
        window.of(shown.added), window.of(shown.removed), dict(window.of(list(shown.changed.items())))
    )
    if traces is None:
        keys = (
            *groups.samples(sets),
            *keys_of(listed if with_fields else Comparison(listed.added, listed.removed)),
        )
        traces = _cached(old, new, keys, lambda: Traces(blame.trace(keys), is_whole=False))
    largest, group_count = groups.largest_groups(sets, traces, blame)
    every_file = changed_files(old, new)
    files = [
        f for f in every_file if not is_evaluated(f.path, old, new) and not _is_generated(f.path, old, new)
    ]
    edited_lines = traces.lines() if traces.is_whole else []
    totals = {name: len(getattr(shown, name)) for name in ("added", "removed", "changed", "reclassed")}
    is_part = window.start or any(map(arguments.text, ("q", *_RECORD_FILTERS)))
    news = [] if is_part else _cached(old, new, "overview", lambda: overview(old, new, signatures))
    signatures = _signatures_shown(signatures, shown, arguments)
    totals["signatures"] = len(signatures)
    every_warning = _cached(old, new, "warnings", lambda: warnings(old, new, whole))
    warned = [each for each in every_warning if arguments.text("unit").lower() in ("", each.unit.lower())]
    totals["warnings"] = len(warned)
    totals["added_instructions"] = sum(subject.kind == "instruction" for subject in shown.added)
    subjects, changed = whole.subjects(), list(listed.changed)
    relaid = (s for s in changed if any(change.field == "Inst" for change in shown.changed[s]))
    return DiffPage(
        old=old.name,
        new=new.name,
        is_different=bool(whole.added or whole.removed or whole.changed),
        notices=list(_notices(old, new)),
        facets={"unit": Counter(s.unit for s in subjects), "kind": Counter(s.kind for s in subjects)},
        totals=totals
        | {"groups": group_count, "edited_lines": len(edited_lines), "unevaluated_files": len(files)},
        total=max(totals.values()),
        window=window,
        groups=largest,
        added=listed.added,
        removed=listed.removed,
        changed=[_changed_record(subject, shown.changed[subject], traces) for subject in changed],
        reclassed=[
            ReclassedRecord(s.unit, s.name, s.label, *shown.reclassed[s])
            for s in window.of(list(shown.reclassed))
        ],
        layouts=list(layout_changes(old, new, relaid)),
        signatures=window.of(signatures),
        unevaluated_files=files,
        files=every_file,
        overview=news,
        warnings=window.of(warned),
        added_instructions=list(added_instructions(new, listed.added)),
        edited_lines=edited_lines,
        added_at=[blame.causes((s, ADDED), traces.blamed[s, ADDED])[0] for s in listed.added],
        removed_at=[blame.causes((s, REMOVED), traces.blamed[s, REMOVED])[0] for s in listed.removed],
    )


def _changed_record(subject: Subject, changes: list[FieldChange], traces: Traces) -> ChangedRecord:
    blamed = {change.field: traces.blamed.get((subject, change.field), Blamed()) for change in changes}
    return ChangedRecord(
        subject.unit,
        subject.name,
        subject.kind,
        fields={change.field: (change.old, change.new) for change in changes},
        edits={name: each.edited for name, each in blamed.items()},
        removals={name: each.removed for name, each in blamed.items()},
    )


def whole_traces(old: Snapshot, new: Snapshot) -> Traces | None:
    """None where there are too many changes to trace them all."""
    whole = _comparison(old, new)[0]
    keys = list(islice(keys_of(whole), MAX_TRACED + 1))
    if len(keys) > MAX_TRACED:
        return None
    return _cached(
        old, new, "traces", lambda: Traces(Blame(old, new).trace(keys), finds_nothing=not whole.subjects())
    )


def _comparison(old: Snapshot, new: Snapshot) -> tuple[Comparison, list[SignatureChange]]:
    return _cached(old, new, "comparison", lambda: _compared(old, new))


def _cached(old: Snapshot, new: Snapshot, key: Hashable, compute: Callable[[], T]) -> T:
    pacing.declare_costly()  # one comparison at a time, so that a crowd of readers cannot multiply its memory
    return CACHE.get(new.database, (_cached, old.manifest.build_id, key), compute, weigh)


def _compared(old: Snapshot, new: Snapshot) -> tuple[Comparison, list[SignatureChange]]:
    CACHE.make_room(
        _BYTES_PER_COMPARED_RECORD
        * max((unit.get("record", 0) for unit in new.manifest.counts.values()), default=0)
    )
    whole = compare(old, new)
    return whole, list(signature_changes(old, new, {s.unit for s in whole.subjects()}))


def _signatures_shown(
    signatures: list[SignatureChange], shown: Comparison, arguments: Arguments
) -> list[SignatureChange]:
    """An intrinsic's goes with its record, OpenCL's with any of that unit's, and a builtin's with none."""
    changed, text = {subject.name for subject in shown.changed}, arguments.text("q").lower()
    by_name = {
        "opencl": any(subject.unit == OPENCL for subject in shown.subjects()),
        "builtin": not any(map(arguments.text, _RECORD_FILTERS)),
    }
    return [s for s in signatures if s.record in changed or (by_name.get(s.kind) and text in s.name.lower())]


def _records_about(page: str, snapshot: Snapshot) -> set[tuple[str, str]]:
    """By unit and name, the records behind a page such as opcode/AMDGPU/v_fmac_f32."""
    segments = page.split("/")
    if segments[0] in FILE_PAGES or (state := state_of(snapshot, segments)) is None:
        return set()
    names = {*(record.name for record in state.records), *state.related}
    return {(unit, name) for name in names for unit in (state.unit, INTRINSICS)}


def _about(whole: Comparison, page: str, old: Snapshot, new: Snapshot) -> Comparison:
    """Each side is asked for its own records, as an anonymous one's number means nothing to the other."""
    if not page:
        return whole
    had, has = (_records_about(page, snapshot) for snapshot in (old, new))
    named = has.union(each for each in had if not ANONYMOUS_NAME.search(each[1]))
    return Comparison(
        [subject for subject in whole.added if (subject.unit, subject.name) in has],
        [subject for subject in whole.removed if (subject.unit, subject.name) in had],
        {s: changes for s, changes in whole.changed.items() if (s.unit, s.name) in named},
        {s: classes for s, classes in whole.reclassed.items() if (s.unit, s.name) in named},
    )


def _filtered(whole: Comparison, arguments: Arguments) -> Comparison:
    unit, kind, text = (arguments.text(key).lower() for key in ("unit", "kind", "q"))

    def wanted(subject: Subject) -> bool:
        is_named = text in (subject.label or subject.name).lower()
        return is_named and unit in ("", subject.unit.lower()) and kind in ("", subject.kind)

    changed = {subject: changes for subject, changes in whole.changed.items() if wanted(subject)}
    reclassed = {subject: classes for subject, classes in whole.reclassed.items() if wanted(subject)}
    return Comparison(
        list(filter(wanted, whole.added)), list(filter(wanted, whole.removed)), changed, reclassed
    )


def _of_edit(shown: Comparison, arguments: Arguments, traces: Traces | None) -> Comparison:
    """`edit` is a `path:line` of the new side, or with `side=old` of the old."""
    edit, is_old = arguments.text("edit"), arguments.text("side") == "old"
    if not edit or traces is None:
        return shown
    keys = {
        key
        for key, each in traces.blamed.items()
        if edit in map(str, each.removed if is_old else each.edited)
    }
    changed = (
        (s, [change for change in changes if (s, change.field) in keys])
        for s, changes in shown.changed.items()
    )
    return Comparison(
        [subject for subject in shown.added if (subject, ADDED) in keys],
        [subject for subject in shown.removed if (subject, REMOVED) in keys],
        {subject: changes for subject, changes in changed if changes},
    )


def _of_group(
    shown: Comparison, whole: Comparison, arguments: Arguments, traces: Traces | None
) -> Comparison:
    """`group` is the id of a change, and `part` chooses among its causes."""
    wanted, part = arguments.number("group", -1), arguments.number("part", 0)
    if wanted < 0:
        return shown
    change = next((each for changes in whole.changed.values() for each in changes if each.id == wanted), None)
    found = next(
        (s for s in groups.alike(shown) if change and groups.shown(s.change) == groups.shown(change)), None
    )
    if found is None:
        return Comparison()
    members = (
        [s for each in found.parts(traces)[part - 1 : part] for s in each]
        if part and traces
        else found.members
    )
    return Comparison(
        changed={s: [c for c in shown.changed[s] if c.field == found.change.field] for s in members}
    )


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
