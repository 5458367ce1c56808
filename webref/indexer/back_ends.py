"""Runs one of llvm-tblgen's back ends as the target's CMakeLists.txt does, unless the cache has the run."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from webref.indexer import reuse
from webref.indexer.build import Build
from webref.indexer.jobs import Job
from webref.model.source.corpus import Generated, Unit
from webref.sources.cmake import back_end_of
from webref.sources.tblgen import BackEndRun, run_back_end


@dataclass(frozen=True)
class BackEnd:
    """A job that wants its result lists `files` among what it reads, and calls `result`."""

    flag: str  # such as --gen-dag-isel
    options: tuple[str, ...] = ()  # beside those of CMakeLists.txt
    keeps_output: bool = True  # else only its status and its messages matter

    def jobs(self, build: Build, unit: Unit) -> list[Job]:
        """None where the unit's build does not run it."""
        title, run = f"Run {self.flag} on {unit.name}", partial(self._run, build, unit)
        return [Job(title, run, writes=[file]) for file in self.files(build, unit)]

    def files(self, build: Build, unit: Unit) -> list[Path]:
        command = self._command(build, unit)
        return [build.generated_file(unit, command)] if command else []

    def result(self, build: Build, unit: Unit) -> BackEndRun | None:
        runs = (msgpack.decode(reuse.load(file), type=BackEndRun) for file in self.files(build, unit))
        return next(runs, None)

    def _command(self, build: Build, unit: Unit) -> Generated | None:
        stated = back_end_of(build.corpus.tree, unit, self.flag)
        # The path only tells this product from others in the cache.
        product = "run" if self.keeps_output else "messages"
        return stated and Generated(product, stated.root, (*stated.flags, *self.options))

    def _run(self, build: Build, unit: Unit) -> None:
        command, corpus = self._command(build, unit), build.corpus
        assert command is not None

        def produce() -> bytes:
            run = run_back_end(corpus.tblgen, corpus.tree, unit, command.root, command.flags)
            return msgpack.encode(run if self.keeps_output else replace(run, stdout=b""))

        reuse.ensure(build.generated_file(unit, command), produce)
