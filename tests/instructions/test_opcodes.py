"""Opcodes, processors, features and register classes, worked out from fixtures/opcodes/Orbit.td."""

import pytest

from webref.queries.instructions.opcode import find_opcode


@pytest.fixture(scope="module")
def orbit(build, fixtures):
    return build(fixtures / "opcodes", "--td", "Orbit.td")


@pytest.fixture
def show(orbit, webref):
    return lambda *arguments: webref("show", *arguments, "--index", orbit.folder.parent).stdout


def names(items, key="name"):
    return [item[key] for item in items]


def test_every_mnemonic_and_alias_is_listed(orbit, api):
    everything = ["add", "fan", "load", "move", "mul", "probe", "read", "shift", "times"]
    assert names(api(orbit, "opcode/Orbit/")["items"]) == everything
    assert names(api(orbit, "opcode/Orbit/", cpu="one")["items"]) == ["add", "fan", "move", "read"]
    assert not orbit.manifest.notices


@pytest.mark.parametrize(
    ("name", "records", "spellings", "processors"),
    [
        ("add", ["ADD", "ADD_wide"], [], ["one", "Three", "two"]),
        ("mul", ["MUL"], ["times"], ["Three", "two"]),
        ("times", ["MUL"], ["mul"], ["Three", "two"]),
        ("read", ["READ"], ["load"], ["one", "Three", "two"]),
        ("load", ["LOAD"], ["read"], ["Three"]),
        ("move", ["ADD"], ["add"], ["one", "Three", "two"]),
        ("probe", ["PROBE"], [], []),
    ],
)
def test_an_opcode_has_its_records_spellings_and_processors(orbit, api, name, records, spellings, processors):
    page = api(orbit, f"opcode/Orbit/{name}")
    assert (page["records"], page["spellings"], page["processors"]) == (records, spellings, processors)


def test_an_opcode_says_why_a_processor_lacks_it(orbit, api, show):
    (absence,) = api(orbit, "opcode/Orbit/mul")["availability"]["absences"]
    assert absence["processors"]["summary"] == "one"
    assert [(need["condition"]["feature"], need["predicate"]) for need in absence["needs"]] == [
        ("mul", "HasMul")
    ]
    assert "needs lab or wide (HasWideOrLab)" in show("ADD_wide")
    assert "is ruled out by v3 (BeforeV3)" in show("READ")


def test_a_predicate_in_cpp_alone_is_said_to_be_unknown(orbit, api, client_of):
    assert names(api(orbit, "opcode/Orbit/fan")["availability"]["only_cpp"]) == ["IsCool"]
    assert "Not known" in client_of(orbit).get("/t/opcode/Orbit/fan").text
    assert "Not known" not in client_of(orbit).get("/t/opcode/Orbit/add").text
    assert api(orbit, "processor/Orbit/one")["undecided"] == 1


def test_operands_have_their_classes_and_ties(orbit, api):
    signature = api(orbit, "record/Orbit/MUL")["instruction"]["signature"]
    keys = ("name", "is_output", "register_class", "widths", "value_type", "tied_to", "is_early_clobber")
    assert [tuple(operand[key] for key in keys) for operand in signature["operands"]] == [
        ("dst", True, "GPR", [16], None, "a", True),
        ("a", False, "GPR", [16], None, "dst", False),
        ("b", False, None, [], "i16", None, False),
    ]
    assert signature["implicit_uses"] == {"names": ["R5"], "place": {"path": "Orbit.td", "line": 46}}


def test_a_flag_leads_to_its_let(orbit, api):
    (flag,) = api(orbit, "opcode/Orbit/load")["flags"]
    assert (flag["name"], flag["place"]["line"]) == ("MayLoad", 48)


def test_only_an_instruction_has_a_mnemonic_and_processors(orbit, api):
    keys = ("mnemonic", "number", "processors", "latency")
    assert [api(orbit, "record/Orbit/ADD_wide")[key] for key in keys] == ["add", None, ["Three"], {}]
    assert [api(orbit, "record/Orbit/SQUARE")[key] for key in keys] == [None, None, ["Three", "two"], {}]
    assert not set(keys) & api(orbit, "record/Orbit/R0").keys()


def test_relatives_link_to_each_other(orbit, api):
    assert names(api(orbit, "record/Orbit/SQUARE")["instruction"]["reals"], "record") == ["MUL"]
    assert names(api(orbit, "record/Orbit/MUL")["instruction"]["pseudos"], "record") == ["SQUARE"]
    assert names(api(orbit, "record/Orbit/ADD")["instruction"]["twins"], "record") == ["ADD_wide"]
    assert api(orbit, "record/Orbit/ADD_wide")["instruction"]["twins"] == []
    assert api(orbit, "record/Orbit/FeatureMul")["own_page"] == {"kind": "feature", "name": "mul"}


