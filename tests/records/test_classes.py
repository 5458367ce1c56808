"""The pages of classes and multiclasses. Expected values are worked out from fixtures/classes/Shapes.td."""

import pytest

HALL = ["hall_small", "hall_tile", "hall_x2", "hall_x3"]


@pytest.fixture(scope="module")
def shapes(build, fixtures):
    return build(fixtures / "classes", "--td", "Shapes.td")


def rows(items, *keys):
    return [tuple(item[key] for key in keys) for item in items]


def names(items):
    return [item["name"] for item in items]


def test_a_class_has_its_comment_arguments_and_fields(shapes, api):
    page = api(shapes, "class/Shapes/Shape")
    assert (page["path"], page["line"], page["last_line"]) == ("Shapes.td", 7, 14)
    assert page["description"] == "Anything that can be drawn.\n  Sizes are in <b>points</b>."
    assert rows(page["arguments"], "type", "name", "value", "line", "comment") == [
        ("int", "size", "", 7, "along its longest side"),
        ("Colour", "colour", "red", 8, ""),
    ]
    assert rows(page["fields"], "name", "comment")[2:] == [("Code", "Lowest bit first."), ("IsRound", "")]
    assert names(page["subclasses"]) == ["Square"]
    assert page["type_classes"] == {"Colour": "Colour"}


def test_own_fields_are_as_written_and_inherited_ones_evaluated(shapes, api):
    page = api(shapes, "class/Shapes/Square")
    assert rows(page["parents"], "name", "arguments") == [("Shape", "<side>")]
    assert rows(page["fields"], "name", "type", "value", "line") == [
        ("Code{3-0}", "bits<8>", "4", 17),
        ("Area", "int", "!mul(side, side)", 18),
    ]
    assert rows(page["inherited"], "name", "value", "line") == [
        ("Size", "side", 9),
        ("Fill", "red", 10),
        ("IsRound", "0", 13),
    ]
    tile = api(shapes, "class/Shapes/Tile")
    assert (tile["classes"], tile["description"]) == (["Shape", "Square"], None)
    assert ("Area", "4") in rows(tile["inherited"], "name", "value")


def test_a_class_pages_its_records(shapes, api):
    page = api(shapes, "class/Shapes/Shape", start=2, n=2)
    assert (names(page["records"]), page["total"]) == (["box_x3", "hall_small"], 8)
    assert api(shapes, "class/Shapes/Unused")["total"] == 0


def test_a_multiclass_shares_its_name_with_a_class(shapes, api):
    page = api(shapes, "multiclass/Shapes/Square")
    assert page["description"] == "A small and a large one."
    assert rows(page["statements"], "kind", "name", "line") == [
        ("def", "_small", 28),
        ("def", "_x#scale", 30),
    ]
    assert rows(page["instantiations"], "name", "line") == [("box", 37)]
    assert names(page["subclasses"]) == ["Floor"]
    assert names(page["records"]) == ["box_small", "box_x2", "box_x3", "hall_small", "hall_x2", "hall_x3"]


@pytest.mark.parametrize("name", ["Floor", "Hall"])
def test_a_multiclass_produces_what_it_inherits(shapes, api, name):
    assert names(api(shapes, f"multiclass/Shapes/{name}")["records"]) == HALL


def test_an_unknown_name_offers_the_nearest(shapes, api):
    assert "Square" in api(shapes, "class/Shapes/Sqare", status=404)["error"]


def test_pages_link_and_escape(shapes, client_of):
    client = client_of(shapes)
    assert "&lt;b&gt;points" in client.get("/t/class/Shapes/Shape").text
    assert 'href="/t/record/Shapes/red"' in client.get("/t/class/Shapes/Square").text
    floor = client.get("/t/multiclass/Shapes/Floor").text
    assert 'href="/t/multiclass/Shapes/Square"' in floor
    assert 'href="/t/class/Shapes/Tile"' in floor


def test_the_terminal_shows_both_kinds(shapes, webref):
    assert "along its longest side" in webref("show", "Shape", "--index", shapes.folder.parent).stdout
    assert "hall_tile" in webref("show", "Floor", "--index", shapes.folder.parent).stdout


@pytest.mark.llvm
def test_a_class_of_intrinsics_belongs_to_that_unit(llvm, client_of):
    response = client_of(llvm).get(f"/{llvm.name}/class/AMDGPU/Intrinsic")
    assert response.location == f"/{llvm.name}/class/Intrinsics/Intrinsic"
    assert llvm.entries.get("class", "AMDGPU", "Intrinsic") is None
