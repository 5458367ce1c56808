"""Failures that the real llc prints, and the causes that LLVM's source gives for them."""

import random
import subprocess
from urllib.parse import parse_qs, urlsplit

import pytest

from webref.queries.selection.failures.message import read_message

BUFFER = "@llvm.amdgcn.raw.ptr.buffer.atomic.fadd(TYPE %a, ptr addrspace(8) %p, i32 %o, i32 0, i32 0)"
WMMA = (
    "@llvm.amdgcn.wmma.f16.16x16x16.f16.v8f16.v16f16(<16 x half> %m, <16 x half> %m, <8 x half> %a, i1 false)"
)
SELECTORS = pytest.mark.parametrize("selector", ["-global-isel=0", "-global-isel"])


@pytest.fixture(scope="module")
def error_of(tool):
    def compile_(type_, call, *options, major=22):
        parameters = "TYPE %a, ptr addrspace(8) inreg %p, i32 %o, <16 x half> %m"
        module = f"define TYPE @f({parameters}) {{\n  %r = call TYPE {call}\n  ret TYPE %r\n}}\n"
        command = [tool("llc", major), "-mtriple=amdgcn-amd-amdhsa", *options]
        quiet = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
        text = module.replace("TYPE", type_)
        done = subprocess.run(command, input=text, capture_output=True, text=True, env=quiet)
        assert done.returncode
        return done.stderr

    return compile_


@pytest.fixture
def explained(llvm, client_of):
    def post(text, **fields):
        page = client_of(llvm).post(f"/api/v1/{llvm.name}/search", data={"q": text, **fields}).json
        failure = page["understood"]["failure"]
        return failure and failure | {"said": " ".join(failure["summary"])}

    return post


@pytest.mark.llvm
@SELECTORS
@pytest.mark.parametrize("major", [22, 19])
def test_gfx908_adds_floats_to_a_buffer_only_without_a_result(error_of, explained, selector, major):
    """AMDGPU.td gives gfx908 FeatureAtomicFaddNoRtnInsts, and FeatureAtomicFaddRtnInsts to gfx90a."""
    error = error_of("float", BUFFER, "-mcpu=gfx908", selector, major=major)
    failure = explained(error, on="gfx908")
    assert "only where its result is unused" in failure["said"] and "atomic-fadd-rtn-insts" in failure["said"]
    kinds = [{each["kind"] for each in row["obstacles"]} for row in failure["patterns"]]
    assert all(own & {"used-result", "predicate"} for own in kinds)


@pytest.mark.llvm
def test_without_a_processor_the_reader_chooses_one(error_of, explained, llvm, client_of):
    diagnosis = error_of("float", BUFFER, "-mcpu=gfx908").partition("PLEASE submit")[0]
    failure = explained(diagnosis)
    assert failure["cpu"] is None and "gfx908" in failure["choices"]["AMDGPU"]
    assert "On gfx908, it selects only where its result is unused." in failure["summary"]
    assert "cannot tell" in explained(diagnosis, on="gfx90a")["said"]
    assert explained(diagnosis, cpu="gfx908")["cpu"] == "gfx908"
    drawn = client_of(llvm).get(f"/{llvm.name}/search", query_string={"q": diagnosis, "on": "gfx900"}).text
    assert "<option selected>gfx900" in drawn and "gfx900 does not meet" in drawn


@pytest.mark.llvm
def test_the_command_line_survives_the_redirect(error_of, llvm, client_of):
    error = error_of("float", BUFFER, "-mcpu=gfx908", "-mattr=+xnack")
    sent = client_of(llvm).post(f"/{llvm.name}/search", data={"q": error})
    query = parse_qs(urlsplit(sent.location).query)
    assert (query["on"], query["mattr"]) == (["gfx908"], ["+xnack"])


@pytest.mark.llvm
def test_an_accumulator_of_eight_halves_needs_wave64_on_gfx1100(error_of, explained):
    failure = explained(error_of("<8 x half>", WMMA, "-mcpu=gfx1100"))
    assert "does not tell the types or the wave size" in failure["said"]
    (sentence,) = (each for each in failure["summary"] if each.startswith("<8 x half>"))
    assert sentence.endswith("on gfx1100, only in wave64.")
    with_types = explained(error_of("<8 x half>", WMMA, "-mcpu=gfx1100", "-global-isel"), on="gfx1100")
    assert "these types select only in wave64" in with_types["said"]


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("type_", "call", "options", "cause"),
    [
        ("i32", "@llvm.amdgcn.sdot4(i32 %a, i32 %a, i32 %a, i1 false)", ["-mcpu=gfx900"], "dot1-insts"),
        (
            "i32",
            "@llvm.amdgcn.sdot4(i32 %a, i32 %a, i32 %a, i1 false)",
            ["-mcpu=gfx906", "-mattr=-dot1-insts"],
            "HasDot1Insts",
        ),
        ("double", BUFFER, ["-mcpu=gfx1100"], "flat-buffer-global-fadd-f64-inst"),
        (
            "double",
            "@llvm.amdgcn.exp2.f64(double %a)",
            ["-mcpu=gfx942", "-global-isel"],
            "No pattern takes these",
        ),
        ("double", "@llvm.sin.f64(double %a)", ["-mcpu=gfx942"], "No pattern"),
        (
            "double",
            "@llvm.pow.f64(double %a, double %a)",
            ["-mcpu=gfx942", "-global-isel"],
            "cannot handle G_FPOW for s64",
        ),
    ],
)
def test_each_kind_of_cause(error_of, explained, type_, call, options, cause):
    assert cause in explained(error_of(type_, call, *options))["said"]


