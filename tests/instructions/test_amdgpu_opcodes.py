"""AMDGPU's opcodes in LLVM 22. Expected values are llvm-mc's, or read from the source."""

import pytest

pytestmark = pytest.mark.llvm


def line_at(llvm, place):
    return llvm.files.lines(llvm.files.get(place["path"]), place["line"], place["line"])[0]


def test_a_renamed_instruction_shows_both_spellings(llvm, api):
    old, new = (api(llvm, f"opcode/AMDGPU/{name}") for name in ("ds_read_b32", "ds_load_b32"))
    assert (old["spellings"], new["spellings"]) == (["ds_load_b32"], ["ds_read_b32"])
    assert {"gfx900", "gfx1100"} <= set(old["processors"])
    assert "gfx1100" in new["processors"] and "gfx900" not in new["processors"]
    for page in (old, new):
        printed = {row["mnemonic"]: row["processors"]["summary"] for row in page["spelling_table"]}
        assert printed == {"ds_read_b32": "GFX6–GFX10", "ds_load_b32": "GFX11 and later"}
        assert [flag["name"] for flag in page["flags"]] == ["MayLoad"]
        assert "let mayLoad = 1" in line_at(llvm, page["flags"][0]["place"])


def test_a_dot_product_names_its_builtin_and_what_gfx900_lacks(llvm, api):
    page = api(llvm, "opcode/AMDGPU/v_dot2_f32_f16")
    (absence,) = page["availability"]["absences"]
    assert "gfx900" in absence["processors"]["summary"]
    assert [need["condition"]["feature"] for need in absence["needs"]] == ["dot10-insts"]
    assert "__builtin_amdgcn_fdot2" in [builtin["name"] for builtin in page["selected_by"]["builtins"]]
    assert "__builtin_amdgcn_fdot2" in api(llvm, "feature/AMDGPU/dot10-insts")["builtins"]


def test_a_real_form_has_its_number_pseudo_and_twins(llvm, api):
    page = api(llvm, "record/AMDGPU/V_FMAC_F32_e64_gfx11")
    details = page["instruction"]
    assert page["mnemonic"] == "v_fmac_f32"
    assert line_at(llvm, details["numbered_at"]).endswith("// V_FMAC_F32_e64_gfx11")
    assert line_at(llvm, details["numbered_at"]).split()[1] == f"{page['number']},"
    assert [pseudo["record"] for pseudo in details["pseudos"]] == ["V_FMAC_F32_e64"]
    twins = {twin["title"]: twin["record"] for twin in details["twins"]}
    assert twins == {"e32": "V_FMAC_F32_e32", "DPP": "V_FMAC_F32_e64_dpp"}


@pytest.mark.parametrize(
    ("record", "having", "lacking"),
    [
        ("BUFFER_LOAD_DWORD_VBUFFER_OFFEN_gfx12_format", "gfx1200", "gfx1100"),
        ("V_DOT2_F32_F16_dpp", "gfx1100", "gfx1030"),
        ("V_CNDMASK_B32_dpp_w64_gfx10", "gfx1030", "gfx900"),
    ],
)
def test_what_the_predicates_alone_get_wrong(llvm, api, record, having, lacking):
    processors = api(llvm, f"record/AMDGPU/{record}")["processors"]
    assert having in processors and lacking not in processors


def test_a_wave64_form_is_labelled(llvm, api):
    assert api(llvm, "record/AMDGPU/V_CNDMASK_B32_dpp_w64_gfx10")["instruction"]["mode"] == "wave64"


def test_a_record_leads_to_its_intrinsic(llvm, api):
    assert api(llvm, "record/Intrinsics/int_amdgcn_rcp")["own_page"]["name"] == "llvm.amdgcn.rcp"


@pytest.mark.parametrize("name", ["v_mad_u64_u32", "v_mad_mix_f32", "s_load_b96"])
def test_the_selector_s_predicates_leave_no_doubt_about_processors(llvm, api, name):
    page = api(llvm, f"opcode/AMDGPU/{name}")
    assert page["processors"] and not page["unknown_processors"]


@pytest.mark.parametrize(
    ("name", "own", "other", "printed"),
    [
        ("v_mfma_f32_32x32x4bf16", "gfx90a", "gfx942", "v_mfma_f32_32x32x4_2b_bf16"),
        ("v_dot4_i32_i8", "gfx1030", "gfx1100", "v_dot4_i32_iu8"),
    ],
)
def test_a_name_reused_for_another_instruction_is_not_listed(llvm, api, client_of, name, own, other, printed):
    """`printed` is what llvm-mc makes of the name on the other processor."""
    page = api(llvm, f"opcode/AMDGPU/{name}")
    assert own in page["processors"] and other not in page["processors"]
    assert [row["alias_of"] for row in page["missing"] if other in row["processors"]] == [[printed]]
    assert "only an alias of" in client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/{name}").text


@pytest.mark.parametrize("name", ["ds_write_b128", "buffer_atomic_max_f32", "v_cvt_pknorm_i16_f16"])
def test_an_older_name_of_the_same_instruction_stays_listed(llvm, api, name):
    assert "gfx1200" in api(llvm, f"opcode/AMDGPU/{name}")["processors"]
