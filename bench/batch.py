"""Commands that run once: indexing, the diff and the export."""

from collections.abc import Iterator

from bench.measuring import MB, WEBREF, Cost, Row, folder_size, run
from bench.workshop import Workshop

_GENERATED_TREE = """\
class Instruction<string mnemonic, bits<16> op> {
  string AsmString = mnemonic # " $dst";
  dag OutOperandList = (outs);
  dag InOperandList = (outs);
  int Size = 4;
  bits<16> dst;
  bits<32> Inst;
  let Inst{31-16} = op;
  let Inst{15-0} = dst;
}
multiclass Forms<string mnemonic, bits<16> op> {
  foreach form = ["a", "b", "c", "d"] in def _#form : Instruction<mnemonic, op>;
}
"""
_SMALL_TREE_STATEMENTS = 2_500


def _rows(work: str, cost: Cost, peer: float, ratio: float | None, megabytes: float) -> Iterator[Row]:
    yield Row(work, f"{cost.seconds:.1f} s beside {peer:.1f} s", cost.seconds / peer, "×", ratio)
    yield Row(work, "peak memory", cost.peak_bytes / MB, " MB", megabytes)


def index(shop: Workshop) -> Iterator[Row]:
    work = "index the default corpus"
    yield from _rows(work, shop.indexing_cost("default"), shop.bare_amdgpu, None, 5000)
    yield Row(work, "the snapshot", folder_size(shop.index / "default")[0] / MB, " MB", 700)


def index_all(shop: Workshop) -> Iterator[Row]:
    bare = shop.bare_seconds([unit.name for unit in shop.corpus.units if unit.target])
    yield from _rows("index all targets with --quick", shop.indexing_cost("quick-all"), bare, 6, 5000)


def scale(shop: Workshop) -> Iterator[Row]:
    costs = []
    for factor in (1, 10):
        tree = shop.folder / f"tree-{factor}"
        tree.mkdir(exist_ok=True)
        count = _SMALL_TREE_STATEMENTS * factor
        statements = "".join(f'defm OP{n} : Forms<"op{n}", {n}>;\n' for n in range(count))
        (tree / "Generated.td").write_text(f"def outs;\n{_GENERATED_TREE}{statements}")
        costs.append(shop.cold_index(tree.name, tree, "--td", "Generated.td"))
    small, large = costs
    work = "10 times the records"
    yield Row(
        work, f"{large.seconds:.1f} s beside {small.seconds:.1f} s", large.seconds / small.seconds, "×", 12
    )
    yield Row(work, "peak memory", large.peak_bytes / small.peak_bytes, "×", 12)


def diff(shop: Workshop) -> Iterator[Row]:
    names = [shop.snapshot(name).name for name in ("old", "default")]
    cost = run([*WEBREF, "diff", *names, "--markdown", "--index", shop.index], status=1)
    yield from _rows("diff LLVM 19 and 22", cost, shop.bare_amdgpu, 1, 1000)


def export(shop: Workshop) -> Iterator[Row]:
    name, site = shop.snapshot("default").name, shop.folder / "export"
    cost = run([*WEBREF, "export", site, "--snapshot", name, "--index", shop.index])
    yield from _rows("export", cost, shop.bare_amdgpu, 14, 2000)
    size, files = folder_size(site)
    yield Row("export", "size", size / MB, " MB", 450)
    yield Row("export", "files", files, "", 20_000)
