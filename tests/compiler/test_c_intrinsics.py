"""Builtins and C intrinsics of the CPU targets, compiled by the real clang and added to a quick snapshot."""

import dataclasses
import shutil
from functools import partial

import pytest
from msgspec.structs import replace

from webref.compiler.clang.builtins import compile_builtins
from webref.compiler.clang.headers import facts, members
from webref.compiler.clang.targets import arm, riscv, riscv_vector
from webref.compiler.llc import Llc
from webref.compiler.subjects.ported import compile_ported
from webref.compiler.workshop import Share, Workshop
from webref.indexer.passes.tblgen import evaluate_root
from webref.model.intrinsics.c_intrinsics import CIntrinsics
from webref.queries.compiled.code import _after_not
from webref.sources.tools import Compiler
from webref.sources.tree import FolderTree
from webref.store.database import DATABASE_FILE, writing
from webref.store.facts import write_findings
from webref.store.index import Index
from webref.store.results import ResultCache
from webref.tools.finding import tool_version
from webref.tools.runner import run_tool
from webref.verify import clang_tests
from webref.verify.checks.c_intrinsics import check_code, check_intrinsics
from webref.verify.runner import verify

pytestmark = pytest.mark.llvm

# Each name with its header, a feature, the IR intrinsic that Clang's tests check for, and its instruction.
CASES = {
    "_mm256_shuffle_epi8": ("immintrin.h", "avx2", "llvm.x86.avx2.pshuf.b", "vpshufb"),
    "_mm256_zeroupper": ("immintrin.h", "avx", "llvm.x86.avx.vzeroupper", "vzeroupper"),
    "vqtbl1q_u8": ("arm_neon.h", "neon", "llvm.aarch64.neon.tbl1", "tbl"),
    "svadd_f32_m": ("arm_sve.h", "sve", "llvm.aarch64.sve.fadd", "fadd"),
    "svcadd_s8": ("arm_sve.h", "sve2", "llvm.aarch64.sve.cadd.x", "cadd"),
    "svmax_s16_x2": ("arm_sve.h", "sme2", "llvm.aarch64.sve.smax.x2", "smax"),
    "svst1_s8_x4": ("arm_sve.h", "sve2p1", "llvm.aarch64.sve.st1.pn.x4", "st1b"),
    "__riscv_vadd_vv_i32m1": ("riscv_vector.h", "v", "llvm.riscv.vadd", "vadd.vv"),
    "__riscv_vlseg2e32_v_i32m1x2": ("riscv_vector.h", "v", "llvm.riscv.vlseg2", "vlseg2e32.v"),
    "__riscv_vrol_vv_u32m1": ("riscv_vector.h", "zvkb", "llvm.riscv.vrol", "vrol.vv"),
}
SETTING_UP = ("vsetvli", "mov")
# With the instruction that the vendor's guide gives.
ONCE_HIDDEN = {
    "_mm_insert_ps": "insertps",
    "_mm_extract_ps": "extractps",
    "__tile_dpbssd": "tdpbssd",
    "__arm_mte_exclude_tag": "gmi",
    "__arm_mops_memset_tag": "setgm",
}
# By target, an instruction of the same operation there.
PORTED = {
    "_mm_movemask_epi8": {"AArch64": "cmlt", "RISCV": "vmv.x.s"},
    "vaddq_f32": {"X86": "addps", "RISCV": "vfadd.vv"},
    "_mm256_shuffle_epi8": {},
}
COMPILED = {
    *PORTED,
    *CASES,
    *ONCE_HIDDEN,
    *("svdot_s32", "svadda_f32", "_mm256_dpbusd_epi32"),
    *("_mm_add_ps", "_mm256_extractf128_ps", "vld1q_lane_u8", "__riscv_vmv_v_x_i32m1"),
    *("__riscv_vreinterpret_v_b8_i8m1", "__riscv_vreinterpret_v_i8m1_i16m1"),
}
BUILTINS = {
    "__builtin_ia32_pshufb256",
    "__builtin_ia32_addps512",
    "_BitScanForward",
    "__builtin_riscv_aes32dsi",
}
# By opcode, the C intrinsic that describes it, and another that also compiles to it.
DESCRIBING = {
    "roundps": ("_mm_round_ps", "_mm_ceil_ps"),
    "movlhps": (None, "_mm_set1_pd"),
    "paddw": ("_mm_add_epi16", "_mm_add_pi16"),
    "pcmpgtb": ("_mm_cmpgt_epi8", "_mm_cmplt_epi8"),
    "vaddsubps": (None, "_mm256_addsub_ps"),
    "aesenc": (None, "_mm_aesenc_si128"),
    "movlps": (None, "_mm_storel_epi64"),
    "vmaskmovps": (None, "_mm_maskload_ps"),
}
COMPILED |= {name for names in DESCRIBING.values() for name in names if name}


