"""The pages of intrinsics and builtins on real LLVM 22, and their links against llc."""

import re
import subprocess

import pytest

from webref.model.intrinsics.intrinsic import EMITS, GENERIC, Intrinsic, IntrinsicSelection
from webref.queries.intrinsics.selection import gated_builtins, selected_by

pytestmark = pytest.mark.llvm


def mnemonics(page):
    return {instruction["mnemonic"] for instruction in page["instructions"]}


@pytest.mark.parametrize(
    ("builtin", "intrinsic", "mnemonic"),
    [
        ("ds_bpermute", "ds.bpermute", "ds_bpermute_b32"),
        ("readfirstlane", "readfirstlane", "v_readfirstlane_b32"),
        ("rcpf", "rcp", "v_rcp_f32"),
        ("fdot2", "fdot2", "v_dot2_f32_f16"),
        ("permlanex16", "permlanex16", "v_permlanex16_b32"),
        ("mfma_f32_32x32x1f32", "mfma.f32.32x32x1f32", "v_mfma_f32_32x32x1f32"),
    ],
)
def test_a_builtin_leads_to_its_instruction_and_back(llvm, api, client_of, builtin, intrinsic, mnemonic):
    pages = [
        f"builtin/__builtin_amdgcn_{builtin}",
        f"intrinsic/llvm.amdgcn.{intrinsic}",
        f"opcode/AMDGPU/{mnemonic}",
    ]
    assert api(llvm, pages[0])["intrinsics"] == [f"llvm.amdgcn.{intrinsic}"]
    client = client_of(llvm)
    for page in pages:
        html = client.get(f"/{llvm.name}/{page}").text
        assert all(f'href="/{llvm.name}/{other}"' in html for other in pages if other != page)


@pytest.mark.parametrize(
    ("intrinsic", "cpu", "mnemonic"),
    [
        ("image.sample.d.cl.o.2d", "gfx1030", "image_sample_d_cl_o"),
        ("image.gather4.c.cube", "gfx900", "image_gather4_c"),
        ("image.store.2d", "gfx900", "image_store"),
        ("raw.buffer.load", "gfx900", "buffer_load_dword"),
        ("struct.buffer.atomic.umin", "gfx900", "buffer_atomic_umin"),
        ("ds.gws.init", "gfx900", "ds_gws_init"),
        ("ds.consume", "gfx900", "ds_consume"),
        ("div.scale", "gfx900", "v_div_scale_f32"),
        ("mfma.f32.32x32x1f32", "gfx90a", "v_mfma_f32_32x32x1f32"),
    ],
)
def test_llc_selects_the_example_to_a_listed_instruction(llvm, api, tool, intrinsic, cpu, mnemonic):
    page = api(llvm, f"intrinsic/llvm.amdgcn.{intrinsic}")
    command = [tool("llc"), "-mtriple=amdgcn", f"-mcpu={cpu}", "-o", "-"]
    assembly = subprocess.run(
        command, input=page["example"], capture_output=True, text=True, check=True
    ).stdout
    shifts = {"s_lshl_b32"} if intrinsic == "ds.gws.init" else set()  # its offset goes in m0's upper half
    assert mnemonics(page) & set(re.findall(r"^\t(\w+)", assembly, re.MULTILINE)) == {mnemonic, *shifts}


def test_neighbours_in_the_cpp_stay_apart(llvm, api):
    load = api(llvm, "intrinsic/llvm.amdgcn.raw.buffer.load")
    assert not [each for each in load["instructions"] if re.search("FORMAT|IDXEN|BOTHEN", each["name"])]
    assert mnemonics(api(llvm, "builtin/__builtin_amdgcn_rcpf")) == {"v_rcp_f32"}
    assert [each.name for each in selected_by(llvm, "AMDGPU", ["V_RCP_F64_e64"]).builtins] == [
        "__builtin_amdgcn_rcp"
    ]
    compared = {"s_load_dword", "v_cmp_eq_u32", "v_cndmask_b32"}  # the aperture, against the address
    assert mnemonics(api(llvm, "intrinsic/llvm.amdgcn.is.shared")) == compared


def test_each_argument_of_a_buffer_load_is_explained(llvm, api):
    arguments = api(llvm, "intrinsic/llvm.amdgcn.raw.buffer.load")["arguments"]
    assert [argument["name"] for argument in arguments] == ["rsrc", "offset", "soffset", "auxiliary"]
    for argument in arguments:
        place = argument["note"]["place"]
        (line,) = llvm.files.lines(llvm.files.get(place["path"]), place["line"], place["line"])
        assert line.endswith(argument["note"]["text"].split("\n")[0])
    image = api(llvm, "intrinsic/llvm.amdgcn.image.sample.l.2d")["arguments"]
    assert [argument["name"] for argument in image[:7]] == ["dmask", "s", "t", "lod", "rsrc", "samp", "unorm"]


def test_the_lowering_is_shown_with_compiled_code_and_without(llvm, cpus, client_of):
    html = client_of(llvm).get(f"/{llvm.name}/intrinsic/llvm.amdgcn.workitem.id.x").text
    assert "No instruction is known" not in html and "lowerWorkitemID" in html
    html = client_of(cpus).get(f"/{cpus.name}/intrinsic/llvm.x86.seh.ehregnode").text
    assert "No instruction is known" in html and "MarkEHRegistrationNode" in html


@pytest.mark.parametrize(
    "written",
    [
        "int_amdgcn_div_fixup",
        "Intrinsic::amdgcn_div_fixup",
        "@llvm.amdgcn.div.fixup.f32",
        "LLVM.amdgcn.div.fixup.v2f16(",
        "amdgcn.div.fixup",
    ],
)
def test_other_spellings_redirect(llvm, client_of, written):
    location = client_of(llvm).get(f"/{llvm.name}/intrinsic/{written}").location
    assert location == f"/{llvm.name}/intrinsic/llvm.amdgcn.div.fixup"


def test_a_mistyped_name_gets_the_nearest(llvm, api):
    assert "llvm.amdgcn.rcp.legacy" in api(llvm, "intrinsic/llvm.amdgcn.rcp.legasy", status=404)["error"]
    assert "__builtin_amdgcn_rcpf" in api(llvm, "builtin/__builtin_amdgcn_rcpg", status=404)["error"]


def test_most_are_described_and_linked(llvm):
    facts = llvm.facts.all(Intrinsic)
    generic = [fact for fact in facts if fact.target == GENERIC]
    assert sum(fact.description is not None for fact in generic) >= 0.75 * len(generic)
    assert "funnel shift" in llvm.entries.get("intrinsic", "Intrinsics", "llvm.fshl").description
    selected = {each.name for each in llvm.facts.all(IntrinsicSelection, "AMDGPU") if each.choices}
    own = {fact.name for fact in facts if fact.target == "amdgcn"}
    assert len(own & selected) >= 0.95 * len(own)
    builtins = llvm.entries.names("builtin", "AMDGPU")
    assert len({link.source for link in llvm.links.outgoing(EMITS, builtins)}) >= 0.9 * len(builtins)
    assert "__builtin_amdgcn_fdot2" in gated_builtins(llvm, "AMDGPU", "dot10-insts")


@pytest.mark.parametrize(
    ("name", "expected"),
    [("llvm.amdgcn.raw.buffer.load", "soffset(SGPR"), ("__builtin_amdgcn_rcpf", "v_rcp_f32")],
)
def test_the_terminal_shows_them(llvm, webref, name, expected):
    assert expected in webref("show", name, "--snapshot", llvm.name, "--index", llvm.folder.parent).stdout
