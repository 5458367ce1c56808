"""What is remembered between pages never shows on the wrong one."""

import html
import random
import re

import pytest

from webref.model.instructions.registers import RegisterClassFact
from webref.queries.instructions.parts import width_in_words
from webref.store.cache import CACHE
from webref.web.app import create_app


def test_links_follow_each_requests_prefix(mini, client_of):
    for prefix in ("/one", "/two"):
        text = client_of(mini).get("/mini/record/Mini/LOAD", base_url=f"http://localhost{prefix}").text
        assert set(re.findall(r'href="(/[^/]*)', text)) == {prefix}


def test_links_follow_each_requests_snapshot(mini, tmp_path):
    client = create_app(tmp_path).test_client()
    for name in ("one", "two"):
        (tmp_path / name).symlink_to(mini.folder)
        text = client.get(f"/{name}/record/Mini/LOAD").text
        assert set(re.findall(r'href="/(one|two)/', text)) == {name}


def test_the_next_page_of_products_is_of_the_same_statement(mini, api, client_of):
    step = api(mini, "record/Mini/ADD_wide")["origin"][0]
    first = client_of(mini).get(f"/mini/made/{step['path']}?line={step['line']}&n=1").text
    following = client_of(mini).get(html.unescape(re.search(r'rel="next" href="([^"]*)"', first)[1]))
    assert "2–2 of" in following.text


@pytest.mark.llvm
@pytest.mark.parametrize("mnemonic", ["ds_load_b32", "image_sample", "v_fmac_f32"])
def test_an_opcodes_table_agrees_with_its_records_pages(llvm, api, mnemonic):
    variants = api(llvm, f"opcode/AMDGPU/{mnemonic}")["encodings"]["variants"]
    assert len(variants) >= 5
    for name, brief in list(variants.items())[:: len(variants) // 5]:
        whole = api(llvm, f"record/AMDGPU/{name}")["instruction"]["encoding"]
        assert (brief["format"], brief["opcode"]) == (whole["format"], whole["opcode"])


@pytest.mark.llvm
def test_a_record_is_drawn_the_same_after_its_siblings_as_alone(llvm, client_of):
    names = [found.name for found in llvm.records.names("AMDGPU")]
    siblings = [name for name in names if name.startswith(("V_FMA_F", "DS_READ_B32", "IMAGE_SAMPLE_V1_V2"))]
    paths = [f"/{llvm.name}/record/AMDGPU/{name}" for name in siblings]
    together = {path: client_of(llvm).get(path).text for path in paths}
    assert len(set(together.values())) == len(paths) > 40
    for path in random.Random(13).sample(paths, 8):
        CACHE.make_room(CACHE.most_bytes)
        assert client_of(llvm).get(path).text == together[path]


@pytest.mark.llvm
def test_the_decoders_page_draws_a_bounded_number_of_instructions(llvm, client_of):
    move = "0103007e"  # no s_nop, as padding is folded into one row
    page = client_of(llvm).get(f"/{llvm.name}/decode/AMDGPU?cpu=gfx900&n=10000&bytes={move * 201}")
    assert page.text.count('class="decoded') == 200


@pytest.mark.llvm
def test_one_patterns_line_is_not_cited_for_anothers_instruction(llvm, client_of):
    # SIInstructions.td:3399 folds readfirstlane of a constant to s_mov_b32, and names no v_readfirstlane_b32.
    text = client_of(llvm).get(f"/{llvm.name}/builtin/__builtin_amdgcn_readfirstlane").text
    assert "v_readfirstlane_b32</a>" in text
    assert "SIInstructions.td:3399" not in text


@pytest.mark.parametrize(
    ("widths", "types", "words"),
    [
        ((32, 64), ("i64",), "32 or 64 bits"),
        ((1,), ("i1",), "1 bit"),
        ((64,), ("nxv8i8",), "64 × vscale bits"),
    ],
)
def test_the_width_of_a_register_class(widths, types, words):
    registers = RegisterClassFact(unit="U", name="R", widths=widths, value_types=types, members=None)
    assert width_in_words(registers) == words


@pytest.mark.llvm
def test_each_count_of_builtins_on_the_home_page_opens_a_list_of_that_many(llvm, client_of):
    client = client_of(llvm)
    counts = re.findall(
        r'href="([^"]*/builtin/[^"]*)">[^<]*<small>([\d,]+)', client.get(f"/{llvm.name}/").text
    )
    assert len(counts) == 3
    assert [f"{client.get(f'/api/v1{link}').json['total']:,}" for link, _ in counts] == [n for _, n in counts]
