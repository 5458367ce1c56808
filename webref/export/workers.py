"""Runs an export's jobs in worker processes."""

import gc
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from webref.export.pages import PageWriter
from webref.export.plan import Plan
from webref.model.errors import WebrefError
from webref.store.snapshot import Snapshot
from webref.tools.lifeline import worker_pool

# Each holds a target's records in memory, so more would pass the memory target.
WORKERS = 2

Shards = list[tuple[str, str]]


@dataclass(frozen=True)
class Job:
    """What a job writes does not depend on the worker that runs it, nor on what that has run before."""

    step: str  # shared by many jobs
    run: Callable[[PageWriter], Shards | None]


class Progress(Protocol):
    def say(self, text: str) -> None: ...
    def plan(self, job_count: int) -> None: ...
    def start(self, title: str) -> None: ...
    def finish(self, title: str) -> None: ...
    def advance(self) -> None: ...


_writer: PageWriter | None = None


def run_jobs(
    jobs: Sequence[Job], snapshot: Snapshot, plan: Plan, root: Path, progress: Progress
) -> tuple[Shards, set[str]]:
    """The shards that were written, and the paths that were named but have no page."""
    shards: Shards = []
    pageless: set[str] = set()
    sizes, done = Counter(job.step for job in jobs), Counter[str]()
    progress.plan(len(jobs))
    start = partial(_start_worker, snapshot.folder, snapshot.manifest.build_id, plan, root)
    with worker_pool(WORKERS, start) as pool:
        for job, future in [(job, pool.submit(_run, job)) for job in jobs]:
            if not done[job.step]:
                progress.start(job.step)
            try:
                written, linked = future.result()
            except BrokenProcessPool as error:
                raise WebrefError(
                    "a worker was killed; check that 4 GB of memory is free, and export again"
                ) from error
            shards += written
            pageless |= linked
            done[job.step] += 1
            if done[job.step] == sizes[job.step]:
                progress.finish(job.step)
            else:
                progress.advance()
    return shards, pageless


def _start_worker(folder: Path, build_id: str, plan: Plan, root: Path) -> None:
    global _writer
    gc.disable()
    snapshot = Snapshot(folder)
    _writer = PageWriter(snapshot, plan, root) if snapshot.manifest.build_id == build_id else None


def _run(job: Job) -> tuple[Shards, set[str]]:
    if _writer is None:
        raise WebrefError("the snapshot was indexed again as the export began; export again")
    written = job.run(_writer)
    # What outlives a job is a cache, which no later collection needs to look at.
    gc.collect()
    gc.freeze()
    return written or [], _writer.linker.pageless
