"""What compiling costs, and how much of LLVM has code."""

from collections.abc import Iterator

from bench.coverage import share
from bench.measuring import MB, Row
from bench.workshop import Workshop
from webref.model.intrinsics.compiled import Support
from webref.model.intrinsics.intrinsic import GENERIC
from webref.store.snapshot import Snapshot

_FLOORS = {"AMDGPU": (97, 95), **dict.fromkeys(("X86", "AArch64", "RISCV", "NVPTX"), (90, 90))}


def compiling(shop: Workshop) -> Iterator[Row]:
    quick, cold, bare = shop.indexing_cost("quick"), shop.indexing_cost("default"), shop.bare_amdgpu
    yield Row("index --quick", f"{quick.seconds:.1f} s beside {bare:.1f} s", quick.seconds / bare, "×", 4.5)
    added = cold.seconds - shop.cost_without_compilers.seconds
    yield Row("compiling", f"{added:.1f} s more, beside {bare:.1f} s", added / bare, "×", 8)
    yield Row("index --quick", "peak memory", quick.peak_bytes / MB, " MB", 5000)


def compiled_coverage(shop: Workshop) -> Iterator[Row]:
    snapshot = shop.snapshot("all")
    intrinsics = snapshot.entries.all("intrinsic")
    for unit, (of_intrinsics, of_builtins) in _FLOORS.items():
        own = [entry.name for entry in intrinsics if unit in entry.targets]
        yield share(
            f"{unit} intrinsics that compile", _compiling(snapshot, unit, "intrinsic"), own, of_intrinsics
        )
        builtins = snapshot.entries.names("builtin", unit)
        yield share(
            f"{unit} builtins that compile", _compiling(snapshot, unit, "builtin"), builtins, of_builtins
        )
    generic = {entry.name for entry in intrinsics if GENERIC in entry.facets["target"]}
    count = len(generic & _compiling(snapshot, "AMDGPU", "intrinsic"))
    yield Row("generic intrinsics with code for AMDGPU", "count", count, "", 150, is_floor=True)


def _compiling(snapshot: Snapshot, unit: str, kind: str) -> set[str]:
    facts = snapshot.facts.all(Support, unit)
    return {fact.name.removeprefix(f"{kind}/") for fact in facts if fact.compiles}
