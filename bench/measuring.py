"""Timing of commands and of requests."""

import gzip
import http.client
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

WEBREF = (sys.executable, "-m", "webref")
MB = 1e6
_SAMPLING_SECONDS = 0.2


class Row(NamedTuple):
    work: str
    detail: str
    figure: float
    unit: str
    limit: float | None
    is_floor: bool = False

    def cells(self) -> list[str]:
        figure = f"{self.figure:.2f}" if self.unit == "×" else f"{self.figure:,.0f}"
        measured = [self.work, self.detail, figure + self.unit]
        if self.limit is None:
            return [*measured, "", ""]
        is_reached = self.figure >= self.limit if self.is_floor else self.figure <= self.limit
        target = f"{'≥' if self.is_floor else '≤'} {self.limit:,g}{self.unit}"
        return [*measured, target, "yes" if is_reached else "no"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int  # resident, summed over the process and all that it started


def run(command: Sequence[object], environment: Mapping[str, str] | None = None, status: int = 0) -> Cost:
    started, peak = time.perf_counter(), 0
    arguments = list(map(str, command))
    with subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, env={**os.environ, **(environment or {})}
    ) as child:
        while child.returncode is None:
            peak = max(peak, _resident(child.pid))
            with suppress(subprocess.TimeoutExpired):
                child.wait(_SAMPLING_SECONDS)
    if child.returncode != status:
        raise SystemExit(f"{' '.join(arguments)} exited with {child.returncode}")
    return Cost(time.perf_counter() - started, peak)


def _resident(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def folder_size(folder: Path) -> tuple[int, int]:
    """Bytes and files."""
    sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
    return sum(sizes), len(sizes)


def p95(samples: Sequence[float]) -> float:
    return statistics.quantiles(samples, n=20)[-1]


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    def workers(self) -> list[psutil.Process]:
        first = psutil.Process(self.pid)
        return [first, *first.children(recursive=True)]

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.workers())

    def client(self) -> "Client":
        return Client(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=60))


@dataclass(frozen=True)
class Client:
    """Keeps its connection open and takes compression, as a browser does."""

    connection: http.client.HTTPConnection

    def milliseconds(self, path: str) -> float:
        started = time.perf_counter()
        self.connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
        response = self.connection.getresponse()
        body = response.read()
        if response.getheader("Content-Encoding"):
            gzip.decompress(body)
        if response.status != 200:
            raise http.client.HTTPException(f"{path} answered {response.status}")
        return (time.perf_counter() - started) * 1000


@contextmanager
def serving(index: Path, *options: str) -> Iterator[Server]:
    command = [*WEBREF, "serve", "--port", "0", "--index", str(index), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield Server(server.stdout.readline().split()[-1].rstrip("/"), server.pid)
        finally:
            server.terminate()
