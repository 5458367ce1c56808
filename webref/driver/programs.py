"""llc and clang as one request runs them: confined, and all within one time limit."""

import json
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cachetools.func import ttl_cache

from webref.driver.commands import HEADERS
from webref.model.errors import ToolError
from webref.tools import confinement
from webref.tools.disk import scratch_folder
from webref.tools.libclc import Libclc, installed_libclc
from webref.tools.runner import Limits, Run, run_tool

MEMORY, OUTPUT = 2 << 30, 16 << 20

_ROOT = Path("/")
_ASKING = Limits(seconds=60, output=1 << 20)
# What is known of a tool is soon asked again, as an upgrade can give its libraries other names.
_remembered = partial(ttl_cache, maxsize=32, ttl=300)


class UnconfinedError(ToolError):
    """The kernel cannot confine the tool."""


@dataclass(frozen=True)
class Programs:
    llc: Path
    clang: Path | None
    is_confined: bool
    seconds: float
    deadline: float

    def run_llc(self, arguments: Sequence[str], module: Callable[[], str]) -> Run:
        """Sealed, so that `.include` and `.incbin` fail alike for every path. It is started before
        `module` is called, as loading takes it longer than most kernels do."""
        rules = replace(own_files(self.llc), is_sealed=True) if self.is_confined else None
        return self._run(self.llc, "llc", arguments, module, rules)

    def run_clang(self, arguments: Sequence[str], source: str, readable: Sequence[Path]) -> Run:
        """Beside its own headers and webref's, it sees only `readable`. The kernel denies the rest, and a
        virtual file system makes what is denied look like what is absent."""
        assert self.clang
        visible = [header_folder(self.clang), HEADERS, *readable]
        with scratch_folder() as folder:
            overlay, rules = folder / "overlay.json", None
            overlay.write_text(_overlay(visible), errors="surrogateescape")
            if self.is_confined:
                own = own_files(self.clang)
                rules = replace(own, readable=(*own.readable, *visible, overlay))
            hiding = ["--no-default-config", "-Xclang", "-ivfsoverlay", "-Xclang", str(overlay)]
            return self._run(self.clang, "clang", [*hiding, *arguments], lambda: source, rules)

    def _run(
        self,
        path: Path,
        name: str,
        arguments: Sequence[str],
        text: Callable[[], str],
        rules: confinement.Confinement | None,
    ) -> Run:
        limits = Limits(max(self.deadline - time.monotonic(), 0), MEMORY, OUTPUT)
        try:
            run = run_tool(path, arguments, lambda: f"{text()}\n", limits, _ROOT, rules)
        except (OSError, subprocess.SubprocessError) as error:
            raise ToolError(f"{name} could not be started: {_cause(error)}") from error
        if run.stopped and time.monotonic() >= self.deadline:
            return replace(run, stopped=f"{name} was stopped at the limit of {self.seconds:g} seconds")
        if run.stopped:
            return replace(run, stopped=f"{name} was stopped at the limit of {OUTPUT >> 20} MB of output")
        return run


def programs_for(llc: Path, clang: Path | None, seconds: float, *, must_confine: bool) -> Programs:
    why = next(filter(None, (why_unconfined(tool) for tool in (llc, clang) if tool)), "")
    if why and must_confine:
        raise UnconfinedError(
            f"this server compiles only what it can confine, and {why}. `webref compile` works without that"
        )
    return Programs(llc, clang, not why, seconds, time.monotonic() + seconds)


@_remembered()
def header_folder(clang: Path) -> Path:
    return Path(run_tool(clang, ["-print-resource-dir"], limits=_ASKING).stdout.strip(), "include")


@_remembered(ttl=30)  # as `webref tools` may install it
def libclc_for(triple: str, major: int, clang: Path | None) -> Libclc | None:
    return installed_libclc(triple, major, clang)


@_remembered()
def own_files(tool: Path) -> confinement.Confinement:
    return confinement.own_files(tool)


def why_unconfined(tool: Path) -> str:
    return confinement.why_unavailable() or _failed_trial(tool)


@_remembered()
def _failed_trial(tool: Path) -> str:
    try:
        trial = run_tool(tool, ["--version"], limits=_ASKING, confinement=own_files(tool))
    except (OSError, subprocess.SubprocessError) as error:
        return f"{tool.name} could not be started so: {_cause(error)}"
    if trial.status:
        said = trial.stderr.strip().partition("\n")[0].rpartition(": ")[2]
        return f"{tool.name} does not run so ({said}), as happens with a wrapper that starts other programs"
    return ""


def _cause(error: OSError | subprocess.SubprocessError) -> str:
    return error.strerror or "" if isinstance(error, OSError) else "the kernel refused Landlock or seccomp"


def _overlay(visible: Sequence[Path]) -> str:
    roots = [
        {"type": "directory-remap" if path.is_dir() else "file", "name": name, "external-contents": name}
        for path in visible
        for name in [str(path)]
    ]
    return json.dumps({"version": 0, "redirecting-with": "redirect-only", "roots": roots}, ensure_ascii=False)
