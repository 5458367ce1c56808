"""The one place that starts LLVM's tools: without a shell, and under limits on time, memory and output."""

import math
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from webref.tools import kernel_limits
from webref.tools.confinement import Confinement

_CHUNK_BYTES = 1 << 16
_BUFFER_BYTES = 1 << 20
# Symbolising a crash's stack takes seconds, and nobody reads it.
_QUIET_CRASHES = {"LLVM_DISABLE_SYMBOLIZATION": "1", "LLVM_DISABLE_CRASH_REPORT": "1", "LC_ALL": "C"}


@dataclass(frozen=True)
class Limits:
    seconds: float = 120
    memory: int = 4 << 30  # bytes of address space
    output: int = 256 << 20  # bytes of standard output and error together
    # Unlike `seconds`, this does not depend on the machine's load, and LLVM says where it was stopped.
    cpu_seconds: int | None = None


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class Run:
    status: int  # negative for a signal
    stdout: str
    stderr: str
    stopped: str = ""  # the limit that it met, in words

    @property
    def crashed(self) -> bool:
        return self.status < 0 and not self.stopped

    @property
    def ran_out_of_cpu(self) -> bool:
        return self.status == -signal.SIGXCPU


def run_tool(
    path: Path,
    arguments: Sequence[str],
    data: str | bytes | Callable[[], str] = b"",
    limits: Limits = DEFAULT_LIMITS,
    cwd: Path | None = None,
    confinement: Confinement | None = None,
) -> Run:
    """Its status is the caller's to judge. Raises OSError if it cannot start.

    `data` is its input, or a function that makes the input while the tool loads its libraries.
    """
    # The deadline below dies with this process, so the kernel must end a tool that spins on after that.
    cpu = limits.cpu_seconds or math.ceil(limits.seconds) + 1
    pipe = subprocess.PIPE
    with started(path, arguments, pipe, pipe, cwd, limits.memory, cpu, confinement) as process:
        deadline = time.monotonic() + limits.seconds
        data = data() if callable(data) else data
        outputs = bytearray(), bytearray()
        stopped = ""
        try:
            for stream, chunk in _exchange(
                process, data.encode() if isinstance(data, str) else data, deadline, confinement
            ):
                outputs[stream].extend(chunk)
                if sum(map(len, outputs)) > limits.output:
                    stopped = f"{path.name} printed more than {limits.output:,} bytes"
                    break
            else:
                process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            stopped = f"{path.name} took more than {limits.seconds:g} seconds"
    stdout, stderr = (output.decode(errors="replace") for output in outputs)
    return Run(-signal.SIGKILL if stopped else process.returncode, stdout, stderr, stopped)


@contextmanager
def started(
    path: Path,
    arguments: Sequence[str],
    stdin: int,
    stderr: int | IO[bytes],
    cwd: Path | None = None,
    memory: int | None = None,
    cpu_seconds: int | None = None,
    confinement: Confinement | None = None,
) -> Iterator["subprocess.Popen[bytes]"]:
    """A running tool, for output too large to hold. It is killed, if need be, when the block ends."""
    with subprocess.Popen(
        [path, *arguments],
        bufsize=_BUFFER_BYTES,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        cwd=cwd,
        env=(confinement.environment if confinement else os.environ) | _QUIET_CRASHES,
        preexec_fn=confinement.enter if confinement else kernel_limits.before_start(memory, cpu_seconds),
    ) as process:
        try:
            kernel_limits.after_start(process.pid, memory, cpu_seconds)
            yield process
        finally:
            process.kill()


def _exchange(
    process: "subprocess.Popen[bytes]", data: bytes, deadline: float, confinement: Confinement | None
) -> Iterator[tuple[int, bytes]]:
    """Feeds the input, and yields what comes: 0 for standard output, 1 for standard error."""
    assert process.stdin and process.stdout and process.stderr
    unsent = memoryview(data)
    os.set_blocking(process.stdin.fileno(), False)
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdin, selectors.EVENT_WRITE)
        selector.register(process.stdout, selectors.EVENT_READ, 0)
        selector.register(process.stderr, selectors.EVENT_READ, 1)
        while selector.get_map():
            if (left := deadline - time.monotonic()) <= 0:
                raise subprocess.TimeoutExpired(process.args, 0)
            for key, _ in selector.select(left):
                if key.fileobj is process.stdin:
                    unsent = _feed(key.fd, unsent)
                    if not unsent:
                        selector.unregister(process.stdin)
                        if confinement:
                            confinement.seal(process, deadline)
                        process.stdin.close()
                elif chunk := os.read(key.fd, _CHUNK_BYTES):
                    yield key.data, chunk
                else:
                    selector.unregister(key.fileobj)


def _feed(descriptor: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(descriptor, unsent[:_CHUNK_BYTES]) :]
    except BrokenPipeError:  # the tool wants no more
        return unsent[:0]
