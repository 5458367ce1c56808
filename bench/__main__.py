"""Prints a Markdown table. Arguments choose among the benchmarks: `make bench BENCH="grep pages"`."""

import sys
from pathlib import Path

from bench import batch, c_intrinsics, compiling, coverage, machine_code, navigation, serving, whole_source
from bench.doors import doors
from bench.listings import explained_kernels, explaining
from bench.own_code import own_code
from bench.random_edits import random_edits
from bench.search_quality import search_quality
from bench.selection import selection
from bench.sharing import sharing
from bench.workshop import Workshop

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        batch.index,
        compiling.compiling,
        coverage.coverage,
        serving.grep,
        serving.pages,
        serving.huge_file,
        serving.crawl,
        serving.load,
        serving.beside_costly,
        batch.scale,
        batch.diff,
        random_edits,
        batch.export,
        sharing,
        batch.index_all,
        compiling.compiled_coverage,
        serving.all_targets,
        c_intrinsics.c_intrinsics,
        c_intrinsics.c_intrinsics_typed,
        navigation.navigation,
        doors,
        whole_source.wider_rows,
        whole_source.all_files,
        whole_source.whole_search,
        machine_code.machine_code,
        own_code,
        explaining,
        explained_kernels,
        search_quality,
        selection,
    )
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"there is no benchmark {unknown.pop()}; choose from {', '.join(BENCHMARKS)}")
    shop = Workshop(Path("build/bench").absolute())
    print("| Work | Measure | Result | Target | Reached |\n|---|---|---|---|---|")
    for name in names or BENCHMARKS:
        for row in BENCHMARKS[name](shop):
            print(f"| {' | '.join(row.cells())} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
