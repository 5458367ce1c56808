"""Nodes, their patterns and search by shape, on real LLVM. The expected values are read from its source."""

import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from webref.model.errors import BadInputError
from webref.model.selection.patterns import PatternTables, RootPatterns
from webref.queries.selection.fitting import fitting_patterns
from webref.verify.bench import Bench
from webref.verify.simple_patterns import check_simple_patterns

pytestmark = pytest.mark.llvm


def line_at(snapshot, place):
    return snapshot.files.read(place["path"]).decode().split("\n")[place["line"] - 1]


def sources(page):
    return [pattern["source"] for pattern in page["patterns"]]


@pytest.mark.parametrize(("query", "name"), [("ISD::CTPOP", "ctpop"), ("G_CTPOP", "G_CTPOP")])
def test_search_finds_a_node_by_its_enumerator(llvm, api, query, name):
    first = api(llvm, "search", q=query)["entries"][0]
    assert (first["kind"], first["name"]) == ("node", name)


def test_a_node_stands_behind_the_intrinsic_that_it_is_named_after(llvm, api):
    found = [(each["kind"], each["name"]) for each in api(llvm, "search", q="ctpop")["entries"]]
    assert found[0] == ("intrinsic", "llvm.ctpop")
    assert ("node", "ctpop") in found


@pytest.mark.parametrize("release", ["llvm", "older"])
def test_a_node_is_described(request, api, release):
    snapshot = request.getfixturevalue(release)
    node, generic = api(snapshot, "node/AMDGPU/ctpop"), api(snapshot, "node/AMDGPU/G_CTPOP")
    assert node["description"] == "Byte Swap and Counting operators."
    assert generic["description"].startswith("Count leading zeros, trailing zeros, or number of set bits.")
    assert (node["equivalents"], generic["equivalents"]) == (["G_CTPOP"], ["ctpop"])
    assert [each["type"] for each in generic["node"]["operands"]] == ["type0", "type1"]
    assert [each["name"] for each in node["node"]["leads"]] == ["llvm.ctpop"]
    shift = api(snapshot, "node/AMDGPU/srl")["node"]
    assert shift["leads"][0]["name"] == "lshr"
    assert shift["operands"][-1]["type"] == "integer"
    assert api(snapshot, "node/AMDGPU/G_ICMP")["node"]["leads"][0]["name"] == "icmp"
    assert api(snapshot, "node/AMDGPU/ISD::UMULO")["description"] == "Same for multiplication."


def test_a_quick_snapshot_says_how_to_get_patterns(older, api, client_of):
    assert api(older, "node/AMDGPU/ctpop")["total"] == 0
    for route in ("node/AMDGPU/ctpop", "patterns/AMDGPU", "search?q=(add a b)"):
        assert "A quick snapshot has no patterns" in client_of(older).get(f"/{older.name}/{route}").text


def test_the_cpp_of_a_target_node(llvm, api):
    page = api(llvm, "node/AMDGPU/AMDGPUdiv_scale")
    assert [each["name"] for each in page["node"]["leads"]] == ["llvm.amdgcn.div.scale"]
    assert "SITargetLowering::LowerFDIV32" in [use["function"] for use in page["makes"]]
    assert [use["function"] for use in page["lowers"]] == ["AMDGPUDAGToDAGISel::Select"]
    assert all("DIV_SCALE" in line_at(llvm, use["place"]) for use in page["makes"] + page["lowers"])


def test_patterns_with_their_conditions_and_imports(llvm, api):
    page = api(llvm, "node/AMDGPU/ctpop")
    scalar, vector, *_, wide = page["patterns"]
    assert "S_BCNT1_I32_B32" in line_at(llvm, scalar["place"])
    assert (vector["source"], vector["result"]) == (
        "(i32 (ctpop i32:$popcnt))",
        "(V_BCNT_U32_B32_e64 $popcnt, 0)",
    )
    assert page["glossary"]["conditions"][vector["conditions"][0]]["cpp"] == "return N->isDivergent();"
    assert vector["global_isel"] == {"imported": True, "reason": None}
    assert wide["global_isel"]["reason"] == "EXTRACT_SUBREG child #0 could not be coerced to a register class"
    assert sources(api(llvm, "node/AMDGPU/G_CTPOP")) == sources(page)