@pytest.mark.llvm
def test_a_pattern_is_named_by_what_is_emitted(explained):
    failure = explained("Cannot select: t56: v2bf16,ch = BUFFER_ATOMIC_FADD")
    assert any("gfx1200" in row["pattern"]["processors"] for row in failure["patterns"])
    assert {row["mnemonic"] for row in failure["patterns"]} == {"buffer_atomic_pk_add_bf16"}


@pytest.mark.llvm
def test_a_type_that_the_matcher_does_not_test_is_no_cause(explained):
    """FMED3's profile makes its operands alike, so tblgen tests only the result. FPTRUNC_ROUND's does not."""
    head = "LLVM ERROR: Cannot select: t9: f16 ="
    alike = explained(f"{head} AMDGPUISD::FMED3 # D:1 undef:i16, undef:i16, undef:i16", on="gfx803")
    assert "isGFX9Plus" in alike["said"]
    assert (
        "No pattern takes"
        in explained(f"{head} fptrunc_round # D:1 undef:f64, TargetConstant:i32<2>")["said"]
    )


@pytest.mark.llvm
def test_a_pattern_without_predicates_still_needs_its_instruction(explained):
    text = "LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.permlane64"
    assert (
        "does not have V_PERMLANE64_B32, which asks for gfx11-insts" in explained(text, on="gfx1030")["said"]
    )
    assert "has a pattern on gfx1100" in explained(text, on="gfx1100")["said"]


@pytest.mark.llvm
def test_the_address_space_chooses_among_a_nodes_patterns(explained):
    text = (
        "Cannot select: t8: i64,ch = AtomicCmpSwap<(load store monotonic (s64) on %ir.p, addrspace 3)> t0, t7"
    )
    assert all(row["mnemonic"].startswith("ds_cmpst") for row in explained(text)["patterns"])


@pytest.mark.llvm
@pytest.mark.parametrize(
    "text",
    [
        "LLVM ERROR: Cannot select: t9: v8i32 = X86ISD::VPERMV t2, t4",
        "Cannot select: t9: f64 = fsin t2\nStack dump:\n0.\tProgram arguments: llc -mtriple=riscv64",
        "LLVM ERROR: Cannot select: intrinsic %llvm.x86.clwb",
    ],
)
def test_another_targets_failure_is_not_explained_as_this_ones(explained, text):
    assert explained(text) is None


@pytest.mark.llvm
def test_a_quick_snapshot_says_what_it_lacks(older, api):
    read = api(older, "search", q="LLVM ERROR: Cannot select: t9: f64 = fsin t2")["understood"]
    assert read["failure"] is None and "without --quick" in read["notes"][-1]


DAG = (
    "LLVM ERROR: Cannot select: t9: i32,ch = load<(load (s16) from %ir.p, addrspace 3), zext from i16>"
    " # D:1 t0, t4:1, undef:i32\n  t4: i16,i32 = AMDGPUISD::X nuw t1, Constant:i32<-4>\nIn function: f"
)


@pytest.mark.parametrize(
    "damage", [str, lambda text: text.replace("\n", "\r\n"), lambda text: " ".join(text.split())]
)
def test_a_dag_is_read_with_or_without_its_lines(damage):
    root = read_message(damage(DAG)).root
    assert (root.name, root.types, root.is_divergent) == ("load", ("i32",), True)
    assert (root.access.space, root.access.type, root.access.widening) == (3, "s16", "zext")
    address = root.operands[0]
    assert (address.type, address.value.is_divergent) == ("i32", False)
    assert [each.value.constant for each in address.value.operands] == [None, "-4"]


def test_a_message_that_is_cut_short_says_less_but_nothing_else():
    for end in range(len(DAG)):
        if (message := read_message(DAG[:end])) and message.root.name == "load":
            assert message.root.is_divergent in (True, None)
            assert message.root.access is None or message.root.access.space == 3


@pytest.mark.llvm
def test_any_scramble_of_a_message_gets_an_answer(llvm, api):
    words = f"{DAG} cannot select: %1:_(<2 x s16>) = G_FADD %0:vgpr(p1), 7 :: (store (s0)) t9 ,".split()
    chosen = random.Random(7)
    api(llvm, "search", q=f"LLVM ERROR: cannot select: %1:_(s{'9' * 5000}) = G_FADD %0, %0")
    for _ in range(40):
        start = chosen.choice(["Cannot select: t9: i32 = add", "cannot select: G_STORE", "Cannot select:"])
        api(llvm, "search", q=" ".join([start, *chosen.choices(words, k=12)]))