@pytest.fixture(scope="module")
def workshop_for(cpus, clang, tool, named, llvm_build, tmp_path_factory):
    """Clang reads whole headers, but only the chosen names are compiled."""
    cache = ResultCache(tmp_path_factory.mktemp("cache") / "results.sqlite")
    llc = Compiler(tool("llc"), tool_version(tool("llc")))
    lowerings, likely_names = members.Lowerings, riscv_vector._likely_names
    operations = (
        "__riscv_vadd_",
        "__riscv_vrol_",
        "__riscv_vmv_v_x",
        "__riscv_vreinterpret_",
        "__riscv_vlseg2e32_",
    )
    arm_headers = [
        each for each in arm.AArch64.headers if each.name in ("arm_neon.h", "arm_sve.h", "arm_acle.h")
    ]

    def chosen_lowerings(reader, declared, included_for):
        return lowerings(reader, [each for each in declared if each.name in COMPILED], included_for)

    def chosen_names(records):
        return (each for each in likely_names(records) if each.name.startswith(operations))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(members, "Lowerings", chosen_lowerings)
        patch.setattr(riscv_vector, "_likely_names", chosen_names)
        patch.setattr(arm.AArch64, "headers", arm_headers)
        patch.setattr(riscv.Riscv, "headers", riscv.Riscv.headers[:1])
        yield lambda unit: Workshop(
            unit=cpus.unit(unit),
            tree=llvm_build,
            catalog=cpus.database,
            intrinsics=cpus.database,
            intrinsic_records=None,
            llc=Llc(llc, cache),
            clang=clang,
            cache=cache,
            share=named(BUILTINS),
        )


