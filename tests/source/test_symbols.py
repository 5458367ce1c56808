import html
import re

import pytest

from webref.model.places import Place
from webref.queries.source.references import record_references
from webref.text.lines import decode_text, split_lines


def places(found):
    return [f"{place['path']}:{place['line']}" for place in found]


def drawn_lines(client, snapshot, path, query=""):
    page = client.get(f"/{snapshot.name}/xref/{path}{query}").text
    return re.findall(r'<span class="text">(.*?)</span></div>', page, re.DOTALL)


def links(line):
    return {
        text: (case, href)
        for case, href, text in re.findall(r'<a class="(.*?)" href="(.*?)".*?>(.*?)</a>', line)
    }


def test_things_that_share_a_name_stay_apart(toy, api):
    page = api(toy, "symbol/width")
    found = [(s["scope"], s["path"], s["line"], s["reference_count"]) for s in page["symbols"]]
    assert found == [("Part", "Base.td", 2, 1), ("Wheel", "Toy.td", 3, 1), ("Door", "Toy.td", 4, 1)]
    assert places(api(toy, "symbol/Door::width")["references"]) == ["Toy.td:4"]


def test_classes_list_their_direct_subclasses(toy, api):
    assert places(api(toy, "symbol/Part")["derived"]) == ["Toy.td:4", "Toy.td:3"]
    assert places(api(toy, "symbol/Shape")["derived"]) == ["Shapes.h:8"]
    assert places(api(toy, "symbol/Square")["bases"]) == ["Shapes.h:8"]


@pytest.mark.parametrize(
    "name", ["Shape::area", "toy::Shape::area", " `Shape :: area()`; ", "::toy::shape::AREA"]
)
def test_a_method_lists_overrides_through_indirect_bases(toy, api, name):
    page = api(toy, f"symbol/{name}")
    assert places(page["declarations"]) == ["Shapes.h:4"]
    assert sorted(places(page["overrides"])) == ["Shapes.cpp:4", "Shapes.h:11"]


@pytest.mark.parametrize("name", ["MOVE_large", "Toy::MOVE_large"])
def test_a_name_that_only_expansion_spells_is_defined_at_its_def_and_used_in_cpp(toy, api, name):
    page = api(toy, f"symbol/{name}")
    assert (places(page["definitions"]), places(page["references"])) == (["Toy.td:18"], ["Shapes.cpp:7"])


def test_search_gets_definitions(toy):
    symbols = toy.symbols
    assert symbols.definitions("MOVE_small") == [Place("Toy.td", 17)]
    assert symbols.definitions("move_small") == []
    assert sorted(symbols.names_matching("MOVE_*", 9)) == ["MOVE_large", "MOVE_small"]


@pytest.mark.parametrize(
    ("path", "line", "column", "name", "definitions", "by_name"),
    [
        ("Toy.td", 5, 58, "Width", ["Base.td:2"], False),
        ("Toy.td", 11, 5, "Spare", ["Toy.td:3", "Toy.td:4"], False),
        ("Toy.td", 22, 24, "BootDoor", ["Toy.td:13"], False),
        ("Toy.td", 31, 36, "countWheels", ["Shapes.cpp:12"], True),
        ("Toy.td", 1, 12, "Base.td", ["Base.td:1"], False),
        ("Shapes.h", 11, 7, "area", ["Shapes.cpp:4"], False),
        ("Shapes.cpp", 10, 12, "area", ["Shapes.cpp:5"], False),
        ("Shapes.cpp", 10, 31, "sides", ["Shapes.h:5"], True),
        ("Shapes.cpp", 10, 41, "elsewhere", [], False),
    ],
)
def test_what_stands_at_a_place(toy, api, path, line, column, name, definitions, by_name):
    page = api(toy, f"definition/{path}", line=line, column=column)
    assert (page["name"], places(page["definitions"]), page["by_name"]) == (name, definitions, by_name)


