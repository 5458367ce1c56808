"""Edits that are more than a changed value. Each «old|new» is an edit, and the trees are small."""

import re
import shutil

import pytest

from bench.random_edits import Trial
from webref.tracing.idleness import Idleness
from webref.tracing.tracer import Tracer

BASE = 'class I { string NS = ""; int V = 0; code Test = [{}]; }\n'
# Else the first edit would be the cause merely by being the only one.
OTHER_EDIT = "\n\ndef Other«1|2»;\n"


def versions(text):
    return [re.sub(r"«(.*?)\|(.*?)»", rf"\{side}", text, flags=re.DOTALL) for side in (1, 2)]


def causes(side, text, name="A", field="V", **files):
    """Each blamed line's text, after a + for an edited one and a - for a deleted one."""
    texts = versions(BASE + text)
    old, new = (side(each, **files) for each in texts)
    tracer, before, after = Tracer(old[0], new[0]), old[1].get(name), new[1].get(name)
    if before and after:
        blamed = tracer.changed(before, after, field)
    else:
        blamed = tracer.added(after) if after else tracer.removed(before)
    lines = [each.split("\n") for each in texts]
    return ["+-"[gone] + lines[not gone][at.line - 1].strip() for at, gone in blamed.places()]


CASES = {
    "a deleted let beside a like one": ('def A : I {\n«  let V = 1;\n|»  let NS = "a";\n}', ["-let V = 1;"]),
    "a deleted let beside an edited one": (
        'def A : I {\n«  let V = 1;\n|»  let NS = "«a|b»";\n}',
        ["-let V = 1;"],
    ),
    "a deleted override, and a changed default": (
        "class J : I {\n let V = «2|3»;\n}\ndef A : J {\n«  let V = 1;\n|»}",
        ["+let V = 3;", "-let V = 1;"],
    ),
    "a dropped argument, and a changed default": (
        "class J<int v = «2|3»> : I { let V = v; }\n\ndef A : J«<1>|»;",
        ["+class J<int v = 3> : I { let V = v; }", "+def A : J;"],
    ),
    "moved into a let": (
        "let V = 1 in {\ndef B : I;\n«|def A : I;\n»def C : I;\ndef D : I;\n}\n«def A : I;\n|»",
        ["+def A : I;"],
    ),
    "moved out of a let": (
        "let V = 1 in {\ndef B : I;\n«def A : I;\n|»def C : I;\ndef D : I;\n}\n«|def A : I;\n»",
        ["+def A : I;"],
    ),
    "a let that ends later": ("let V = 1 in {\ndef B : I;\n«}\n|»def A : I;\ndef C : I;\n«|}\n»", ["+}"]),
    "a def that takes another's let": ("let V = 1 in\n«|def B : I;\n»def A : I;", ["+def B : I;"]),
    "swapped names": (
        'def «A|B» : I {\nlet V = 1;\nlet NS = "";\n}\ndef «B|A» : I {\nlet V = 2;\nlet NS = "";\n}',
        ["+def B : I {", "+def A : I {"],
    ),
    "a new #define": ("«|#define X\n»def A : I {\n#ifdef X\nlet V = 1;\n#endif\n}", ["+#define X"]),
    "a deleted #define": ("«#define X\n|»#ifndef X\ndef A;\n#endif", ["-#define X"]),
    "a changed #define, in a value": (
        "#define «X|Y»\ndef A { list<int> V = [1,\n#ifdef Y\n2,\n#endif\n3]; }",
        ["+#define Y"],
    ),
    "a #define behind another": (
        "«|#define X\n»#ifdef X\n#define Y\n#endif\n#ifdef Y\ndef A;\n#endif",
        ["+#define X"],
    ),
    "an inverted condition": ("#«ifdef|ifndef» X\ndef A;\n#endif", ["+#ifndef X"]),
    "commented out": ("«|/*\n»def A;\n«|*/\n»", ["+/*", "+*/"]),
    "a defset's new member": (
        "defset list<I> S = {\ndef B : I;\n«|def C : I;\n»}\ndef A { list<I> V = S; }",
        ["+def C : I;"],
    ),
    "moved into a defset": (
        "defset list<I> S = {\n«|def C : I;\n»def B : I;\ndef D : I;\n}\n«def C : I;\n|»"
        "def A { int V = !size(S); }",
        ["+def C : I;"],
    ),
    "another class for !isa": (
        "class J : I;\ndef B : «I|J»;\ndef A { int V = !isa<J>(B); }",
        ["+def B : J;"],
    ),
    "an input that was only spelled anew": (
        "def B { int N = «16|0x10»; }\n\ndef A { int V = !add(B.N,\n«1|2»); }",
        ["+2); }"],
    ),
    "a new field, whatever it is computed from": (
        "def B { int N = «1|2»; }\ndef A {\n«|int V = B.N;\n»}",
        ["+int V = B.N;"],
    ),
    "a new field, and its override": (
        "class J {\n«|int V = 0;\n»}\ndef A : J {\n«|let V = 1;\n»}",
        ["+int V = 0;", "+let V = 1;"],
    ),
    "one argument of a dag": (
        "def op;\ndef A { dag V = (op «16|0x10»,\n\n«1|2»); }",
        ["+2); }"],
    ),
}


