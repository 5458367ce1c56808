"""What a long paste costs, in steps and in memory."""

import random
import time
import tracemalloc

import pytest

from webref.decode.llvm import tools
from webref.decode.reader import Reader
from webref.queries.arguments import Window
from webref.queries.encodings.decode import decode_page
from webref.queries.encodings.encode import encode_page
from webref.queries.encodings.requests import DecodeRequest, EncodeRequest

pytestmark = [pytest.mark.llvm, pytest.mark.usefixtures("machine_tools")]

GARBAGE = random.Random(1).randbytes(100_000)


def post(client, snapshot, route, **form):
    return client.post(f"/api/v1/{snapshot.name}/{route}", data=form).json


def test_llvm_objdump_goes_on_after_bytes_that_crash_it(llvm, client_of, monkeypatch):
    steps, step = [], Reader.step
    monkeypatch.setattr(Reader, "step", lambda *arguments: steps.append(1) or step(*arguments))
    page = post(client_of(llvm), llvm, "decode/AMDGPU", bytes=GARBAGE.hex(), cpu="gfx942", n=1)
    assert len(steps) < page["total"] / 5
    assert page["notices"] == []


def test_a_crash_costs_only_its_own_instruction(llvm, api):
    crashing = GARBAGE[0x7944:0x794C].hex(" ")
    page = api(llvm, "decode/AMDGPU", bytes=f"bf800001 {crashing} {'bf810000 ' * 9}", cpu="gfx942")
    texts = [each["assembly"] for each in page["instructions"]]
    assert (texts[:2], texts[-9:]) == (["s_nop 1", None], ["s_endpgm"] * 9)
    assert "crashed on some of the bytes" in page["notices"][0]


def test_webrefs_own_work_does_not_use_up_the_tools_time(llvm, api, monkeypatch):
    clock, step, late = time.monotonic, Reader.step, []
    monkeypatch.setattr(Reader, "step", lambda *arguments: late.append(1) or step(*arguments))
    monkeypatch.setattr(tools.time, "monotonic", lambda: clock() + 100 * bool(late))
    page = api(llvm, "decode/AMDGPU", bytes="ffffffff bf810000", cpu="gfx942")
    assert (page["notices"], page["is_complete"]) == ([], True)


@pytest.mark.parametrize(
    ("query", "kind", "one", "most_bytes_each"),
    [
        (decode_page, DecodeRequest, "90", 250),
        (decode_page, DecodeRequest, "90 ", 250),
        (encode_page, EncodeRequest, "nop\n", 600),
    ],
)
def test_memory_follows_the_paste_and_not_its_instructions(cpus, query, kind, one, most_bytes_each):
    """Without a server, whose own threads allocate too."""

    def total(count):
        return query(cpus, "X86", kind(one * count, syntax="att"), Window(0, 1)).total

    total(1)
    tracemalloc.start()
    try:
        assert total(20_000) == 20_000
        assert tracemalloc.get_traced_memory()[1] < 20_000 * most_bytes_each + (1 << 20)
    finally:
        tracemalloc.stop()
