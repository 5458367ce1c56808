"""What a check works with: the snapshot, and LLVM's tools of the same version."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from webref.model.errors import WebrefError
from webref.model.source.corpus import Report, Unit
from webref.sources.layout import major_of
from webref.sources.register_info import Block, register_info
from webref.sources.tblgen import stream_unit
from webref.sources.tools import TBLGEN, Tblgen, find_tool
from webref.store.snapshot import Snapshot
from webref.tools.runner import Limits, run_tool

_LIMITS = Limits(seconds=900, memory=8 << 30, output=1 << 30)


@dataclass
class Bench:
    snapshot: Snapshot
    scratch: Path
    report: Report
    _tools: dict[str, Path] = field(default_factory=dict)

    @property
    def major(self) -> int:
        return major_of(self._version)

    def run(self, tool: str, arguments: Sequence[str], text: str = "") -> subprocess.CompletedProcess[str]:
        """Runs a tool with `text` as its input. Its exit status is the caller's to judge."""
        done = run_tool(self._tool(tool), arguments, text, _LIMITS, self.scratch)
        if done.stopped:
            raise WebrefError(done.stopped)
        return subprocess.CompletedProcess([tool, *arguments], done.status, done.stdout, done.stderr)

    def stream(
        self, unit: Unit, back_end: str, *, root: str = "", tool: str = TBLGEN
    ) -> AbstractContextManager[IO[bytes]]:
        """A back end's output for a unit, from the snapshot's copy of its files."""
        tblgen = Tblgen(self._tool(tool), self._version)
        return stream_unit(tblgen, self.snapshot.files, unit, root or unit.root, [back_end])

    def tblgen(self, unit: Unit, back_end: str, *, root: str = "", tool: str = TBLGEN) -> str:
        with self.stream(unit, back_end, root=root, tool=tool) as output:
            return output.read().decode(errors="replace")

    def register_info(self, unit: Unit) -> Iterator[Block]:
        return register_info(Tblgen(self._tool(TBLGEN), self._version), self.snapshot.files, unit)

    @property
    def _version(self) -> str:
        return self.snapshot.manifest.provenance.tblgen_version

    def _tool(self, name: str) -> Path:
        """Raises `WebrefError` where it cannot be had, which reports the check as not run."""
        if name not in self._tools:
            self._tools[name] = find_tool(name, self.major, self.report, version=self._version)
        return self._tools[name]
