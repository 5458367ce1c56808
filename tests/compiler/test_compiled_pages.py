"""What LLVM 22's snapshot says that things compile to. The expected code is in llvm/test/CodeGen/AMDGPU."""

import subprocess

import pytest
from msgspec.structs import replace

from webref.model.intrinsics.compiled import Compiled, CompilerUse, Support
from webref.queries.intrinsics.page import intrinsic_page
from webref.store.snapshot import Snapshot

pytestmark = pytest.mark.llvm

WMMA = "llvm.amdgcn.wmma.f32.16x16x16.f16"


def code(page, cpu, instance=None, mode=""):
    own = (each for each in page["compiled"] if (each["cpu"], each["mode"]) == (cpu, mode))
    return next(each for each in own if instance in (None, each["instance"]))


def names(links):
    return {link["name"] for link in links}


def test_each_generation_and_data_centre_gpu_is_compiled_for(api, llvm):
    cpus = {each["cpu"] for each in api(llvm, "intrinsic/llvm.fma")["compiled"]}
    assert {"gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200"} <= cpus


@pytest.mark.parametrize(
    ("route", "instance", "mnemonic"),
    [
        ("intrinsic/llvm.fma", "float", "v_fma_f32"),
        ("intrinsic/llvm.sqrt", "half", "v_sqrt_f16"),
        ("intrinsic/llvm.exp2", "float", "v_exp_f32"),
        ("intrinsic/llvm.ctpop", "i32", "v_bcnt_u32_b32"),
        ("intrinsic/llvm.amdgcn.raw.ptr.buffer.load", "float", "buffer_load_dword"),
        ("intrinsic/llvm.amdgcn.ds.ordered.add", "", "ds_ordered_count"),
        ("ir/uitofp", "i32 to float", "v_cvt_f32_u32"),
        ("ir/load", "i32, local", "ds_read_b32"),
    ],
)
def test_the_code_has_the_instruction_and_no_frame(api, llvm, route, instance, mnemonic):
    found = code(api(llvm, route), "gfx900", instance)
    mnemonics = [line["mnemonic"] for line in found["instructions"]]
    assert mnemonic in mnemonics
    assert "s_setpc_b64" not in mnemonics
    assert mnemonics[0] != "s_waitcnt"
    assert not found["loops"]


def test_an_atomic_add_is_an_instruction_or_a_loop(api, llvm):
    page, instance = api(llvm, "ir/atomicrmw"), "fadd float, global, monotonic, agent scope"
    assert page["description"].startswith("The 'atomicrmw' instruction")
    assert code(page, "gfx942", instance)["operations"] == ["global_atomic_add_f32"]
    assert [code(page, cpu, instance)["loops"] for cpu in ("gfx942", "gfx90a", "gfx1100")] == [
        False,
        True,
        True,
    ]
    assert "atomicrmw" in names(api(llvm, "opcode/AMDGPU/global_atomic_add_f32")["selected_by"]["ir"])


def test_fast_math_is_shown_only_where_it_changes_the_code(api, llvm):
    assert "v_div_scale_f32" not in code(api(llvm, "ir/fdiv"), "gfx900", "float, fast")["operations"]
    assert not any("fast" in each["instance"] for each in api(llvm, "ir/fadd")["compiled"])


def test_each_processor_gets_the_types_that_suit_it(api, llvm, tool):
    page = api(llvm, f"intrinsic/{WMMA}")
    found = [code(page, cpu, mode=mode) for cpu in ("gfx1100", "gfx1200") for mode in ("", "wave64")]
    assert len({each["instance"] for each in found}) == 4
    for each in found:
        done = subprocess.run(
            [tool("llc"), *each["arguments"]], input=each["source"], capture_output=True, text=True
        )
        assert "v_wmma_f32_16x16x16_f16" in each["operations"]
        assert all(line["text"] in " ".join(done.stdout.split()) for line in each["instructions"])
    assert page["example"] in [each["source"] for each in found]
    assert page["example_use"]["processors"]
    assert {"gfx1101", "gfx1201"} <= set(page["processors"])
    assert "gfx942" not in page["processors"]
    absences = page["compiles_to"]["units"][0]["absences"]
    assert {each["reason"] for each in absences} == {"it needs gfx11-insts"}


def test_a_failure_says_what_is_known(client_of, llvm):
    def html(name):
        return client_of(llvm).get(f"/{llvm.name}/intrinsic/{name}").text

    proved = html("llvm.amdgcn.mfma.f32.32x32x8f16")
    assert "Cannot select" in proved
    assert "The processor lacks it: it needs mai-insts." in proved
    assert "does not prove that the processor lacks it" in html("llvm.tan")


