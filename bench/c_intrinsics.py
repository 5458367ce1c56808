"""What the C intrinsics of X86, AArch64 and RISCV cost, to index and to find."""

import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from bench.measuring import Row, p95, serving
from bench.workshop import Workshop, say
from webref.compiler import workshop
from webref.compiler.clang.headers.facts import c_intrinsics as findings_of
from webref.compiler.llc import Llc
from webref.indexer.build import Build
from webref.indexer.jobs import WORKERS
from webref.indexer.passes.tblgen import evaluate_root
from webref.model.intrinsics.c_intrinsics import C_INTRINSIC
from webref.model.urls import Urls
from webref.sources.tools import find_compilers
from webref.store.database import writing
from webref.store.facts import write_findings
from webref.store.results import ResultCache
from webref.store.snapshot import Snapshot

_UNITS = ("AArch64", "X86", "RISCV")
_NAME = "quick-cpus"
_NAMES_OF_A_UNIT = 8


def c_intrinsics(shop: Workshop) -> Iterator[Row]:
    """Runs the indexer's jobs for them alone, with an empty cache, on the facts of a quick snapshot."""
    quick = shop.indexing_cost(_NAME).seconds
    compilers = find_compilers(shop.corpus.tblgen, None, say)
    with tempfile.TemporaryDirectory(dir=shop.folder) as work, ProcessPoolExecutor(WORKERS) as pool:
        build = Build(shop.corpus, "bench", Path(work), Path(work), compilers)
        started = time.perf_counter()
        list(pool.map(partial(_compile, build, shop.index / _NAME), _UNITS))
        added = time.perf_counter() - started
    yield Row("C intrinsics", f"{added:.1f} s beside {quick:.1f} s for --quick", added / quick, "×", 2)


def c_intrinsics_typed(shop: Workshop) -> Iterator[Row]:
    snapshot, chance = shop.snapshot("all"), random.Random(17)
    own = (sorted(snapshot.entries.names(C_INTRINSIC, unit)) for unit in _UNITS)
    names = [name for of_unit in own for name in chance.sample(of_unit, _NAMES_OF_A_UNIT)]
    typed = list(dict.fromkeys(name[:length] for name in names for length in range(1, len(name) + 1)))
    urls = Urls(snapshot.name)
    groups = {
        "search, as you type": [urls.search(text) for text in typed],
        "list, as you type": [urls.listing(C_INTRINSIC, q=text) for text in typed],
    }
    with serving(shop.index) as server:
        for group, paths in groups.items():
            times = list(map(server.client().milliseconds, paths))
            yield Row(f"C intrinsics: {group}", "p95", p95(times), " ms", 30)


def _compile(build: Build, folder: Path, unit: str) -> None:
    snapshot, cache = Snapshot(folder), ResultCache(build.work / "compiled.sqlite")
    assert build.compilers.llc
    shop = workshop.Workshop(
        unit=snapshot.unit(unit),
        tree=build,
        catalog=snapshot.database,
        intrinsics=snapshot.database,
        intrinsic_records=partial(evaluate_root, build, build.corpus.units[0]),
        llc=Llc(build.compilers.llc, cache),
        clang=build.compilers.clang,
        cache=cache,
    )
    with writing(build.work / unit) as writer:
        write_findings(writer, findings_of(shop, build.corpus.tree, partial(evaluate_root, build)))
