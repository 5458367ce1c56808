"""Has llvm-tblgen evaluate a unit, and works out exactly where each record and each value comes from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import TypeAlias

from webref.model.errors import WebrefError
from webref.model.records.record import RecordSet
from webref.model.source.corpus import Tree, Unit
from webref.parsing.unit_syntax import Inclusion, parse_unit
from webref.tablegen.chains import is_fully_marked, trace_marked, trace_unmarked
from webref.tablegen.dump import read_dump
from webref.tablegen.inline_uses import place_inline_records
from webref.tablegen.markers import marker_edits
from webref.tablegen.scratch import Edit, Scratch
from webref.tablegen.sites import Sites
from webref.tools.disk import scratch_folder

# Streams the detailed dump of the named file in the given folder.
Run: TypeAlias = Callable[[Path, str], AbstractContextManager[Iterable[bytes]]]

_INCOMPLETE = "Chains may be incomplete, and a field's line is the one that llvm-tblgen reports"
_NOT_FOLLOWED = (
    "Copied values are not followed to their source: asking for it changes how this unit evaluates."
)


def evaluate(unit: Unit, tree: Tree, run: Run, *, marked: bool = True) -> RecordSet:
    root = parse_unit(unit.root, unit.include_folders, tree)
    sites = Sites(root)
    records = _traced(root, sites, run, marked)
    place_inline_records(records, root, sites)
    return records


def _traced(root: Inclusion, sites: Sites, run: Run, marked: bool) -> RecordSet:
    # The plain run settles doubts about a marked one, and words any error in terms of the user's own text.
    plain = cache(lambda: _dump(root, {}, run))
    reason = _unparsed(root) if marked else "tracing was turned off"
    if reason is None:
        for records in _marked_runs(root, sites, run, plain):
            return records
        reason = "tracing them changes how this unit evaluates"
    records = plain()
    trace_unmarked(records, sites)
    records.notices.append(f"{_INCOMPLETE}: {reason}.")
    return records


def _marked_runs(
    root: Inclusion, sites: Sites, run: Run, plain: Callable[[], RecordSet]
) -> Iterator[RecordSet]:
    """The marked evaluations that give the plain one's values, the most telling first."""
    # `!repr` prints a record's hidden fields along with the others.
    can_see_marks = any(token.text == "!repr" for part in root.inclusions() for token in part.file.marked)
    for with_probes in (True, False):
        edits: dict[Inclusion, list[Edit]] = defaultdict(list)
        for site in sites.all:
            edits[site.inclusion] += marker_edits(site, with_probes=with_probes)
        try:
            records = _dump(root, edits, run)
        except WebrefError:
            plain()
            continue
        if not is_fully_marked(records, sites):
            return
        is_certain = trace_marked(records, sites) and not can_see_marks
        if is_certain or _same_values(records, plain()):
            records.notices += [] if with_probes else [_NOT_FOLLOWED]
            yield records


def _dump(root: Inclusion, edits: Mapping[Inclusion, Sequence[Edit]], run: Run) -> RecordSet:
    with scratch_folder() as folder:
        scratch = Scratch(root, edits, folder)
        try:
            with run(folder, scratch.root) as lines:
                return read_dump(lines, scratch.paths)
        except WebrefError as error:
            raise WebrefError(scratch.with_real_paths(str(error))) from None


def _unparsed(root: Inclusion) -> str | None:
    """Marks in a file that is only partly understood could land in the wrong place."""
    for inclusion in root.inclusions():
        for problem in inclusion.file.problems:
            return f"webref cannot parse {inclusion.path}:{problem.line} ({problem.message})"
    return None


def _same_values(marked: RecordSet, plain: RecordSet) -> bool:
    value = attrgetter("value")
    return marked.records.keys() == plain.records.keys() and all(
        list(map(value, record.fields())) == list(map(value, plain[record.name].fields()))
        for record in marked
    )