@pytest.mark.parametrize(
    ("route", "query", "status", "words"),
    [
        ("definition/Toy.td", {"line": 3}, 400, "give a line and a column"),
        ("definition/Toy.td", {"line": 3, "column": 2}, 404, "no linked name"),
        ("definition/Toy.td", {"line": 999, "column": 2}, 404, "no linked name"),
        ("symbol/Field::area", {}, 404, "toy::Shape::area"),
        ("symbol/::", {}, 404, "no definition or use"),
        ("made/Toy.td", {}, 400, "give the line"),
    ],
)
def test_bad_requests_name_their_cause(toy, api, route, query, status, words):
    assert words in api(toy, route, status, **query)["error"]


def test_pages_of_references_join_into_the_whole(toy, api):
    whole = api(toy, "symbol/Instruction")
    assert places(whole["references"]) == ["Toy.td:17", "Toy.td:18", "Toy.td:21", "Toy.td:24"]
    parts = [api(toy, "symbol/Instruction", start=start, n=3) for start in (0, 3)]
    assert parts[0]["references"] + parts[1]["references"] == whole["references"]
    assert parts[1]["total"] == 4


def test_an_id_from_another_build_gives_the_name(toy, api):
    other = api(toy, "symbol/Car")["symbols"][0]["id"]
    assert api(toy, "symbol/width", id=other)["symbol_count"] == 3


@pytest.mark.parametrize(
    ("line", "column", "made"),
    [(20, 6, ["MOVE_large", "MOVE_small"]), (17, 7, ["MOVE_small"]), (22, 1, ["anonymous_0"])],
)
def test_a_def_or_defm_lists_its_records(toy, api, line, column, made):
    (section,) = api(toy, "definition/Toy.td", line=line, column=column)["symbols"]
    assert [record["name"] for record in section["products"]] == made
    assert [record["name"] for record in api(toy, "made/Toy.td", line=line)["records"]] == made


def test_only_records_that_nothing_uses_are_unreferenced(toy, client_of):
    found = links("".join(drawn_lines(client_of(toy), toy, "Toy.td")))
    names = ["Forgotten", "BootWheel", "HALT", "PaintRed", "MOVE"]
    assert [found[name][0] for name in names] == ["unused", "unused", "def", "def", "def"]
    assert found["MOVE_small"] == ("ref", "/t/record/Toy/MOVE_small")


def test_awkward_files_link_at_the_right_columns(toy, api, client_of, awkward):
    client = client_of(toy)
    for path, data in awkward.items():
        lines, drawn = split_lines(decode_text(data)), drawn_lines(client, toy, path)
        shown = [line.replace("\u2028", r"\u2028") for line in lines]  # it cannot be seen otherwise
        assert [html.unescape(re.sub(r"<[^>]*>", "", line)) for line in drawn] == shown, path
        assert all("Target" in links(line) for line in drawn), path
        column = lines[1].index("Target") + 1
        assert api(toy, f"definition/{path}", line=2, column=column)["name"] == "Target"
        api(toy, f"definition/{path}", 404, line=2, column=column + len("Target"))


def test_a_file_with_a_syntax_error_says_where_and_stays_linked(toy, api, client_of):
    assert [problem[0] for problem in api(toy, "xref/Broken.td")["diagnostics"]] == [2]
    assert "Line 2, column" in client_of(toy).get("/t/xref/Broken.td").text
    assert places(api(toy, "definition/Broken.td", line=3, column=13)["definitions"]) == ["Broken.td:1"]


def test_the_terminal_shows_symbols_and_files(toy, webref):
    assert re.search(
        r"Bases\ntoy::Polygon +Shapes.h:8", webref("show", "Square", "--index", toy.folder.parent).stdout
    )
    assert "2  class Part<int width>" in webref("show", "Base.td", "--index", toy.folder.parent).stdout


TABLES = "gen/lib/Target/AMDGPU/AMDGPUGenSearchableTables.inc"


