"""The line responsible. The wanted lines are worked out from the small trees here."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.queries.diff.files import hunks_of
from webref.tracing.tracer import Tracer

# Each «a|b» is an edit that can be made by itself.
TREE = """\
defvar Base = «10|20»;
class Unit<int n> { int Width = n; int Ports = «2|3»; }
def Narrow : Unit<«8|9»>;
def Wide : Unit<«64|65»>;
class I<string mn, int lat = «1|6», Unit unit = Narrow> {
  string Mn = mn;
  int Latency = !add(lat, Base);
  int Width = unit.Width;
  bits<8> Flags = 0;
  let Flags{7} = «0|1»;
  let Flags{3-0} = !if(!gt(unit.Width, 32), «5|6»,
                       «1|2»);
  string Url = "http://«a|b»";
  bit mayLoad = 0;
}
class Load<string mn> : I<mn, «4|5»>;
def LD : Load<"«ld|load»">;
def NOP : I<"«nop|noop»">;
multiclass Sized<string mn, list<int> costs> {
  foreach at = [0, 1] in
    def _#at : I<mn # "«.|_»" # at, costs[at], Wide>;
}
let mayLoad = «1|0» in
  defm ADD : Sized<"«add|sum»", [«2|12»,
                              «3|13»]>;
foreach pair = [["X", "«x|xx»"],
                ["Y", "«y|yy»"]] in
  def OP#pair[0] : I<pair[1], 7>;
def Copy { int Seen = LD.Latency; Unit Own = Unit<«3|4»>; list<string> Names = [NOP.Mn, "«k|kk»"]; }
"""


def choices(text):
    head, *rest = text.split("«")
    return head, [(*piece.partition("»")[0].split("|"), piece.partition("»")[2]) for piece in rest]


def with_edits(made):
    head, sites = choices(TREE)
    return head + "".join(site[at in made] + site[2] for at, site in enumerate(sites))


EDIT_LINES = [TREE.count("\n", 0, at) + 1 for at, character in enumerate(TREE) if character == "«"]


def values(records):
    """An inline record counts by what it holds."""

    def value(record, field):
        held = records.get(record.ref(field.name))
        return [each.value for each in held.fields()] if held and held.is_anonymous else field.value

    return {(r.name, f.name): value(r, f) for r in records if not r.is_anonymous for f in r.fields()}


def blamed(old, new):
    tracer, before, after = Tracer(old[0], new[0]), values(old[1]), values(new[1])
    changed = [key for key in before.keys() & after.keys() if before[key] != after[key]]
    return {(name, field): tracer.changed(old[1][name], new[1][name], field) for name, field in changed}


@pytest.fixture(scope="module")
def effects(side):
    """For each edit, the fields that llvm-tblgen changes when it is the only one."""
    base = values(side(with_edits(()))[1])
    edited = (values(side(with_edits([at]))[1]) for at in range(len(EDIT_LINES)))
    return [{key for key in base if base[key] != each[key]} for each in edited]


@pytest.mark.parametrize("seed", range(40))
def test_every_changed_field_names_an_edit_that_it_depends_on_and_no_other(side, effects, seed):
    chance = random.Random(seed)
    made = chance.sample(range(len(EDIT_LINES)), chance.choice([1, 2, 3, 6]))
    found = blamed(side(with_edits(())), side(with_edits(made)))
    assert found
    for (name, field), each in found.items():
        # The width of a unit also chooses the low flags, though these edits leave the choice as it is.
        inputs = {(name, field), *([(name, "Width")] if field == "Flags" else [])}
        causes = {EDIT_LINES[at] for at in made if inputs & effects[at]}
        assert set() < {place.line for place in each.edited} <= causes, (name, field)


TWO = """\
class C { int V = 0; }
class D : C { let V = 7; }
def A : C {
  let V = 1;
}
def B : C {
  let V = 2;
}
"""
ARGUMENTS = "class P<int a, int b = 5> { int V = b; }\ndef A : P<1,\n  2>;\n"
RANGES = "def A {\n  bits<8> V = 0;\n  let V{7-4} = 3;\n}\nforeach n = 0-3 in\n  def R#n;\n"


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        (TWO, TWO.replace("= 1", "= 3").replace("= 2", "= 1").replace("= 3", "= 2"), {"A": [4], "B": [7]}),
        (TWO, TWO.replace("  let V = 1;\n", ""), {"A": [-4]}),
        (
            TWO.replace("  let V = 1;\n", ""),
            TWO.replace("  let V = 1;\n", "").replace("A : C", "A : D"),
            {"A": [3]},
        ),
        (TWO, TWO.replace("C", "Renamed").replace("= 2", "= 4"), {"B": [7]}),
        (
            TWO,
            "// moved\n"
            + TWO[:50]
            + TWO[TWO.index("def B") :].replace("2", "4")
            + TWO[50 : TWO.index("def B")],
            {"B": [5]},
        ),
        (ARGUMENTS, ARGUMENTS.replace(",\n  2", ""), {"A": [2]}),
        (ARGUMENTS.replace(",\n  2", ""), ARGUMENTS.replace("1,\n  2", "0, 1"), {"A": [2]}),
        (RANGES, RANGES.replace("7-4", "7-5"), {"A": [3]}),
    ],
    ids=[
        "swapped",
        "let removed",
        "other class",
        "class renamed",
        "moved",
        "argument dropped",
        "argument shifted",
        "end of a range",
    ],
)
def test_edits_that_are_no_plain_change_of_a_value(side, old, new, wanted):
    """A negative number is a line of the old file."""
    found = blamed(side(old), side(new)).items()
    assert {
        name: [-at.line if gone else at.line for at, gone in each.places()] for (name, _), each in found
    } == wanted


def test_a_shorter_loop_is_why_a_record_is_gone(side):
    (old, records), (new, _) = side(RANGES), side(RANGES.replace("0-3", "0-2"))
    assert [place.line for place in Tracer(old, new).removed(records["R3"]).edited] == [5]


PATCHED = """\
class I<string mn, int lat = 1> { string Mn = mn; int Latency = lat; }
class Load<string mn> : I<mn, «4|5»>;
def LD : Load<"«ld|load»">;
def ST : I<"st", «4|5»>;
foreach n = [1, «2|3»] in
  def R#n : I<"r">;