def test_a_builtin_is_lacking_where_its_intrinsic_is(api, llvm):
    (absence,) = api(llvm, "builtin/__builtin_amdgcn_ds_bpermute")["compiles_to"]["units"][0]["absences"]
    assert (absence["summary"], absence["reason"]) == ("GFX6\N{EN DASH}GFX7", "it needs gfx8-insts")


def test_lines_link_to_their_opcode_and_to_the_decoder(client_of, llvm):
    html = client_of(llvm).get(f"/{llvm.name}/intrinsic/llvm.amdgcn.rcp").text
    assert f'<a href="/{llvm.name}/opcode/AMDGPU/v_rcp_f32">v_rcp_f32_e32</a> v0, v0' in html
    assert f"/{llvm.name}/decode/AMDGPU?bytes=00+55+00+7e&amp;cpu=gfx1250" in html
    assert "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250" in html
    assert "Compiled by llc 22.1." in html


def test_compiled_code_replaces_guessed_links(api, llvm):
    builtin = "__builtin_amdgcn_raw_buffer_load_b8"
    mnemonics = {each["mnemonic"] for each in api(llvm, f"builtin/{builtin}")["instructions"]}
    assert "buffer_load_ubyte" in mnemonics
    assert "buffer_load_dwordx4" not in mnemonics
    wide = api(llvm, "opcode/AMDGPU/buffer_load_dwordx4")["selected_by"]
    assert builtin not in names(wide["builtins"]) | names(wide["as_part"].get("builtin", []))
    assert api(llvm, "intrinsic/llvm.amdgcn.raw.ptr.buffer.load")["mentions"]


def test_a_generic_intrinsic_leads_to_its_nodes_and_their_patterns(api, llvm):
    nodes = next(each for each in api(llvm, "intrinsic/llvm.ctpop")["nodes"] if each["unit"] == "AMDGPU")
    assert [each["enumerator"] for each in nodes["dag_nodes"]] == ["ISD::CTPOP"]
    assert [each["record"] for each in nodes["generic_opcodes"]] == ["G_CTPOP"]
    assert nodes["patterns"]


def test_a_processor_lists_what_it_has(api, llvm):
    mfma = "llvm.amdgcn.mfma.f32.32x32x8f16"
    assert mfma in api(llvm, "processor/AMDGPU/gfx9-4-generic")["intrinsics"]
    assert mfma not in api(llvm, "processor/AMDGPU/gfx1100")["intrinsics"]
    assert mfma in names(api(llvm, "intrinsic/", q="mfma", cpu="gfx942", n=500)["items"])
    assert "gfx1100" in llvm.entries.get("intrinsic", "Intrinsics", mfma).lacking


def test_nearly_every_intrinsic_compiles(llvm):
    working = {fact.name for fact in llvm.facts.all(Support, "AMDGPU") if fact.compiles}
    own = [name for name in llvm.entries.names("intrinsic", "Intrinsics") if name.startswith("llvm.amdgcn.")]
    count = sum(f"intrinsic/{name}" in working for name in own)
    assert count >= 0.97 * len(own)
    assert sum(name.startswith("intrinsic/") for name in working) - count >= 150


@pytest.mark.parametrize("unit", ["AMDGPU", "R600"])
def test_only_opcodes_are_named_as_what_something_compiles_to(llvm, unit):
    code = [each for fact in llvm.facts.all(Compiled, unit) for each in fact.compilations]
    opcodes = set(llvm.entries.names("opcode", unit))
    assert set() < {name for each in code for name in each.operations} <= opcodes
    assert unit != "R600" or any(line.record == "LITERALS" for each in code for line in each.instructions)


def test_the_terminal_shows_it(webref, llvm):
    shown = webref("show", "atomicrmw", "--index", llvm.folder.parent, "--snapshot", llvm.name).stdout
    assert "gfx942, gfx950\n      global_atomic_add_f32 v0, v[0:1], v2, off sc0\n" in shown
    assert "(loops)" in shown


def test_a_tree_that_the_compiler_was_not_built_from_gets_a_caveat(llvm):
    def caveat(**changes):
        snapshot = Snapshot(llvm.folder)
        snapshot.manifest = replace(llvm.manifest, provenance=replace(llvm.manifest.provenance, **changes))
        return intrinsic_page(snapshot, "llvm.fma").compiles_to.units[0].caveat

    assert caveat(llvm_version=llvm.facts.get(CompilerUse, "AMDGPU", "llc").version, is_release=True) == ""
    assert "--build-dir" in caveat(is_release=False)
    assert "19.1.0" in caveat(llvm_version="19.1.0", is_release=True)


def test_a_quick_snapshot_says_how_to_get_the_code(api, cpus):
    page = api(cpus, "intrinsic/llvm.fma")
    assert (page["compiled"], page["processors"]) == ([], [])
    assert "without --quick" in page["compiles_to"]["absent"]