@pytest.mark.parametrize(("text", "wanted"), CASES.values(), ids=CASES)
def test_the_lines_of_a_change(side, text, wanted):
    assert causes(side, text + OTHER_EDIT) == wanted


@pytest.mark.parametrize(
    ("code", "wanted"),
    [("  return «|!»x;\n", "+return !x;"), ("«  if (y) return 0;\n|»", "-if (y) return 0;")],
)
def test_a_later_line_of_a_block_of_code(side, code, wanted):
    text = f"def A : I {{ let Test = [{{ int x = 1;\n{code}  end();\n}}]; }}"
    assert causes(side, text + OTHER_EDIT, field="Test") == [wanted]


def test_a_file_that_is_included_anew_is_not_itself_edited(side):
    assert causes(side, '«|include "More.td"\n»' + OTHER_EDIT, More="def A;\n") == ['+include "More.td"']


def test_the_only_edit_is_the_cause_even_of_what_cannot_be_followed(side):
    text = "def B { int N = «1|2»; }\n// «a|b»\n\ndef A { string V = !repr(B); }"
    assert causes(side, text)[0] == "+def B { int N = 2; }"
    assert causes(side, text + OTHER_EDIT) == []


@pytest.mark.parametrize(
    ("text", "are_alike", "wanted"),
    [
        (
            "def A : I; // «a|b»\n\ndef B«|  » : I;\n/*\n«a|b»\n*/\ndef «C|D»;",
            False,
            [True, True, True, False],
        ),
        ("def A { code C = [{\n// «a|b»\n}]; }", False, [False]),
        ("def A { int V = «16|0x10»; }", True, [True]),
        ("class Unused {\nint V = «1|2»;\n}\n\ndef «C|D»;", False, [True, False]),
        ("class J : I { let V = «1|2»; }\n\ndef A : J«;| { let V = 1; }»", True, [False, False]),
        ("class «J|K»;\n\ndef A : «J|K»;", True, [False, False]),
        ("/* a\n«*/\n|»def A;\n// */", False, [False]),
        ("«|/*\n»def A;\n«|*/\n»", False, [False, False]),
    ],
    ids=[
        "layout",
        "code",
        "alone",
        "unused",
        "edits that cancel",
        "renamed",
        "a longer comment",
        "commented out",
    ],
)
def test_an_edit_is_idle_only_if_it_can_be_undone_alone(side, text, are_alike, wanted):
    old, new = (side(each)[0].tree for each in versions(BASE + text))
    idleness = Idleness(old, new, ["T.td"], are_alike)
    assert [idleness.is_idle("T.td", edit) for edit in idleness.patch.file("T.td").edits] == wanted


def test_random_edits_are_blamed_as_llvm_tblgen_would(tool, fixtures, tmp_path):
    tree = shutil.copytree(fixtures / "opcodes", tmp_path / "tree")
    tally = Trial(tree, "Orbit.td", ["."], tool("llvm-tblgen")).run(seed=1, count=30)
    assert (tally.wrong, tally.falsely_idle, tally.missed) == ([], [], [])
    assert tally.explained == tally.changes > 30


@pytest.fixture(scope="module")
def pair(build, tmp_path_factory):
    terms = "".join(f"  «{at}|{at + 10}»,\n" for at in range(8))
    text = f"{BASE}def A : I {{\n«  let V = 1;\n|»}}\ndef Sum {{ int V = !add(\n{terms} 0); }}\n"
    index = tmp_path_factory.mktemp("index")
    for name, each in zip(("old", "new"), versions(text + "def Same { int V = «16|0x10»; }\n"), strict=True):
        tree = tmp_path_factory.mktemp("tree")
        (tree / "T.td").write_text(each)
        snapshot = build(tree, "--td", "T.td", name=name, index=index)
    return snapshot


def test_the_diff_names_deleted_lines_and_says_where_a_list_is_cut(pair, client_of, webref):
    client = client_of(pair)
    record = client.get("/api/v1/diff/old/new").json["changed"][0]
    assert (record["edits"], record["removals"]) == ({"V": []}, {"V": [{"path": "T.td", "line": 3}]})
    shown = client.get("/diff/old/new").text
    assert "removed T.td:3" in shown
    assert "and 3 more lines" in shown
    assert "and 5 more" in shown
    assert "and at 3 more" in webref("diff", "old", "new", "--index", pair.folder.parent).stdout
    patch = client.get("/diff/old/new/file/T.td").text
    assert ("changes no record" in patch, patch.count("no change is traced to this")) == (False, 1)
