"""Chains and field origins. The fixtures label the expected lines; values come from a plain tblgen run."""

import re
import subprocess
from functools import partial

import pytest

from webref.model.errors import WebrefError
from webref.model.places import Place
from webref.sources.request import Request
from webref.sources.tblgen import dump_records
from webref.sources.td_units import td_units
from webref.sources.tools import Tblgen
from webref.sources.tree import FolderTree
from webref.tablegen.dump import read_dump
from webref.tablegen.evaluate import evaluate


def evaluated(tblgen, folder, root, **options):
    tree = FolderTree(folder.resolve())
    (unit,) = td_units(tree, Request(str(folder), td=(root,)))
    return evaluate(unit, tree, partial(dump_records, Tblgen(tblgen, "")), **options)


def plain_run(tblgen, folder, root):
    done = subprocess.run(
        [tblgen, "--print-detailed-records", root], cwd=folder, capture_output=True, check=True
    )
    return read_dump(done.stdout.splitlines(keepends=True), {root: root})


def contents(records):
    return {
        (kind, name): (record.classes, [(f.name, f.type, f.value) for f in record.fields()])
        for kind, group in (("class", records.classes), ("def", records.records))
        for name, record in group.items()
    }


class Fixture:
    def __init__(self, tblgen, folder, root):
        self.records = evaluated(tblgen, folder, root)
        self.plain = plain_run(tblgen, folder, root)
        lines = enumerate((folder / root).read_text().split("\n"), 1)
        self.label = {number: found[1] for number, line in lines if (found := re.search(r"// @(\S+)", line))}

    def chain(self, record):
        return " ".join(f"{step.kind}:{self.label[step.line]}" for step in record.origin)


@pytest.fixture(scope="module", params=[13, 16, 19, 22])
def tblgen(request, tool):
    return tool("llvm-tblgen", request.param)


@pytest.fixture(scope="module")
def chains(tblgen, fixtures):
    return Fixture(tblgen, fixtures / "origins", "Chains.td")


@pytest.fixture(scope="module")
def fields(tblgen, fixtures):
    return Fixture(tblgen, fixtures / "origins", "Fields.td")


@pytest.fixture
def of_text(tool, tmp_path):
    def run(text, others=None, **options):
        for name, content in {"Root.td": text, **(others or {})}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content.encode())
        return evaluated(tool("llvm-tblgen"), tmp_path, "Root.td", **options)

    return run


def test_marks_change_nothing_and_leave_nothing(chains, fields):
    for fixture in (chains, fields):
        records = fixture.records
        assert (records.chains_complete, records.notices) == (True, [])
        assert contents(records) == contents(fixture.plain)
        held = {field for record in (*records, *records.classes.values()) for field in record.fields()}
        assert len(records.table) == len(held)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("A_even_r1", "defm:top defm:even def:leaf"),
        ("B_odd_r2", "defm:top defm:odd def:leaf"),
        ("Diamond_old", "defm:diamond multiclass:both multiclass:old def:gen"),
        ("Diamond_new", "defm:diamond multiclass:both multiclass:new def:gen"),
        ("Diamond_own", "defm:diamond def:own"),
        ("Pair_new", "defm:pair multiclass:new def:gen"),
        ("Mixed_m", "defm:mixed def:same-name"),
        ("anonymous_0_r1", "defm:nameless def:leaf"),
    ],
)
def test_chain(chains, name, expected):
    assert chains.chain(chains.records[name]) == expected


def test_a_step_spans_its_statement(chains):
    assert chains.label[chains.records["B_odd_r2"].origin[1].last_line] == "odd-end"
    assert chains.label[chains.records["Diamond_old"].origin[1].last_line] == "both-end"
    assert chains.chain(chains.records.classes["Later"]) == "def:later"