def test_an_extending_load_has_only_its_own_imported_patterns(llvm, api):
    imported = [p for p in api(llvm, "node/AMDGPU/G_SEXTLOAD")["patterns"] if p["global_isel"]["imported"]]
    assert imported
    assert all("sext" in " ".join(pattern["conditions"]) for pattern in imported)


@pytest.mark.parametrize("spelling", ["v2f16", "<2 x half>", " V2F16 "])
def test_filters(llvm, api, spelling):
    """Packed arithmetic came with GFX9."""
    page = api(llvm, "node/AMDGPU/fadd", cpu="GFX900", type=spelling)
    assert [pattern["instructions"] for pattern in page["patterns"]] == [["V_PK_ADD_F16"]]
    assert api(llvm, "node/AMDGPU/fadd", cpu="gfx803", type=spelling)["total"] == 0


def test_a_predicate_can_ask_for_a_feature_to_be_absent(llvm, api):
    """ldsRequiresM0Init() is `getGeneration() < GFX9`."""
    for cpu, wanted in (("gfx803", "DS_READ_B32"), ("gfx942", "DS_READ_B32_gfx9")):
        patterns = api(llvm, "node/AMDGPU/ld", cpu=cpu, type="f32")["patterns"]
        assert {name for p in patterns for name in p["instructions"] if name.startswith("DS_")} == {wanted}


def test_a_wave_size_is_told(llvm, api):
    patterns = api(llvm, "patterns/AMDGPU", q="llvm.amdgcn.wmma.f16.16x16x16.f16", cpu="gfx1100")["patterns"]
    assert {(p["types"][0], p["mode"]) for p in patterns} == {("v16f16", "wave32"), ("v8f16", "wave64")}


def test_a_long_list_is_folded_and_loses_nothing(llvm, api):
    page = api(llvm, "node/AMDGPU/ld")
    assert page["total"] > 1000 > 10 * len(page["families"])
    assert sum(family["count"] for family in page["families"]) == page["total"] == len(page["patterns"])
    first = page["families"][0]
    assert api(llvm, "node/AMDGPU/ld", family=first["first"]["family"])["total"] == first["count"]


def test_skipped_patterns_by_reason(llvm, api):
    group = api(llvm, "patterns/AMDGPU")["skipped"][0]
    assert group["reason"] == "Pattern operator lacks an equivalent Instruction"
    own = next(each for each in group["details"] if "AMDGPUISD::ENDPGM)" in each["reason"])
    assert [p["instructions"] for p in api(llvm, "patterns/AMDGPU", of=own["of"])["patterns"]] == [
        ["S_ENDPGM"]
    ]
    api(llvm, "patterns/AMDGPU", 404, of="skipped:nothing")


def test_an_opcode_lists_what_produces_it_under_each_spelling(llvm, api):
    for name in ("v_mad_u64_u32", "v_mad_co_u64_u32"):
        own = api(llvm, f"opcode/AMDGPU/{name}")["selection"]
        listed = api(llvm, "patterns/AMDGPU", of=own["of"])
        assert own["total"] == listed["total"] > 0
        assert "(i32 (add (mul i32:$src0, i32:$src1), i32:$src2))" in sources(listed)


@pytest.mark.parametrize(
    "shape",
    [
        "(add (mul a, b), c)",
        "(add c (mul a b))",
        "add (mul a b",
        "[(set i32:$d, (ISD::ADD (G_MUL $x, GPR:$y), _))]",
        "(add:{ *:[i32] } (mul:{ *:[i32] } a, b)<<P:Predicate_x>>, c)",
    ],
)
def test_a_multiply_add_is_found_by_its_shape(llvm, api, shape):
    page = api(llvm, "patterns/AMDGPU", q=shape, cpu="gfx942")
    assert "V_MAD_U64_U32_e64" in {name for pattern in page["patterns"] for name in pattern["instructions"]}
    assert all("(add" in source and "(mul" in source for source in sources(page))


