"""From a snapshot to a folder or an archive that works with no server."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from webref.export import packs
from webref.export.destination import building
from webref.export.keys import family_of, in_script_order, is_filled_by_script, sort_text
from webref.export.pages import PageWriter
from webref.export.plan import Plan, make_plan
from webref.export.row_data import write_rows
from webref.export.search_data import write_definitions, write_names
from webref.export.search_rules import write_rules
from webref.export.selection import select
from webref.export.text_data import write_text
from webref.export.workers import Job, Progress, run_jobs
from webref.store.snapshot import Snapshot
from webref.web.offline import STATIC_FOLDER

# For each family of pages: its step's title, and how many take about a second.
_STEPS = {
    "xref": ("Source files", 40),
    "record": ("Records", 1_000),
    "symbol": ("Symbols", 2_000),
    "opcode": ("Opcodes", 50),
    "intrinsic": ("Intrinsics", 600),
    "encoding": ("Encodings", 10),
}
_OTHER_STEP = ("Other pages", 200)


@dataclass(frozen=True)
class Outcome:
    file_count: int
    size: int
    pageless: list[str]  # the paths of what is named but has no page, and so is not linked


def export_site(
    snapshot: Snapshot,
    target: Path,
    progress: Progress,
    units: Sequence[str] = (),
    *,
    as_zip: bool = False,
    all_files: bool = False,
) -> Outcome:
    selection = select(snapshot, units, all_files=all_files)
    with building(target, snapshot.name, as_zip=as_zip) as root:
        progress.say(f"Exporting {', '.join(selection.units)} of snapshot {snapshot.name}")
        plan = make_plan(snapshot, selection)
        write_frame(root, plan)
        shards, pageless = run_jobs(_jobs(plan), snapshot, plan, root, progress)
        shards.sort(key=lambda shard: in_script_order(shard[0]))
        packs.write_json(root, "shards", [(sort_text(first), name) for first, name in shards])
        sizes = [path.stat().st_size for path in root.rglob("*") if path.is_file()]
    return Outcome(len(sizes) + 1, sum(sizes), sorted(pageless))


def write_frame(root: Path, plan: Plan) -> None:
    """Styles and scripts, and what tells the scripts where a page's file and rows are."""
    (root / packs.FOLDER).mkdir()
    packs.write_json(root, "files", list(plan.files.items()))
    packs.write_json(root, "rows", _row_packs(plan))
    for source in STATIC_FOLDER.rglob("*"):
        name = source.relative_to(STATIC_FOLDER)
        if source.is_file() and name.parts[0] != "vendor":  # htmx has no server to ask
            (root / "static" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, root / "static" / name)


def _jobs(plan: Plan) -> list[Job]:
    jobs = [
        Job("Search indexes", write) for write in (write_text, write_names, write_definitions, write_rules)
    ]
    jobs.append(Job(_OTHER_STEP[0], PageWriter.write_fixed_pages))
    for path, name in _row_packs(plan):
        jobs.append(Job("Lists and tables", partial(write_rows, path=path, name=name)))
    for step, paths in _batches(sorted(filter(None, plan.files))):
        jobs.append(Job(step, partial(PageWriter.write_files, paths=paths)))
    for number, (step, keys) in enumerate(_batches(plan.packed)):
        jobs.append(Job(step, partial(PageWriter.write_shards, name=f"pages-{number}", keys=keys)))
    steps = list(dict.fromkeys(job.step for job in jobs))
    return sorted(jobs, key=lambda job: steps.index(job.step))


def _row_packs(plan: Plan) -> list[tuple[str, str]]:
    paths = sorted(filter(is_filled_by_script, plan.files))
    return [(path, f"rows-{number}") for number, path in enumerate(paths)]


def _batches(pages: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    for family, members in groupby(pages, family_of):
        (step, size), run = _STEPS.get(family, _OTHER_STEP), list(members)
        yield from ((step, run[at : at + size]) for at in range(0, len(run), size))