def test_only_a_value_is_inline(chains):
    assert [record.integer("N") for record in chains.records if record.is_inline] == [41]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("LOAD_real.mayLoad", "copy pseudo"),
        ("STORE_real.mayLoad", "copy outer"),
        ("ATOMIC_real.mayLoad", "copy outer-same"),
        ("ALIAS.mayLoad", "alias copy outer"),
        ("STORE_real.Loads", "renamed outer"),
        ("LOAD_real.Size", "copy-size profile"),
        ("LOAD_real.Flags", "copy-flags flag0"),
        ("FIXED.mayLoad", "fixed"),
        ("W_w_x.mayLoad", "around-defm outer"),
        ("W_d.mayLoad", "around-def outer"),
        ("LOAD_real.Predicates", "control"),
        ("CLASSY_x.Predicates", "control"),
        ("OUTSIDE_x.Size", "beats-body"),
        ("OUTSIDE_x.mayLoad", "unset"),
        ("INSIDE.Size", "beats-outer"),
        ("HEIR_x.Size", "plain"),
        ("REDECLARED.Size", "redeclared"),
        ("CALL.Size", "call"),
    ],
)
def test_field_origin(fields, name, expected):
    record, field_name = name.split(".")
    field = fields.records[record].field(field_name)
    assert " ".join(fields.label[place.line] for place in (*field.via, field.place)) == expected


@pytest.mark.parametrize(
    ("record", "field", "expected"),
    [
        ("ENCODED", "Inst", [(0, 0, "middle"), (2, 3, "high"), (4, 5, "middle"), (6, 7, "high")]),
        ("LOAD_real", "Flags", [(0, 0, "flag0"), (1, 3, "flags")]),
        ("CALL", "Flags", []),
    ],
)
def test_the_last_let_wins_each_bit(fields, record, field, expected):
    lets = fields.records[record].field(field).bit_lets
    assert [(low, high, fields.label[place.line]) for low, high, place in lets] == expected


def test_files_with_one_base_name_stay_apart(of_text):
    records = of_text(
        'include "a/Same.td"\ninclude /* too */ "b/Same.td"\ninclude "a/Same.td"\n'
        '#ifdef NO\ninclude "No.td"\n#endif\n',
        {"a/Same.td": "#ifndef A\n#define A\nclass C { int X = 1; }\n#endif\n", "b/Same.td": "def D : C;\n"},
    )
    assert records["D"].place == Place("b/Same.td", 1)
    assert records["D"].field("X").place == Place("a/Same.td", 3)


def test_a_file_included_twice_takes_each_outer_let(of_text):
    records = of_text(
        'class C { int X = 0; }\nlet X = 1 in {\ninclude "D.td"\n}\nlet X = 2 in {\ninclude "D.td"\n}\n',
        {"D.td": "def : C;\n"},
    )
    assert [(record.integer("X"), record.field("X").line) for record in records] == [(1, 2), (2, 5)]


def test_a_bom_and_crlf_make_no_difference(of_text, fixtures):
    text = (fixtures / "origins/Fields.td").read_text() + "def C { code Body = [{a\nb}]; }"
    clean, saved = of_text(text), of_text("\ufeff" + text.replace("\n", "\r\n"))
    assert saved.table == clean.table
    assert [record.origin for record in saved] == [record.origin for record in clean]


@pytest.mark.parametrize(
    "text",
    [
        'multiclass M<int n> { dump "n is " # n; def _a; } defm X : M<n = 1>;',
        "multiclass M { def _a { string S = !repr([1, 2]); } } defm X : M;",
        "class P { int V = 1; } multiclass M<P p> { def _a { int V = p.V; let V = 2; } } defm X : M<?>;",
    ],
)
def test_unusual_units_are_still_traced(of_text, text):
    records = of_text(text)
    assert (records.chains_complete, records.notices) == (True, [])
    assert [step.kind for step in records["X_a"].origin] == ["defm", "def"]


@pytest.mark.parametrize(
    ("text", "is_complete", "notice"),
    [
        ("def A; def B { int Length = !size(!repr(A)); }", False, "Chains may be incomplete"),
        ("// a comment that a lone CR ends\rdef A;", False, "Chains may be incomplete"),
        (
            "class P<int n> { int V = n; } class R<P p> { int V = p.V; }"
            "class D<int n> : R<P<n>> { let V = 0; } def A : D<1>; def : P<2>;",
            True,
            "not followed",
        ),
        (
            "class P { int V = 1; } class R<P p> { int V = p.V; }"
            'class D<string s> : R<!cast<P>(s)> { let V = 0; } def A : D<"Missing">;',
            True,
            "not followed",
        ),
    ],
)
def test_values_come_before_origins(of_text, tool, tmp_path, text, is_complete, notice):
    records = of_text(text)
    assert contents(records) == contents(plain_run(tool("llvm-tblgen"), tmp_path, "Root.td"))
    assert records.chains_complete == is_complete
    assert notice in records.notices[0]