class Unused { int V = «1|2»; }

def : I<"pattern",
        «8|9»>;
"""


@pytest.fixture(scope="module")
def pair(build, tmp_path_factory):
    index, (head, sites) = tmp_path_factory.mktemp("index"), choices(PATCHED)
    for at, name in enumerate(("old", "new")):
        tree = tmp_path_factory.mktemp("tree")
        (tree / "T.td").write_text(head + "".join(site[at] + site[2] for site in sites))
        (tree / f"{name}.cpp").write_text("int a; // <b>\n")
        snapshot = build(tree, "--td", "T.td", name=name, index=index)
    return snapshot


def test_the_diff_names_each_edit_apart(pair, client_of, webref):
    def get(query=""):
        return client_of(pair).get(f"/api/v1/diff/old/new{query}").json

    diff = get()
    lines = {
        r["name"]: {name: [at["line"] for at in edits] for name, edits in r["edits"].items()}
        for r in diff["changed"]
    }
    assert lines == {"LD": {"Latency": [2], "Mn": [3]}, "ST": {"Latency": [4]}}
    assert sorted(group["cause"]["line"] for group in diff["groups"]) == [2, 3, 4]
    for side in ("added_at", "removed_at"):
        assert [(cause["line"], cause["is_edited"]) for cause in diff[side]] == [(5, True), (11, True)]
    assert {file["path"]: file["status"] for file in diff["files"]} == {
        "T.td": "changed",
        "new.cpp": "added",
        "old.cpp": "removed",
    }
    store = next(group for group in diff["groups"] if group["cause"]["line"] == 4)
    for query in (f"?group={store['id']}&part={store['part']}", "?edit=T.td:4"):
        assert [record["name"] for record in get(query)["changed"]] == ["ST"]
    text = webref("diff", "old", "new", "--index", pair.folder.parent).stdout
    for wanted in (
        "1 record: Latency 4 to 5, edited at T.td:2",
        "T.td:5 changes 2 records",
        "T R3, edited at T.td:5",
    ):
        assert wanted in text


@pytest.mark.browser
def test_the_patch_says_what_each_line_changes(pair, serve, page):
    page.goto(serve(pair).replace("/new", "/diff/old/new"))
    page.get_by_role("link", name="T.td", exact=True).click()
    notes = [
        (run.locator(".number").first.inner_text(), run.locator(".effect").inner_text())
        for run in page.locator(".run:has(.effect)").all()
    ]
    one, two = "changes 1 record", "changes 2 records"
    assert notes == [("2", one), ("3", one), ("4", one), ("5", two), ("8", "changes no record"), ("11", two)]
    page.get_by_role("link", name="Swap the sides").click()
    assert "I<mn, 4>" in page.locator(".run.is").first.inner_text()


def test_the_patch_says_when_it_has_no_counts(pair, client_of, monkeypatch):
    monkeypatch.setattr("webref.queries.diff.page.MAX_TRACED", 2)
    shown = client_of(pair).get("/diff/old/new/file/T.td").text
    assert "too many to count" in shown
    assert "changes 1 record" not in shown


def test_a_file_that_one_side_lacks_is_all_added_and_stays_text(pair, client_of):
    client = client_of(pair)
    (hunk,) = client.get("/api/v1/diff/old/new/file/new.cpp").json["hunks"]
    assert (hunk["new_start"], hunk["lines"]) == (1, ["+int a; // <b>"])
    assert "&lt;b&gt;" in client.get("/diff/old/new/file/new.cpp").text
    assert client.get("/diff/old/new/file/none.cpp").status_code == 404
    assert client.get("/diff/old/latest/file/T.td").location == "/diff/old/new/file/T.td"


@given(*[st.lists(st.sampled_from("abcdefgh"), max_size=40)] * 2)
def test_the_hunks_turn_the_old_lines_into_the_new(old, new):
    patched, at = [], 0
    for hunk in hunks_of(old, new):
        patched += old[at : hunk.old_start - 1]
        assert len(patched) + 1 == hunk.new_start
        had = [line[1:] for line in hunk.lines if line[0] != "+"]
        at = hunk.old_start - 1 + len(had)
        assert old[hunk.old_start - 1 : at] == had
        patched += [line[1:] for line in hunk.lines if line[0] != "-"]
    assert patched + old[at:] == new
