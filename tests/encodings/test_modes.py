"""Modes and generations decide what bytes mean. The values are those of llvm-mc and its assembler."""

import pytest

pytestmark = pytest.mark.llvm


@pytest.mark.parametrize(
    ("word", "features", "mnemonic"), [("0xe2150553", "+zfa,+d", "fmvh.x.d"), ("0x08f59513", "+zbkb", "zip")]
)
def test_a_mode_rules_out_the_other_modes_instructions(cpus, api, word, features, mnemonic):
    def read(**query):
        return api(cpus, "decode/RISCV", bytes=word, **query)["instructions"][0]["mnemonic"]

    assert read(mode="rv32", features=features) == read(features=f"{features},-64bit") == mnemonic
    assert read(mode="rv64", features=features) is read(mode="rv64") is None


@pytest.mark.parametrize(
    ("cpu", "pasted", "text"),
    [
        ("gfx1030", "00 40 0f cc ff 02 02 18 00 00 80 3f", "v_pk_add_f16 v0, 0x3f800000, v1"),
        ("gfx1030", "00 40 0f cc ff 02 02 18 00 3c 00 00", "v_pk_add_f16 v0, lit(0x3c00), v1"),
        ("gfx600", "80 03 e6 be", "s_mov_b32 s102, 0"),
        ("gfx700", "80 04 e8 be", "s_mov_b64 flat_scratch, 0"),
        ("gfx600", "80 04 e8 be", "s_mov_b64 <sdst=0x68>, 0"),
        ("gfx700", "ff 03 80 be 83 f9 22 3e", "s_mov_b32 s0, lit(0x3e22f983)"),
        ("gfx700", "04 00 66 d8 01 00 00 00", "ds_gws_init v1 offset:4 gds"),
        ("gfx1010", "64 00 ca d4 01 05 02 02", "v_cmp_eq_f16_e64 s100, v1, v2"),
    ],
)
def test_amdgpu_operands(llvm, api, cpu, pasted, text):
    assert api(llvm, "decode/AMDGPU", bytes=pasted, cpu=cpu)["instructions"][0]["text"] == text


def test_an_older_release_prints_a_literal_as_the_constant(older, api):
    page = api(older, "decode/AMDGPU", bytes="00 40 0f cc ff 02 02 18 00 3c 00 00", cpu="gfx1030")
    assert page["instructions"][0]["text"] == "v_pk_add_f16 v0, 1.0, v1"


@pytest.mark.parametrize("features", ["+wavefrontsize64", "-wavefrontsize32,+WavefrontSize64"])
def test_a_feature_chooses_its_mode(llvm, api, features):
    query = {"bytes": "01 05 0a 40", "cpu": "gfx1100", "features": features}
    page = api(llvm, "decode/AMDGPU", **query)
    assert page["mode"] == "wave64"
    assert page["instructions"][0]["text"] == "v_add_co_ci_u32_e32 v5, vcc, v1, v2, vcc"
    assert "contradicts the mode wave32" in api(llvm, "decode/AMDGPU", 400, mode="wave32", **query)["error"]