def test_an_unmarked_run_keeps_what_tblgen_says(of_text):
    text = "class C<int n>;\nmulticlass M { def _a { C Held = C<1>; } }\ndefm X\n  : M;\ndef : C<2>;"
    records = of_text(text, marked=False)
    assert not records.chains_complete
    assert [(step.kind, step.line) for step in records["X_a"].origin] == [("defm", 3), ("def", 2)]
    assert [record.name for record in records if record.is_inline] == [records["X_a"].ref("Held")]


def test_a_long_run_of_copies_is_cut(of_text):
    text = "class P { int V = 1; }\nclass R<P p> : P { let V = p.V; }\ndef D0 : P;\n"
    records = of_text(text + 'foreach i = 1-2000 in def D#i : R<!cast<P>("D" # !sub(i, 1))>;')
    assert (records["D32"].field("V").line, len(records["D32"].field("V").via)) == (1, 32)
    assert records["D33"].field("V").line == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\ndef X : Missing;", r"^sub/Bad\.td:3: .*Couldn't find class 'Missing'"),
        (
            "multiclass M<int n> { def _a; }\ndefm X : M<1, 2>;",
            r"^sub/Bad\.td:2: .*Too many template arguments: 2",
        ),
        ('\ninclude "Gone.td"', r'^sub/Bad\.td:2: could not find include file "Gone\.td"'),
        ("def X { int }", r"^sub/Bad\.td:1: TableGen error"),
    ],
)
def test_an_error_names_the_real_file_and_line(of_text, text, message):
    with pytest.raises(WebrefError, match=message) as caught:
        of_text('include "sub/Bad.td"', {"sub/Bad.td": text})
    assert "\n" not in str(caught.value)


@pytest.mark.llvm
def test_amdgpu(llvm):
    folder = "llvm/lib/Target/AMDGPU"
    sample = llvm.records.get("AMDGPU", "IMAGE_SAMPLE_D_CL_O_V1_V3_gfx10")
    assert {step.path for step in sample.origin} == {f"{folder}/MIMGInstructions.td"}
    assert [(step.kind, step.line) for step in sample.origin] == [
        ("defm", 1725),
        ("defm", 1488),
        ("def", 1373),
    ]
    read = llvm.records.get("AMDGPU", "DS_READ_B32_vi")
    assert read.field("mayLoad").via == (Place(f"{folder}/DSInstructions.td", 71),)
    assert read.field("mayLoad").place == Place(f"{folder}/DSInstructions.td", 20)
    assert read.field("Predicates").path == f"{folder}/AMDGPUPredicateControl.td"
    assert llvm.manifest.incomplete_chains == ()


INLINE_USES = """class Box<int n> { int N = n; }
class Holder<Box b> { Box Held = b; }
def Two : Holder<Box<2>>;
def Three : Holder<
  Box<3>>;
class Doubled<int n> : Holder<Box<!mul(n, 2)>>;
class Tripled<int n> : Holder<Box<!mul(n, 3)>>;
def Ten : Doubled<5>;
def Fifteen : Tripled<5>;
def TwoAgain : Holder<Box<2>>;
"""


def test_an_inline_record_is_made_at_the_line_that_uses_its_class(tblgen, tmp_path):
    """tblgen 22 says so itself, and the older ones name the class's line."""
    (tmp_path / "Boxes.td").write_text(INLINE_USES)
    records = evaluated(tblgen, tmp_path, "Boxes.td")
    lines = {record.integer("N"): record.place.line for record in records if record.is_inline}
    assert lines == {2: 3, 3: 5, 10: 6, 15: 7}


def test_an_inline_record_whose_use_cannot_be_told_says_so(tool, tmp_path):
    uses = "def A { int V = Box<!add(1, 1)>.N; }\ndef B { int V = Box<!add(1, 2)>.N; }\n"
    (tmp_path / "Boxes.td").write_text("class Box<int n> { int N = n; }\n" + uses)
    records = evaluated(tool("llvm-tblgen", 19), tmp_path, "Boxes.td")
    assert [step.kind for record in records if record.is_inline for step in record.origin] == ["class"] * 2
