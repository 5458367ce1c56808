"""The export's search on real LLVM, against the server's."""

from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.llvm, pytest.mark.browser]

HITS = """async (q) => {
  offline.text.search = async () => ({ files: [] }); // which takes most of the time
  const found = document.createElement("div");
  found.append(...await offline.results.draw(new URLSearchParams({ q }), () => true));
  return [...found.querySelectorAll(".entries .hit")].map((hit) => new URL(hit.href).searchParams.get("p"));
}"""
OPERATORS = [
    "kind: path:MIMG",
    "dot2 cpu:gfx942 -kind:record",
    "mfma -f32 kind:opcode,intrinsic",
    "rcp OR rsq target:amdgpu",
    "image_sam* kind:intrinsic",
    '"funnel shift"',
    "path:AMDGPU/*.td",
    "D3CD000A 0C1A0902",
]


def served_hits(page):
    """In the order of the page, which groups them by kind."""
    kinds = list(dict.fromkeys(entry["kind"] for entry in page["entries"]))
    entries = sorted(page["entries"], key=lambda entry: kinds.index(entry["kind"]))
    return [unquote(entry["url"]).split("/", 2)[2] for entry in entries]


def test_the_first_ten_hits_are_the_servers(offline_search, llvm, api):
    lines = Path(__file__).with_name("ranking.tsv").read_text(encoding="utf-8").splitlines()
    queries = [line.split("\t")[1] for line in lines if not line.startswith("#")] + OPERATORS
    page = offline_search(llvm)
    offline = {query: page.evaluate(HITS, query)[:10] for query in queries}
    assert offline == {query: served_hits(api(llvm, "search", q=query))[:10] for query in queries}


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("image_sample_d_cl_o", "image_sample_d_cl_o"),
        ("v_add_f32 v0, v1, v2", "v_add_f32"),
        ("full:dim path:IntrinsicsAMDGPU.td", "48 in 1 file"),
        ("full:0", "at least"),
    ],
)
def test_the_first_results_load_little(page, exported, llvm, query, shown):
    loaded = []
    page.on("request", lambda asked: loaded.append(Path(unquote(urlsplit(asked.url).path))))
    page.goto(f"{exported(llvm)}?q={quote(query)}")
    expect(page.locator("#found")).to_contain_text(shown)
    size = sum(path.stat().st_size for path in loaded)
    print(f"{query}: {size:,} bytes")
    assert 0 < size <= 5_000_000
