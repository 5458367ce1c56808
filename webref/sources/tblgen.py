"""Runs llvm-tblgen, and turns its failures into one line."""

import io
import re
import signal
import subprocess
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import IO

from msgspec import Struct

from webref.model.errors import WebrefError
from webref.model.source.corpus import Generated, Tree, Unit
from webref.sources.corpus import Corpus
from webref.sources.tools import Tblgen
from webref.text.lines import decode_text
from webref.tools.disk import scratch_folder
from webref.tools.runner import started

_BUFFER_BYTES = 1 << 20
_MESSAGE_LENGTH = 300
_EXPLAINING_LINES = 1_000
_KILLS = (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT, -signal.SIGXFSZ)
_ERROR = re.compile(r"^(?:(.+?:\d+):\d+: )?error: *(.*)", re.MULTILINE)
_NOTE = re.compile(r"^(.+?:\d+):\d+: note: (instantiated from multiclass|.*)", re.MULTILINE)


class TblgenError(WebrefError):
    """tblgen refused its input, or crashed."""


class BackEndRun(Struct, frozen=True):
    """What a back end said. Its paths are from the tree's root."""

    status: int  # negative for a signal
    stdout: bytes
    stderr: str

    @property
    def failure(self) -> str:
        """Why it failed, in one line; empty where it did not."""
        return _explain("llvm-tblgen", self.status, self.stderr)[0] if self.status else ""


@contextmanager
def stream_tblgen(tblgen: Tblgen, folder: Path, arguments: Sequence[str]) -> Iterator[IO[bytes]]:
    """The standard output of a run in `folder`. tblgen's own failure outranks the reader's that it causes."""
    with tempfile.TemporaryFile() as errors, _started(tblgen, folder, arguments, errors) as process:
        assert process.stdout is not None
        try:
            yield process.stdout
        except WebrefError:
            if not process.stdout.read(1):
                _check(tblgen, process.wait(), errors)
            raise
        while process.stdout.read(_BUFFER_BYTES):
            pass
        _check(tblgen, process.wait(), errors)


def dump_records(tblgen: Tblgen, folder: Path, root: str) -> AbstractContextManager[IO[bytes]]:
    return stream_tblgen(tblgen, folder, ["--print-detailed-records", root])


@contextmanager
def stream_unit(
    tblgen: Tblgen, tree: Tree, unit: Unit, root: str, flags: Sequence[str]
) -> Iterator[IO[bytes]]:
    with (
        _copy_of(tree, unit) as folder,
        stream_tblgen(tblgen, folder, _arguments(unit, root, flags)) as output,
    ):
        yield output


def run_back_end(tblgen: Tblgen, tree: Tree, unit: Unit, root: str, flags: Sequence[str]) -> BackEndRun:
    """Its exit status is the caller's to judge. A kill is no answer of tblgen's, and raises."""
    with _copy_of(tree, unit) as folder, tempfile.TemporaryFile() as errors:
        with _started(tblgen, folder, _arguments(unit, root, flags), errors) as process:
            assert process.stdout is not None
            output, status = process.stdout.read(), process.wait()
        if status in _KILLS:
            _check(tblgen, status, errors)
        errors.seek(0)
        return BackEndRun(status, output, errors.read().decode(errors="replace"))


def messages_of(
    tblgen: Tblgen, tree: Tree, unit: Unit, root: str, flags: Sequence[str]
) -> Generator[str, None, None]:
    """The lines of standard error and output, as they come. Closing it ends tblgen."""
    arguments, first = _arguments(unit, root, flags), list[bytes]()
    with _copy_of(tree, unit) as folder, _started(tblgen, folder, arguments, subprocess.STDOUT) as process:
        assert process.stdout is not None
        for line in process.stdout:
            first += [line] * (len(first) < _EXPLAINING_LINES)
            yield line.decode(errors="replace")
        _check(tblgen, process.wait(), io.BytesIO(b"".join(first)))


def run_generator(corpus: Corpus, unit: Unit, generated: Generated) -> bytes:
    with stream_unit(corpus.tblgen, corpus.tree, unit, generated.root, generated.flags) as output:
        return output.read()


@contextmanager
def _copy_of(tree: Tree, unit: Unit) -> Iterator[Path]:
    """A folder with the unit's files under their own paths, without BOMs and CRs, and nothing else."""
    with scratch_folder() as folder:
        for path in unit.files:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            # tblgen refuses an `#endif` that no line break follows.
            (folder / path).write_bytes(decode_text(tree.read(path) or b"").encode() + b"\n")
        yield folder


def _arguments(unit: Unit, root: str, flags: Sequence[str]) -> list[str]:
    return [*flags, *(f"-I={include}" for include in unit.include_folders), "--", root]


@contextmanager
def _started(
    tblgen: Tblgen, folder: Path, arguments: Sequence[str], errors: int | IO[bytes]
) -> Iterator["subprocess.Popen[bytes]"]:
    with ExitStack() as running:
        try:
            process = running.enter_context(
                started(tblgen.path, arguments, subprocess.DEVNULL, errors, folder)
            )
        except OSError as error:
            raise WebrefError(
                f"cannot run {tblgen.path}: {error.strerror}; name another with --tblgen"
            ) from error
        yield process


def _check(tblgen: Tblgen, status: int, errors: IO[bytes]) -> None:
    if status == 0:
        return
    errors.seek(0)
    cause, cure = _explain(tblgen.path.name, status, errors.read().decode(errors="replace"))
    if tblgen.suspicion:
        cure = f"{tblgen.suspicion}: drop --tblgen"
    raise TblgenError(f"{cause}; {cure}") from None


def _explain(tool: str, status: int, text: str) -> tuple[str, str]:
    if error := _ERROR.search(text):
        place = f"{error[1]}: " if error[1] else ""
        message = error[2].strip()[:_MESSAGE_LENGTH]
        if "could not find include file" in message.lower():
            return f"{place}{message}", "it must lie inside SOURCE, and with --td in a folder given with -I"
        following = _ERROR.search(text, error.end())
        notes = _NOTE.findall(text, error.end(), following.start() if following else len(text))
        note = f" ({notes[-1][0]}: {notes[-1][1][:_MESSAGE_LENGTH]})" if notes else ""
        return f"{place}TableGen error: {message}{note}", "correct it and index again"
    if status == -signal.SIGKILL:
        return f"{tool} was killed", "it may have run out of memory: free some and index again"
    if status < 0:
        return f"{tool} crashed ({signal.strsignal(-status)})", "name another build of it with --tblgen"
    said = text.strip().partition("\n")[0][:_MESSAGE_LENGTH]
    return f"{tool} failed with status {status}{said and f': {said}'}", "name another build with --tblgen"
