"""Requests over HTTP on loopback, to `webref serve`. No server is asked the same thing twice."""

import http.client
import random
import re
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from bench.measuring import MB, Row, Server, p95, serving
from bench.search_quality import labelled
from bench.workshop import Workshop
from webref.model.urls import Urls
from webref.store.snapshot import Snapshot

_CLIENTS = 8
_CRAWLED_OF_A_KIND = 400
_PAGE_KINDS = ("record", "AMDGPU"), ("opcode", "AMDGPU"), ("intrinsic", "Intrinsics"), ("symbol", "")
_COSTLY_SEARCHES = (r"/\w+a\w*[0-9]/", r"/\w+e\w*[0-9]/", r"/\w+i\w*[0-9]/", r"/\w+o\w*[0-9]/")
_HUGE_FILE = "gen/lib/Target/AMDGPU/AMDGPUGenInstrInfo.inc"


class Samples:
    """Seeded, and drawn from the default snapshot, so that every run and snapshot is asked the same."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._random = random.Random(19)

    def words(self, count: int) -> list[tuple[str, str]]:
        """Distinct identifiers, each from a random line of a random file, with that file."""
        files = [file for file in self._snapshot.files if file.line_count > 200]
        found: dict[str, tuple[str, str]] = {}
        while len(found) < count:
            file = self._random.choice(files)
            line = self._random.randint(1, file.line_count)
            if words := re.findall(r"\b[A-Za-z_]\w{3,}", self._snapshot.files.lines(file, line, line)[0]):
                word = self._random.choice(words)
                found[word.lower()] = word, file.path
        return list(found.values())

    def entries(self, kind: str, unit: str, count: int) -> list[str]:
        return self._random.sample(self._snapshot.entries.names(kind, unit), count)

    def prefixes(self) -> list[str]:
        kinds = ("opcode", "AMDGPU"), ("intrinsic", "Intrinsics"), ("record", "AMDGPU"), ("opencl", "OpenCL")
        names = [name for kind, unit in kinds for name in self.entries(kind, unit, 10)]
        typed = (name[:length] for name in names for length in range(1, len(name) + 1))
        return list({text.lower(): text for text in typed}.values())

    def pages(self, urls: Urls, count: int = 200) -> dict[str, list[str]]:
        pages = {
            kind: [urls.entry(kind, unit, name) for name in self.entries(kind, unit, count)]
            for kind, unit in _PAGE_KINDS
        }
        matching = [urls.more(path, f"refs:{word}") for word, path in self.words(count)]
        return pages | {"Lines Matching": matching}

    def crawl(self, urls: Urls) -> list[str]:
        """Pages of each kind in equal numbers, and some source files, shuffled."""
        files = self._random.sample(list(self._snapshot.files), _CRAWLED_OF_A_KIND // 8)
        paths = [path for paths in self.pages(urls, _CRAWLED_OF_A_KIND).values() for path in paths]
        paths += (urls.source(file.path) for file in files)
        return self._random.sample(paths, len(paths))

    def crawl_with_searches(self, urls: Urls) -> list[str]:
        paths = self.crawl(urls)
        paths += map(urls.search, self.prefixes()[:_CRAWLED_OF_A_KIND])
        paths += _word_searches(urls, [word for word, _ in self.words(_CRAWLED_OF_A_KIND)])
        return self._random.sample(paths, len(paths))


def _times(server: Server, paths: Sequence[str]) -> list[float]:
    return list(map(server.client().milliseconds, paths))


def _word_searches(urls: Urls, words: Sequence[str]) -> list[str]:
    return [urls.search(("refs:", "full:")[at % 2] + word) for at, word in enumerate(words)]


def grep(shop: Workshop) -> Iterator[Row]:
    snapshot, files = shop.snapshot("default"), shop.folder / "files"
    for file in snapshot.files:
        (files / file.path).parent.mkdir(parents=True, exist_ok=True)
        (files / file.path).write_bytes(snapshot.files.read(file.path) or b"")
    words = [word for word, _ in Samples(snapshot).words(300)]
    with serving(shop.index) as server:
        ours = median(_times(server, _word_searches(Urls("default"), words)))
    theirs = median(
        ripgrep_milliseconds(shop.ripgrep, ("-nw", "-nwi")[at % 2], word, files)
        for at, word in enumerate(words)
    )
    yield Row("refs: and full:", f"median {ours:.1f} ms beside rg's {theirs:.1f} ms", ours / theirs, "×", 0.5)


def ripgrep_milliseconds(program: Path, flags: str, word: str, folder: Path) -> float:
    started = time.perf_counter()
    # Its output is read, because ripgrep stops at the first match when it writes to /dev/null.
    subprocess.run([program, "--no-ignore", flags, word, folder], capture_output=True, check=True)
    return (time.perf_counter() - started) * 1000


def pages(shop: Workshop) -> Iterator[Row]:
    samples, urls = Samples(shop.snapshot("default")), Urls("default")
    with serving(shop.index) as server:
        names = _times(server, list(map(urls.search, samples.prefixes())))
        yield Row("search as you type", "p95", p95(names), " ms", 30)
        yield Row("its first 50 requests", "p95", p95(names[:50]), " ms", 30)
        asked = [row.query for row in labelled("plain_questions") if row.snapshot == "llvm"][:12]
        typed = dict.fromkeys(text[:length].strip() for text in asked for length in range(8, len(text) + 1))
        yield Row(
            "a question as you type", "p95", p95(_times(server, list(map(urls.search, typed)))), " ms", 30
        )
        for kind, paths in samples.pages(urls).items():
            yield Row(f"{kind} page", "p95", p95(_times(server, paths)), " ms", 50)


def all_targets(shop: Workshop) -> Iterator[Row]:
    default, medians = shop.snapshot("default"), []
    for name in ("default", shop.snapshot("all").name):
        samples, urls = Samples(default), Urls(name)
        groups = {
            "refs: and full:": _word_searches(urls, [word for word, _ in samples.words(300)]),
            "as you type": list(map(urls.search, samples.prefixes())),
            "pages": [path for paths in samples.pages(urls).values() for path in paths],
        }
        with serving(shop.index) as server:
            medians.append({group: median(_times(server, paths)) for group, paths in groups.items()})
    for group, few in medians[0].items():
        many = medians[1][group]
        yield Row(f"all targets: {group}", f"median {many:.1f} ms beside {few:.1f} ms", many / few, "×", 2)


def huge_file(shop: Workshop) -> Iterator[Row]:
    snapshot, chance = shop.snapshot("default"), random.Random(19)
    sources = (file for file in snapshot.files if file.path.endswith((".td", ".cpp")))
    small = min(sources, key=lambda file: abs(file.line_count - 1000))
    medians = []
    with serving(shop.index) as server, sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for file in (small, snapshot.files.get(_HUGE_FILE)):
            assert file
            times = []
            for attempt in range(15):
                line = chance.randint(1, file.line_count)
                tab.goto("about:blank")
                started = time.perf_counter()
                # A new query each time keeps the page out of the browser's cache.
                tab.goto(f"{server.url}/default/xref/{file.path}?try={attempt}#L{line}", wait_until="commit")
                tab.wait_for_function(f"() => document.querySelector('#L{line}.selected')")
                times.append((time.perf_counter() - started) * 1000)
            medians.append(median(times))
    detail = f"median {medians[1]:.0f} ms beside {medians[0]:.0f} ms"
    yield Row("a line of AMDGPUGenInstrInfo.inc", detail, medians[1] / medians[0], "×", 2)


def crawl(shop: Workshop) -> Iterator[Row]:
    paths = Samples(shop.snapshot("default")).crawl(Urls("default"))
    with serving(shop.index) as server:
        before = server.cpu_seconds()
        _times(server, paths)
        cpu_seconds = server.cpu_seconds() - before
    yield Row("a crawl of pages", "requests a CPU-second", len(paths) / cpu_seconds, "", 100, is_floor=True)


def load(shop: Workshop) -> Iterator[Row]:
    paths = Samples(shop.snapshot("default")).crawl_with_searches(Urls("default"))

    def failures(share: int) -> int:
        client, failed = server.client(), 0
        for path in paths[share::_CLIENTS]:
            try:
                client.milliseconds(path)
            except (OSError, http.client.HTTPException):
                client, failed = server.client(), failed + 1
        return failed

    with serving(shop.index) as server, ThreadPoolExecutor(_CLIENTS) as pool:
        cpu_before, started = server.cpu_seconds(), time.perf_counter()
        failed = sum(pool.map(failures, range(_CLIENTS)))
        cpu_seconds, seconds = server.cpu_seconds() - cpu_before, time.perf_counter() - started
        memory = max(process.memory_info().rss for process in server.workers())
    work = f"pages and searches from {_CLIENTS} clients"
    yield Row(work, "requests a CPU-second", len(paths) / cpu_seconds, "", None)
    yield Row(work, "requests a second", len(paths) / seconds, "", None)
    yield Row(work, "errors", failed, "", 0)
    yield Row(work, "the largest process", memory / MB, " MB", 600)


def beside_costly(shop: Workshop) -> Iterator[Row]:
    urls = Urls("default")
    searches = _word_searches(urls, [word for word, _ in Samples(shop.snapshot("default")).words(20)])
    with ThreadPoolExecutor(len(_COSTLY_SEARCHES)) as pool, serving(shop.index, "--workers", "1") as server:
        _times(server, [urls.search("v_add")])  # loads the search index
        for text in _COSTLY_SEARCHES:  # their answers are not waited for
            pool.submit(server.client().milliseconds, urls.page("search", q=text, n=10_000))
        slowest = max(_times(server, searches))
    yield Row("a search beside four costly ones", "the slowest of 20", slowest, " ms", 1000)