@pytest.mark.llvm
def test_a_records_generated_rows_are_those_that_spell_it(llvm, api):
    lines = split_lines(decode_text(llvm.files.read(TABLES)))
    expected = [n for n, line in enumerate(lines, 1) if re.search(r"\bIMAGE_SAMPLE_D_CL_O\b", line)]
    found = api(llvm, "symbol/IMAGE_SAMPLE_D_CL_O")["references"]
    assert [place["line"] for place in found if place["path"] == TABLES] == expected
    totals = {
        file.path: file.total for file in record_references(llvm, "AMDGPU", "IMAGE_SAMPLE_D_CL_O").files
    }
    assert totals[TABLES] == len(expected) == 286


@pytest.mark.llvm
def test_a_generated_row_links_each_name_to_its_record(llvm, api, client_of):
    rows = api(llvm, "symbol/Intrinsic::amdgcn_image_sample_d_cl_o_1d")["references"]
    assert any(row["path"].endswith("IntrinsicsAMDGPU.h") for row in rows)
    _, line, _ = (row["line"] for row in rows if row["path"] == TABLES)  # in ImageDimIntrinsicTable
    (drawn,) = drawn_lines(client_of(llvm), llvm, TABLES, f"?start={line - 1}&n=1")
    assert {text: href.split("/record/")[1] for text, (_, href) in links(drawn).items()} == {
        "Intrinsic::amdgcn_image_sample_d_cl_o_1d": "Intrinsics/int_amdgcn_image_sample_d_cl_o_1d",
        "IMAGE_SAMPLE_D_CL_O": "AMDGPU/IMAGE_SAMPLE_D_CL_O",
        "AMDGPUDim1D": "Intrinsics/AMDGPUDim1D",
    }


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("spelling", "name"),
    [("AMDGPU::V_MOV_B32_e32", "V_MOV_B32_e32"), ("Intrinsic::amdgcn_rcp", "int_amdgcn_rcp")],
)
def test_a_record_lists_every_cpp_line_that_spells_it(llvm, api, spelling, name):
    expected = {
        f"{file.path}:{number}"
        for file in llvm.files
        if file.path.endswith((".cpp", ".h")) and not file.path.startswith("gen/")
        for number, line in enumerate(split_lines(decode_text(llvm.files.read(file.path))), 1)
        if spelling in line and re.search(rf"{spelling}\b", line.partition("//")[0])
    }
    assert expected
    assert expected <= set(places(api(llvm, f"symbol/{name}")["references"]))


@pytest.mark.llvm
def test_target_lowering_has_its_base_and_overrides(llvm, api):
    (section,) = api(llvm, "symbol/llvm::SITargetLowering")["symbols"]
    bases = [base["name"] for base in section["bases"] + section["further_bases"]]
    assert bases == ["AMDGPUTargetLowering", "TargetLowering", "TargetLoweringBase"]
    overrides = api(llvm, "symbol/AMDGPUTargetLowering::LowerOperation")["overrides"]
    files = {place["path"].rpartition("/")[2] for place in overrides}
    assert files == {"R600ISelLowering.h", "R600ISelLowering.cpp", "SIISelLowering.h", "SIISelLowering.cpp"}


@pytest.mark.llvm
def test_a_record_its_rows_and_its_source_link_to_one_another(llvm, api, client_of):
    client, name = client_of(llvm), "IMAGE_SAMPLE_D_CL_O_V1_V3_gfx10"
    source = "llvm/lib/Target/AMDGPU/MIMGInstructions.td"
    record_url = f"/{llvm.name}/record/AMDGPU/{name}"
    page = client.get(record_url).text
    row = int(re.search(rf'{TABLES}#L(\d+)"', page)[1])
    (drawn,) = drawn_lines(client, llvm, TABLES, f"?start={row - 1}&n=1")
    assert links(drawn)[name] == ("ref", record_url)
    for line in (1725, 1373):
        assert f"{source}#L{line}" in page
        made = api(llvm, f"made/{source}", line=line, n=10_000)["records"]
        assert name in [record["name"] for record in made]
