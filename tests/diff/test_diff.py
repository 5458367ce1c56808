import json
import re

import pytest

from webref.queries.diff.details import narrowed

BASE = """\
class Lat<int n> { int Cycles = n; }
class Deep<int n> { int Shown = 0; Lat Inner = Lat<n>; }
class Attr<int n> { int Arg = n; }
class Imm<int n> : Attr<n>;
class NoCapture<int n> : Attr<n>;
class Instruction { bit mayLoad = 0; }
class Helper<bits<4> op> : Instruction {
  bits<4> Inst = op;
  Lat Latency = Lat<4>;
  list<Attr> Attrs = [Imm<0>];
}
class Pattern<dag d> { dag Match = d; }
multiclass Pair<bits<4> op> {
  def _a : Helper<op>;
  def _b : Helper<op>;
}
def add;
defm ADD : Pair<1>;
defm SUB : Pair<2>;
def : Pattern<(add ADD_a)>;
def : Pattern<(add SUB_a)>;
def Holder { Deep Held = Deep<1>; }
"""


@pytest.fixture(scope="module")
def patched(build, webref, tmp_path_factory):
    """patched(text) indexes the text beside BASE, and gives the exit status and the JSON diff."""
    index = tmp_path_factory.mktemp("index")
    names = (f"v{number}" for number in range(100))

    def snapshot(text, cpp="int a;\n"):
        tree = tmp_path_factory.mktemp("tree")
        (tree / "Toy.td").write_text(text)
        (tree / "Lower.cpp").write_text(cpp)
        return build(tree, "--td", "Toy.td", name=next(names), index=index)

    base = snapshot(BASE)

    def run(text, **files):
        run.snapshot = snapshot(text, **files)
        run.command = ("diff", base.name, run.snapshot.name, "--index", index)
        done = webref(*run.command, "--json")
        return done.returncode, json.loads(done.stdout)

    return run


def changes(diff):
    return {record["name"]: record["fields"] for record in diff["changed"]}


def test_a_changed_argument_shows_its_records_grouped_with_the_edited_line(patched, client_of):
    status, diff = patched(BASE.replace("Pair<2>", "Pair<3>"))
    bits = {"Inst": ["{ 0, 0, 1, 0 }", "{ 0, 0, 1, 1 }"]}
    assert (status, changes(diff), diff["added"], diff["removed"]) == (
        1,
        {"SUB_a": bits, "SUB_b": bits},
        [],
        [],
    )
    (group,) = diff["groups"]
    assert (group["count"], group["cause"]["line"], group["cause"]["is_edited"]) == (2, 19, True)

    client = client_of(patched.snapshot)
    route = f"/diff/v0/{patched.snapshot.name}"
    assert client.get(f"/api/v1{route}").json["changed"] == diff["changed"]
    assert list(changes(client.get(f"/api/v1{route}?q=_B&kind=instruction").json)) == ["SUB_b"]
    assert list(changes(client.get(f"/api/v1{route}?start=1&n=1").json)) == ["SUB_b"]
    assert client.get(f"/api/v1{route}?kind=pattern").json["changed"] == []
    assert "defm SUB : Pair&lt;3&gt;;" in client.get(route).text
    assert client.get("/diff/v0/latest").location == route


def test_moves_comments_renamed_classes_and_renumbering_are_no_change(patched):
    lines = BASE.replace("Helper", "Base").replace("Lat<", "Delay<").replace("Lat ", "Delay ").splitlines()
    lines[-3:] = reversed(lines[-3:])
    status, diff = patched("// A comment.\n\n" + "\n".join(lines) + "\ndefvar unused = Delay<9>.Cycles;\n")
    assert (status, diff["changed"], diff["added"], diff["removed"]) == (0, [], [], [])
    assert {(r["name"], *r["lost"], *r["gained"]) for r in diff["reclassed"]} == {
        (name, "Helper", "Base") for name in ("ADD_a", "ADD_b", "SUB_a", "SUB_b")
    }


def test_inline_values_count_through_their_holders_and_statements_by_content(patched):
    edits = {
        "Lat<4>": "Lat<5>",
        "[Imm<0>]": "[NoCapture<0>]",
        "(add SUB_a)": "(add SUB_b)",
        "Deep<1>": "Deep<2>",
    }
    status, diff = patched(
        re.sub("|".join(map(re.escape, edits)), lambda m: edits[m[0]], BASE) + "def New;\n"
    )
    assert status == 1
    assert changes(diff)["ADD_a"] == {
        "Latency": ["Lat<4>", "Lat<5>"],
        "Attrs": ["[Imm<0>]", "[NoCapture<0>]"],
    }
    was, now = changes(diff)["Holder"]["Held"]
    assert "Lat<1>" in was
    assert "Lat<2>" in now
    assert [r["label"] or r["name"] for r in diff["added"]] == ["New", "Pattern<(add SUB_b)>"]
    assert [r["label"] for r in diff["removed"]] == ["Pattern<(add SUB_a)>"]


def test_a_changed_file_that_no_unit_evaluates_is_named(patched, webref):
    status, diff = patched(BASE, cpp="int b;\n")
    assert (status, diff["unevaluated_files"]) == (0, [{"path": "Lower.cpp", "status": "changed"}])
    assert "Lower.cpp" in webref(*patched.command).stdout


def test_markdown_fits_a_comment_says_what_it_left_out_and_keeps_text_as_text(patched, webref):
    many = 'foreach i = 0...2999 in def "x`<b>@all" # i;\n'
    patched(BASE.replace("bit mayLoad = 0", "bit mayLoad = 1") + many)
    done = webref(*patched.command, "--markdown")
    assert done.returncode == 1
    assert len(done.stdout) < 65_536
    assert "- 4 records: `mayLoad` `0` to `1`, edited at `Toy.td:6`" in done.stdout
    assert "- `` Toy x`<b>@all0 ``" in done.stdout
    assert "- 2,970 more left out" in done.stdout


def word(*bits):
    return f"{{ {', '.join(['dst{0}'] * 40 + list(bits) + ['0'] * 3)} }}"


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("{ 0, 1 }", "{ 1, 1 }", ("F", "{ 0, 1 }", "{ 1, 1 }")),
        (word(*"0110"), word(*"1111"), ("F{6-3}", "0b0110", "0b1111")),
        (word(*"0110"), word("0", "?", "1", "0"), ("F{5}", "0b1", "{ ? }")),
        (
            f"[{'a, ' * 200}b{', c' * 200}]",
            f"[{'a, ' * 200}x{', c' * 200}]",
            ("F", "…a, a, a, a, b, c, c, c, c…", "…a, a, a, a, x, c, c, c, c…"),
        ),
    ],
    ids=["short", "bits", "one bit", "list"],
)
def test_a_report_shows_where_a_long_value_differs(old, new, shown):
    assert narrowed("F", old, new) == shown
