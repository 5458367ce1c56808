"""Searchable tables. Expected values come from fixtures/tables/Fruit.td and from generated files."""

import subprocess

import pytest

from webref.catalog.tables.lines import GeneratedLines
from webref.model.records.tables import Table


@pytest.fixture(scope="module")
def fruit(build, fixtures):
    return build(fixtures / "tables", "--td", "Fruit.td")


def test_rows_are_filtered_typed_and_in_the_order_of_the_key(fruit, api):
    page = api(fruit, "table/Fruit/Basket")
    assert page["columns"] == ["Name", "Skin", "Weight", "IsHeavy", "Peel"]
    assert page["rows"] == [
        ['"plum"', "blue9", "0x9", "false", "peel<plum>()"],
        ['"apple"', "red", "0x10", "false", "peel<apple>()"],
        ['"Cherry"', "red", "0x2", "false", "peel<Cherry>()"],
        ['"lime"', "green", "0x2", "false", "peel<lime>()"],
        ['"melon"', "green", "0xC8", "true", "peel<melon>()"],
    ]
    lookups = [(each["name"], each["keys"], each["place"]["line"]) for each in page["lookups"]]
    assert lookups == [("fruitOfColour", ["Skin"], 45), ("fruitNamed", ["Name"], 47)]
    assert (page["total"], page["generated"]) == (5, None)


def test_an_enum_without_values_numbers_its_members_by_name(fruit, api):
    rows = api(fruit, "table/Fruit/Alphabet")["rows"]
    assert rows == [["blue10", "0"], ["blue9", "1"], ["green", "2"], ["red", "3"]]


@pytest.mark.parametrize(
    ("query", "records"),
    [
        ({"q": "RED"}, ["apple", "Cherry"]),
        ({"q": "Weight=2"}, ["Cherry", "lime"]),
        ({"q": "weight == 0x02, green"}, ["lime"]),
        ({"q": "Weight=9,0x10"}, ["plum", "apple"]),
        ({"q": "Weight = 9, 16 red"}, ["apple"]),
        ({"q": "Skin!=red,green"}, ["plum"]),
        ({"q": "Skin=red,Weight=2"}, ["Cherry"]),
        ({"q": "200"}, ["melon"]),
        ({"q": 'Name="lime"'}, ["lime"]),
        ({"q": "IsHeavy=1"}, ["melon"]),
        ({"q": "Name=lim"}, []),
        ({"q": "red Weight="}, ["apple", "Cherry"]),
        ({"q": "Weight>9"}, ["apple", "melon"]),
        ({"q": "weight >= 9 Weight<0xC8"}, ["plum", "apple"]),
        ({"q": "Weight<=2 Skin!=red"}, ["lime"]),
        ({"q": "<lime>("}, ["lime"]),
        ({"q": "Weight < 3 <lime>("}, ["lime"]),
        ({"sort": "-Weight"}, ["melon", "apple", "plum", "Cherry", "lime"]),
        ({"sort": "name", "start": 1, "n": 2}, ["Cherry", "lime"]),
    ],
)
def test_filtering_and_sorting(fruit, api, query, records):
    assert [source["record"] for source in api(fruit, "table/Fruit/Basket", **query)["sources"]] == records


@pytest.mark.parametrize("query", [{"q": "Size=2"}, {"sort": "Size"}])
def test_an_unknown_column_is_named(fruit, api, query):
    assert "no column 'Size'; it has Name, Skin" in api(fruit, "table/Fruit/Basket", 400, **query)["error"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Skin>1", "not hold numbers"),
        ("Weight<big", "needs a number"),
        ("Size>1", "no column"),
        (">12", "needs a column"),
        ("Weight>4,5", "one number"),
        ("Weight=4-5", "needs a number"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why(fruit, api, text, reason):
    assert reason in api(fruit, "table/Fruit/Basket", 400, q=text)["error"]


def test_the_older_form_is_found_by_its_class_and_its_lookup_function(fruit, api, client_of):
    page = api(fruit, "table/Fruit/CratesList", n=2)
    assert (page["columns"], page["total"]) == (["Name", "Number", "Label"], 120)
    assert [row[:2] for row in page["rows"]] == [['"c1"', "0x1"], ['"c10"', "0xA"]]
    for name in ("Crate", "lookupCrateByNumber"):
        assert client_of(fruit).get(f"/t/table/Fruit/{name}").location == "/t/table/Fruit/CratesList"


def test_rows_that_span_lines_are_found_in_the_generated_file(fruit, tool, fixtures):
    command = [tool("llvm-tblgen"), "--gen-searchable-tables", fixtures / "tables" / "Fruit.td"]
    text = subprocess.check_output(command, text=True)
    table, lines = fruit.facts.get(Table, "Fruit", "CratesList"), text.split("\n")
    GeneratedLines("gen/Fruit.inc", text).add_to(table)
    assert lines[table.generated_lines[1] - 1].startswith('  { "c10", 0xA,')
    assert table.lookups[0].declaration == "const Crate *lookupCrateByNumber(uint8_t Number)"


@pytest.mark.parametrize("major", [13, 19])
def test_rows_with_one_key_are_in_the_order_of_that_versions_tblgen(major, build, tool, fixtures):
    tblgen = tool("llvm-tblgen", major)
    text = subprocess.check_output(
        [tblgen, "--gen-searchable-tables", fixtures / "tables/Fruit.td"], text=True
    )
    snapshot = build(fixtures / "tables", "--td", "Fruit.td", "--tblgen", tblgen)
    records = snapshot.facts.get(Table, "Fruit", "Basket").records
    assert records == sorted(records, key=lambda name: text.index(f"peel<{name}>"))
    assert records[1] == ("Cherry" if major == 13 else "apple")


def test_a_broken_table_costs_only_itself(build, fixtures, tmp_path):
    broken = 'def Bowl : GenericTable { let FilterClass = "Fruit"; let Fields = ["Seeds"]; }'
    (tmp_path / "Fruit.td").write_text((fixtures / "tables" / "Fruit.td").read_text() + broken)
    snapshot = build(tmp_path, "--td", "Fruit.td")
    notices = [notice.text for notice in snapshot.facts.notices()]
    assert notices == ["The table Bowl could not be worked out: Cherry has no field Seeds"]
    assert "Basket" in snapshot.entries.names("table", "Fruit")


def test_the_terminal_shows_a_table(fruit, webref):
    shown = webref("show", "Basket", "--index", fruit.folder.parent).stdout
    assert "fruitOfColour(Skin)" in shown
    assert "peel<melon>()" in shown


@pytest.mark.browser
def test_a_filtered_rows_link_opens_the_page_that_holds_it(fruit, serve, page):
    page.goto(f"{serve(fruit)}/table/Fruit/CratesList?sort=-Number")
    page.fill("#filter", "Number=99")
    page.wait_for_url("**?q=Number%3D99&sort=-Number")
    page.click("tbody a >> text=119")
    assert '"c99"' in page.locator("tr:target").inner_text()


@pytest.mark.llvm
def test_a_row_links_to_its_generated_line_and_its_intrinsic(llvm, api):
    name = "llvm.amdgcn.image.sample.d.cl.o.2d"
    page = api(llvm, "table/AMDGPU/ImageDimIntrinsicTable", q=f"Intr={name}")
    (row,), (source,) = page["rows"], page["sources"]
    place = source["generated"]
    (line,) = llvm.files.lines(llvm.files.get(place["path"]), place["line"], place["line"])
    assert line == f"  {{ {', '.join(row)} }}, // {source['index']}"
    assert source["links"]["0"] == ["int_amdgcn_image_sample_d_cl_o_2d", name]