@pytest.mark.parametrize(
    ("shape", "first"),
    [
        ("(not a)", "(i32 (xor i32:$src0, -1))"),
        ("(xor -1 a)", "(i32 (xor i32:$src0, -1))"),
        ("(i64 (ctpop a))", "(i64 (ctpop i64:$src))"),
        ("(setcc a b SETEQ)", "(i1 (setcc i32:$src0, i32:$src1, SETEQ))"),
        ("(sub (ctpop a) b)", None),
        ("(add (mul a a) c)", None),
    ],
)
def test_what_a_shape_fits(llvm, api, shape, first):
    assert next(iter(sources(api(llvm, "patterns/AMDGPU", q=shape))), None) == first


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ("(ad a b)", "nearest names are add"),
        ("(add a) b)", "brackets"),
        ("(add " * 40, "deep"),
        ("x" * 3000, "at most"),
    ],
)
def test_a_bad_shape_names_its_cause(llvm, api, client_of, shape, cause):
    assert cause in api(llvm, "patterns/AMDGPU", 400, q=shape)["error"]
    assert cause in client_of(llvm).get(f"/{llvm.name}/patterns/AMDGPU", query_string={"q": shape}).text


def test_a_source_as_it_is_shown_finds_its_own_pattern(llvm):
    tables, chance = llvm.facts.get(PatternTables, "AMDGPU", ""), random.Random(1)
    for root in llvm.facts.all(RootPatterns, "AMDGPU"):
        pattern = chance.choice(root.patterns)
        if pattern.source.role == "operation" and pattern.size < 6:
            assert pattern in fitting_patterns(llvm, tables, pattern.source_text), pattern.source_text


def test_any_text_is_a_shape_or_a_clear_error(llvm):
    tables, chance = llvm.facts.get(PatternTables, "AMDGPU", ""), random.Random(2)
    pieces = [
        "(",
        "(",
        ")",
        " ",
        ",",
        ":",
        "$a",
        "ctpop",
        "not",
        "set",
        "i32",
        "0x",
        "09",
        "-",
        "٣",
        "::",
        "\0",
        "imm",
    ]
    for _ in range(500):
        with suppress(BadInputError):
            found = fitting_patterns(llvm, tables, " ".join(chance.choices(pieces, k=chance.randrange(8))))
            assert {pattern.source.operator for pattern in found} <= {
                "ctpop",
                "xor",
                "imm",
                "BITOP3_16",
                "BITOP3_32",
            }


def test_the_search_box_and_the_terminal_take_a_shape(llvm, api, webref):
    page = api(llvm, "search", q="(add (mul a b) c) cpu:gfx942")
    assert not page["entries"]
    assert any("V_MAD_U64_U32_e64" in each["instructions"] for each in page["shapes"][0]["patterns"])
    assert not api(llvm, "search", q="(outs VGPR_32:$vdst)")["shapes"]
    where = ("--index", llvm.folder.parent, "--snapshot", llvm.name)
    assert "V_MAD_U64_U32_e64" in webref("search", "(add (mul a b) c)", *where).stdout
    assert "V_BCNT_U32_B32_e64" in webref("show", "ISD::CTPOP", "--section", "patterns", *where).stdout


def test_the_page_filters_as_you_type_and_has_the_cpp_at_hand(llvm, serve, page):
    page.goto(f"{serve(llvm)}/node/AMDGPU/ctpop")
    page.get_by_label("Type", exact=True).fill("i64")
    page.get_by_text("3 of 5 patterns").wait_for()
    page.get_by_role("button", name="DivergentUnaryFrag").click()
    assert "N->isDivergent()" in page.locator(".card:popover-open").inner_text()


def test_llc_tells_when_the_order_is_wrong(llvm, tmp_path, monkeypatch):
    tables, bench = llvm.facts.get(PatternTables, "AMDGPU", ""), Bench(llvm, tmp_path, print)
    monkeypatch.setattr("webref.verify.simple_patterns._SAMPLE", 12)
    result = check_simple_patterns(bench, tables)
    assert result.checked > 50
    assert not result.has_failed, result.mismatches

    def without_conditions(snapshot, unit, root):
        """The scalar instruction then comes first, though llc takes the vector one."""
        found = snapshot.facts.get(RootPatterns, unit, root)
        return [replace(pattern, tests=()) for pattern in found.patterns] if found else []

    monkeypatch.setattr("webref.verify.simple_patterns.patterns_of", without_conditions)
    assert check_simple_patterns(bench, tables).has_failed