@pytest.fixture(scope="module")
def full(cpus, workshop_for, llvm_build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("index") / cpus.name
    folder.mkdir()
    shutil.copyfile(cpus.folder / DATABASE_FILE, folder / DATABASE_FILE)
    shutil.copytree(cpus.search_folder, folder / cpus.search_folder.name)
    evaluate, pages = partial(evaluate_root, llvm_build), []
    with writing(folder / DATABASE_FILE) as writer:
        for workshop in map(workshop_for, ("X86", "AArch64", "RISCV")):
            write_findings(writer, compile_builtins(workshop))
            found = list(facts.c_intrinsics(workshop, llvm_build.corpus.tree, evaluate))
            write_findings(writer, found)
            pages += [each for each in found if isinstance(each, CIntrinsics) and each.name in PORTED]
        for workshop in map(workshop_for, ("X86", "AArch64", "RISCV")):
            others = [page for page in pages if page.unit != workshop.unit.name]
            write_findings(writer, compile_ported(dataclasses.replace(workshop, share=Share()), others))
    return Index(folder.parent).open(cpus.name)


@pytest.mark.parametrize("opcode", DESCRIBING)
def test_an_opcode_quotes_only_what_is_the_whole_instruction(full, api, opcode):
    page, (wanted, other) = api(full, f"opcode/X86/{opcode}"), DESCRIBING[opcode]
    assert other in page["selected_by"]["c_intrinsics"]
    quoted = [each["entry"][1] for each in page["explanation"]["passages"] if each["entry"]]
    assert quoted == ([wanted] if wanted else [])


def line_at(llvm_build, place):
    return llvm_build.corpus.tree.read(place["path"]).decode().split("\n")[place["line"] - 1]


@pytest.mark.parametrize("name", CASES)
def test_a_name_leads_to_its_instruction_and_back(full, api, client_of, tool, name):
    header, feature, intrinsic, mnemonic = CASES[name]
    page = api(full, f"c-intrinsic/{name}")
    assert page["header"] == header
    assert feature in page["features"]
    assert intrinsic in page["intrinsics"]
    (code,) = page["compiled"]
    assert [line["mnemonic"] for line in code["instructions"] if line["mnemonic"] not in SETTING_UP] == [
        mnemonic
    ]
    alone = " ".join(run_tool(tool("clang"), code["arguments"], code["source"]).stdout.split())
    assert all(line["text"] in alone for line in code["instructions"])
    assert name in api(full, f"intrinsic/{intrinsic}")["c_intrinsics"]
    opcode = client_of(full).get(f"/{full.name}/opcode/{page['unit']}/{mnemonic}")
    assert f"/c-intrinsic/{name}" in opcode.text


@pytest.mark.parametrize("name", ONCE_HIDDEN)
def test_the_example_does_not_hide_the_instruction(full, api, name):
    code = api(full, f"c-intrinsic/{name}")["compiled"][0]
    assert ONCE_HIDDEN[name] in code["operations"]
    assert len(code["instructions"]) < 30


def test_sve_is_also_for_a_streaming_function(full, api, webref):
    both, plain = (api(full, f"c-intrinsic/{name}") for name in ("svdot_s32", "svadda_f32"))
    assert "apple-m4" in both["processors"] and "apple-m4" not in plain["processors"]
    assert "apple-m4" in both["definitions"][0]["only_streaming"]
    assert "neoverse-v2" not in both["definitions"][0]["only_streaming"]
    shown = webref("show", "svdot_s32", "--cpu", "apple-m4", "--index", full.folder.parent).stdout
    assert "apple-m4 has it: only in an __arm_streaming function." in shown


@pytest.mark.parametrize(
    ("name", "subset", "too_little"),
    [
        ("vadd_vv_i16m2", "zve32x", "zicsr"),
        ("vadd_vv_i8mf8", "zve64x", "zve32f"),
        ("vadd_vv_i64m1", "zve64x", "zve32f"),
        ("vlseg2e32_v_f32m1x2", "zve32f", "zve64x"),
        ("vreinterpret_v_i64m1_f64m1", "zve64d", "zve64f"),
    ],
)
def test_a_subset_of_v_is_enough(full, api, tool, name, subset, too_little):
    (definition,) = api(full, f"c-intrinsic/__riscv_{name}")["definitions"]
    assert "".join(word["text"] for word in definition["requirement"]) == f"v or {subset}"
    types = [each["type"] for each in definition["declarations"][0]["parameters"]]
    parameters = ", ".join(f"{each} a{at}" for at, each in enumerate(types))
    call = f"__riscv_{name}({', '.join(f'a{at}' for at in range(len(types)))})"
    source = f"#include <riscv_vector.h>\nvoid f({parameters}) {{ {call}; }}"
    for extension in (subset, too_little):
        arguments = [
            "--target=riscv64",
            f"-march=rv64i_{extension}",
            "-ffreestanding",
            "-fsyntax-only",
            "-xc",
            "-",
        ]
        assert ("error" in run_tool(tool("clang"), arguments, source).stderr) == (extension == too_little)


def test_the_flags_for_a_processor_turn_on_nothing_that_it_lacks(full, webref):
    shown = webref("show", "_mm256_dpbusd_epi32", "--cpu", "alderlake", "--index", full.folder.parent).stdout
    assert "-march=alderlake" in shown and "-mavx512" not in shown.partition("Compiles to")[0]


def test_a_name_borrows_the_code_of_one_with_like_types(full, api):
    page = api(full, "c-intrinsic/__riscv_vreinterpret_v_i8m2_i16m2")
    assert page["compiled_as"] == "__riscv_vreinterpret_v_i8m1_i16m1"


@pytest.mark.parametrize(
    ("name", "having", "lacking"), [("_encls_u32", "skylake", "haswell"), ("_mm_empty", "amdfam10", "i486")]
)
def test_clang_says_which_processors_have_the_features(full, api, name, having, lacking):
    page = api(full, f"c-intrinsic/{name}")
    assert having in page["processors"]
    assert lacking in page["compiles_to"]["units"][0]["absences"][0]["processors"]


def test_the_page_has_the_headers_words_the_processors_and_the_family(full, api, client_of, llvm_build):
    page = api(full, "c-intrinsic/_mm256_shuffle_epi8")
    assert page["declarations"] == [{"returns": "__m256i", "parameters": ["__m256i", "__m256i"]}]
    assert (page["flags"], page["builtins"]) == (["-mavx2"], ["__builtin_ia32_pshufb256"])
    assert (
        page["description"].startswith("Shuffles 8-bit integers")
        and "FOR i := 0 TO 31" in page["description"]
    )
    assert "haswell" in page["processors"] and "sandybridge" not in page["processors"]
    (definition,) = page["definitions"]
    assert line_at(llvm_build, definition["place"]).startswith("_mm256_shuffle_epi8(")
    # As llvm-mca has it.
    haswell = next(row for row in definition["timings"]["rows"] if "haswell" in row["processors"])
    assert haswell["costs"] == [{"latency": "1", "throughput": "1"}]
    html = client_of(full).get(f"/{full.name}/c-intrinsic/_mm_add_ps").text
    assert all(link in html for link in ('/c-intrinsic/_mm512_mask_add_ps"', '/ir/fadd"', "/decode/X86"))


@pytest.mark.parametrize(
    ("name", "returns", "types", "values"),
    [
        ("_mm256_extractf128_ps", "__m128", ["__m256", "int"], [0, 1]),
        ("vld1q_lane_u8", "uint8x16_t", ["const uint8_t *", "uint8x16_t", "int"], [0, 15]),
    ],
)
def test_a_macros_types_are_inferred_and_its_constant_has_a_range(full, api, name, returns, types, values):
    page = api(full, f"c-intrinsic/{name}")
    assert page["is_inferred"] and page["declarations"] == [{"returns": returns, "parameters": types}]
    parameters = page["definitions"][0]["declarations"][0]["parameters"]
    assert [each.get("range") for each in parameters if each.get("is_constant")] == [values]


@pytest.mark.parametrize(
    ("name", "text"),
    [("vqtbl1q_u8", '"vqtbl1"'), ("svadd_f32_m", "defm SVADD_F "), ("__riscv_vadd_vx_u8m2_tu", "defm vadd ")],
)
def test_a_generated_name_leads_to_its_record(full, api, llvm_build, name, text):
    assert text in line_at(llvm_build, api(full, f"c-intrinsic/{name}")["definitions"][0]["origin"])


def test_a_name_of_a_shared_page_answers_with_its_own_values(full, api, client_of):
    page = api(full, "c-intrinsic/__riscv_vmv_v_x_i16mf4")
    assert page["declarations"] == [{"returns": "vint16mf4_t", "parameters": ["short", "size_t"]}]
    assert (page["compiled"], page["compiled_as"]) == ([], "__riscv_vmv_v_x_i32m1")
    assert page["intrinsics"] == ["llvm.riscv.vmv.v.x"]
    (absence,) = page["compiles_to"]["units"][0]["absences"]
    # RISCVProcessors.td has 36 processors without V, beside the generic and generic-ooo tunings.
    assert absence["summary"] == "generic-rv32, generic-rv64 and 36 more"
    assert absence["reason"] == "it needs v or zve64x"  # a quarter of a register of 16 bits takes ELEN 64
    assert {"sifive-u74", "sifive-p550", "xiangshan-nanhu"} <= set(absence["processors"])
    assert {"sifive-x280", "sifive-p870", "xiangshan-kunminghu"} <= set(page["processors"])
    assert (
        client_of(full).get(f"/{full.name}/c-intrinsic/__riscv_vadd_vx_u8m2_tu").text.count('"chosen"') == 1
    )
    listed = api(full, "c-intrinsic/", q="vadd_vx_u8m2_tu")
    assert [item["name"] for item in listed["items"]] == ["__riscv_vadd"]


def test_an_absence_from_nearly_all_is_worded_to_follow_not_on():
    assert _after_not("all except sifive-x280") == "any processor except sifive-x280"


def test_the_list_filters_by_its_facets(full, api):
    listed = api(
        full, "c-intrinsic/", q="_add_p", header="immintrin.h", feature="avx", element="f32", width="256"
    )
    assert [(item["name"], item["summary"]) for item in listed["items"]] == [
        ("_mm256_add_ps", "__m256 (__m256 __a, __m256 __b)")
    ]


def test_the_terminal_shows_the_way_down(full, webref):
    shown = webref("show", "svcadd_s8", "--index", full.folder.parent).stdout
    assert all(text in shown for text in ("the value 90 or 270", "-march=armv8-a+sve2", "cadd z0.b"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("__builtin_ia32_addps512", "vaddps {rn-sae}"),  # which takes a legal rounding
        ("_BitScanForward", "bsf"),  # and Microsoft's dialect
        ("__builtin_riscv_aes32dsi", "aes32dsi"),  # and a 32-bit target
    ],
)
def test_a_builtin_gets_a_call_that_compiles(full, api, name, text):
    compiled = api(full, f"builtin/{name}")["compiled"]
    assert any(text in line["text"] for each in compiled for line in each["instructions"])
    assert not any("ret" in each["operations"] for each in compiled)


def test_a_trees_own_header_is_compared_with_clangs(workshop_for, llvm_build, tmp_path):
    name = "clang/lib/Headers/riscv_bitmanip.h"
    text = llvm_build.corpus.tree.read(name).decode()
    text = text.replace("__riscv_orc_b_32(uint32_t", "__riscv_orc_b_32(uint16_t").replace(
        "cpop_64(", "new_64("
    )
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text(f"// one more line\n{text}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(riscv.Riscv, "headers", [riscv.Bitmanip()])
        found = list(facts.c_intrinsics(workshop_for("RISCV"), FolderTree(tmp_path.resolve()), None))
    read = {each.name: each.members[0] for each in found if isinstance(each, CIntrinsics)}
    differences = {name: each.difference for name, each in read.items() if each.difference}
    assert differences.keys() == {"__riscv_orc_b_32", "__riscv_cpop_64", "__riscv_new_64"}
    assert "uint16_t" in differences["__riscv_orc_b_32"]
    assert "__riscv_clz_32(" in text.split("\n")[read["__riscv_clz_32"].place.line - 2]
    assert (read["__riscv_rev8_32"].requires, read["__riscv_clz_64"].requires) == ("zbb|zbkb", "64bit,zbb")


def test_verify_reads_clangs_tests_and_can_fail(full, llvm_build):
    suite = next(suite for suite in clang_tests.SUITES if suite.title == "NEON")
    tested = {"vqtbl1q_u8": clang_tests.tested_names(llvm_build.corpus.tree, suite)["vqtbl1q_u8"]}
    (right,) = full.facts.get(CIntrinsics, "AArch64", "vqtbl1q_u8").members
    wrong = replace(right, intrinsics=("llvm.aarch64.neon.tbl2",), compiled=())
    for member, verdict in ((right, "ok"), (wrong, "mismatch")):
        assert check_intrinsics(suite, {member.name: member}, tested).verdict == verdict
        assert check_code(suite, [member]).verdict == verdict


def test_a_compiled_builtin_lists_only_what_its_call_gives(llvm, api):
    page = api(llvm, "builtin/__builtin_amdgcn_raw_buffer_load_b8")
    assert {line["mnemonic"] for each in page["compiled"] for line in each["instructions"][:1]} == {
        "buffer_load_ubyte",
        "buffer_load_u8",
    }
    assert not any("DWORD" in each["name"] for each in page["instructions"])


@pytest.mark.parametrize(
    ("query", "target"),
    [
        ("_mm512_mask_add_ps", "X86"),
        ("r = vmlaq_lane_f32(a, b, c, 1);", "AArch64"),
        ("svld1_u8", "AArch64"),
        ("__riscv_vle8_v_u8m1", "RISCV"),
        ("llvm.nvvm.shfl.sync.up.i32", "NVPTX"),
        ("__builtin_wasm_swizzle_i8x16", "WebAssembly"),
        ("v_add_f32", None),
        ("vload_half4", None),
        ("llvm.amdgcn.rcp", None),
    ],
)
def test_a_name_of_another_target_gets_the_command_that_adds_it(llvm, api, query, target):
    hint = api(llvm, "search", q=query)["target_hint"]
    assert (hint and hint["command"]) == (target and f"webref index 22.1.8 --target {target}")


def test_pages_say_how_to_get_what_is_missing(llvm, cpus, api, client_of):
    assert "--target X86" in client_of(llvm).get(f"/{llvm.name}/intrinsic/llvm.x86.sse.sfence").text
    assert "--target X86" in api(llvm, "builtin/__builtin_ia32_pshufb256", 404)["error"]
    assert "without --quick" in api(cpus, "c-intrinsic/_mm_add_ps", 404)["error"]


@pytest.mark.parametrize("name", PORTED)
def test_portable_ir_is_compiled_for_the_other_targets(full, api, client_of, name):
    elsewhere = api(full, f"c-intrinsic/{name}")["elsewhere"]
    assert {each["unit"] for each in elsewhere} == PORTED[name].keys()
    for unit, mnemonic in PORTED[name].items():
        code = next(each for each in elsewhere if each["unit"] == unit)
        assert mnemonic in [line["mnemonic"] for line in code["instructions"]]
    page = client_of(full).get(f"/{full.name}/c-intrinsic/{name}").text
    assert ("On other targets" in page) == bool(elsewhere)


def test_the_terminal_shows_the_ports_and_verify_checks_them(full, webref):
    index = "--index", full.folder.parent
    assert "cmlt v0.16b" in webref("show", "_mm_movemask_epi8", "--section", "elsewhere", *index).stdout
    assert [result.verdict for result in verify(full, print, ["ports"])] == ["ok"] * 3
