"""Runs the indexer's jobs in worker processes, each as soon as what it needs is done."""

import gc
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Protocol

from webref.model.errors import WebrefError
from webref.store.database import Writer, writing
from webref.tools.lifeline import worker_pool

# A tblgen run on AMDGPU takes 1.6 GB, so more workers would pass the memory target.
WORKERS = 2

_jobs_begun = count()  # by this process


@dataclass(frozen=True, eq=False)
class Job:
    """Jobs hand each other files, never results. One starts once others have written all that it reads."""

    title: str
    run: Callable[[], None]
    reads: Sequence[Path] = ()
    writes: Sequence[Path] = ()
    part: Path | None = None  # the one of `writes` that is merged into the snapshot


def storing(
    title: str,
    part: Path,
    fill: Callable[[Writer], None],
    reads: Sequence[Path] = (),
    writes: Sequence[Path] = (),
) -> Job:
    """A job that fills a database of its own."""
    return Job(title, partial(_store, part, fill), reads, [part, *writes], part)


class Progress(Protocol):
    def say(self, text: str) -> None: ...
    def plan(self, job_count: int) -> None: ...
    def start(self, title: str) -> None: ...
    def finish(self, title: str) -> None: ...


def run_jobs(jobs: Sequence[Job], scratch: Path, progress: Progress) -> None:
    """Of the jobs that are ready, the earliest in `jobs` goes first. The first failure stops them all."""
    progress.plan(len(jobs))
    waiting = list(jobs)
    running: dict[Future[None], tuple[Job, Executor]] = {}
    written: set[Path] = set()
    with ExitStack() as workers:
        # A pool for each worker, as the death of one fails every job in its pool.
        idle: list[Executor] = [
            workers.enter_context(worker_pool(1, partial(_start_worker, scratch))) for _ in range(WORKERS)
        ]
        while waiting or running:
            for job in [job for job in waiting if written.issuperset(job.reads)][: len(idle)]:
                waiting.remove(job)
                progress.start(job.title)
                with _naming_death(f"before '{job.title}'"):
                    future = idle[-1].submit(_run, job.run)
                running[future] = job, idle.pop()
            assert running, f"no job writes all that '{waiting[0].title}' reads"
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, worker = running.pop(future)
                with _naming_death(f"during '{job.title}'"):
                    future.result()
                assert all(map(Path.exists, job.writes)), f"'{job.title}' left out a file that it declares"
                progress.finish(job.title)
                written.update(job.writes)
                idle.append(worker)


@contextmanager
def _naming_death(when: str) -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool as error:
        raise WebrefError(
            f"a worker was killed {when}; check that 5 GB of memory is free, and index again"
        ) from error


def _store(part: Path, fill: Callable[[Writer], None]) -> None:
    with writing(part) as writer:
        fill(writer)


def _start_worker(scratch: Path) -> None:
    tempfile.tempdir = str(scratch)
    # Jobs build millions of objects and next to no cycles; collecting as they go doubles their time.
    gc.disable()


def _run(job: Callable[[], None]) -> None:
    """Tidies up after the job before, so that nothing waits for that, and the last is spared it."""
    if next(_jobs_begun):
        gc.collect()
    gc.freeze()  # what is left is cached for later jobs, and need not be walked again
    job()