@pytest.mark.parametrize(
    ("name", "width", "members"),
    [
        ("GPR", 16, ["r0", "r1", "r2", "r3", "r4", "r5"]),
        ("WPR", 32, ["r0:1", "r2:3", "r4:5"]),
        ("Low", 16, ["r0", "r2"]),
        ("Turned", 16, ["r5", "r0"]),
        ("Woven", 16, ["r2", "r5", "r0", "r4", "r3"]),
        ("Odd", 16, None),
    ],
)
def test_a_register_class_has_its_width_and_members(orbit, api, name, width, members):
    found = api(orbit, f"record/Orbit/{name}")["register_class"]
    assert (found["widths"], found["members"] and names(found["members"], 1)) == ([width], members)


def test_a_processor_has_all_that_its_features_imply(orbit, api):
    page = api(orbit, "processor/Orbit/Three")
    assert page["features"] == ["mul", "v3", "wide"]
    assert names(page["feature_rows"], "implied_by") == ["wide", None, "v3"]


def test_two_processors_are_compared_both_ways(orbit, api):
    more, less = api(orbit, "processor/Orbit/Three", compare=" ONE ")["comparison"]
    assert (names(more["features"]), more["opcodes"]) == (["mul", "v3", "wide"], ["mul", "shift"])
    assert more["aliases"] == {"times": "mul"}
    assert more["respelled"] == {"load": "read"}
    assert (less["features"], less["opcodes"]) == ([], [])
    assert "two" in api(orbit, "processor/Orbit/one", status=404, compare="twoo")["error"]


def test_a_feature_has_its_processors_and_what_it_gates(orbit, api):
    page = api(orbit, "feature/Orbit/mul")
    assert (page["description"], page["processors"]) == ("Has a <b>multiplier</b>", ["Three", "two"])
    assert (page["feature"]["opcodes"], page["feature"]["opcodes_in_part"]) == (["mul", "times"], ["shift"])
    third = api(orbit, "feature/Orbit/v3")["feature"]
    assert (third["implies"], third["implies_indirectly"], third["opcodes"]) == (["wide"], ["mul"], ["load"])


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("opcode/orbit/ADD", "opcode/Orbit/add"),
        ("opcode/Orbit/addw", "opcode/Orbit/add"),
        ("processor/Orbit/three", "processor/Orbit/Three"),
        ("feature/Orbit/+Mul", "feature/Orbit/mul"),
        ("feature/Orbit/FeatureMul", "feature/Orbit/mul"),
    ],
)
def test_another_spelling_redirects(orbit, client_of, typed, canonical):
    assert client_of(orbit).get(f"/t/{typed}").location == f"/t/{canonical}"


def test_every_page_draws_and_escapes(orbit, client_of):
    client = client_of(orbit)
    for entry in orbit.entries.all():
        if entry.kind in ("opcode", "processor", "feature", "record") and "SHIFT" not in entry.name:
            response = client.get(f"/t/{entry.kind}/Orbit/{entry.name}?compare=two")
            assert response.status_code == 200, entry
            assert "<b>multiplier" not in response.text


def test_the_terminal_shows_each_kind(show):
    assert "tied to $a" in show("mul", "--kind", "opcode")
    assert "Has register pairs" in show("Three")
    assert "Implied by: v3" in show("wide")
    assert "r0:1, r2:3" in show("WPR")
    assert "r0:1 r2:3" in show("WPR", "--kind", "record")


def test_missing_fields_cost_only_their_facts(build, api, tmp_path):
    (tmp_path / "Bare.td").write_text(
        'class Predicate { string CondString = "x"; } def P : Predicate;\n'
        "class Instruction { list<Predicate> Predicates = [P]; } def NOP : Instruction;\n"
    )
    bare = build(tmp_path, "--td", "Bare.td")
    notices = " ".join(notice.text for notice in bare.manifest.notices)
    assert "AsmString" in notices and "AssemblerCondDag" in notices
    assert api(bare, "record/Bare/NOP")["mnemonic"] is None


@pytest.mark.browser
def test_many_variants_are_grouped_and_filtered(orbit, serve, page):
    page.goto(f"{serve(orbit)}/opcode/Orbit/shift")
    assert page.locator("#variant-tables details").count() == 2
    page.select_option("select[name=cpu]", "two")
    assert page.locator("#variant-tables [data-row]:visible").count() == 30
    assert page.url.endswith("cpu=two")


@pytest.mark.llvm
def test_apple_s_arrangement_is_a_spelling_and_no_opcode(cpus, api):
    assert [name for name in cpus.entries.names("opcode", "AArch64") if "." in name] == []
    assert find_opcode(cpus, "AArch64", "faclt.4h").name == "faclt"
    assert api(cpus, "search", q="sxtl.8h")["entries"][0]["name"] == "sxtl"
