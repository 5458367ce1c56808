"""The scope resolver.

In a fixture, `x@1` labels a name. Names with one label must be one thing, and names with different labels
different things. `x@12` is a reference to both, and `x@-` is no reference at all. llvm-tblgen evaluates each
fixture, so all are valid TableGen.
"""

import re
from functools import partial

import pytest

from webref.model.source.corpus import Unit
from webref.parsing.unit_syntax import parse_unit
from webref.sources.tblgen import dump_records
from webref.sources.tools import Tblgen
from webref.sources.tree import FolderTree
from webref.tablegen.evaluate import evaluate
from webref.tablegen.resolver import resolve

LABELLED = re.compile(r"(\w+)@([\d-]+)")


@pytest.fixture
def resolved(tmp_path, tool):
    def run(text, **others):
        files = {"Root.td": text} | {f"{name}.td": other for name, other in others.items()}
        for name, content in files.items():
            (tmp_path / name).write_text(LABELLED.sub(r"\1", content))
        unit = Unit(name="Root", root="Root.td", include_folders=("",), files=tuple(files))
        tree = FolderTree(tmp_path.resolve())
        records = evaluate(unit, tree, partial(dump_records, Tblgen(tool("llvm-tblgen", 19), "19.1.7")))
        return files, resolve(parse_unit(unit.root, unit.include_folders, tree), records)

    return run


@pytest.fixture
def check(resolved):
    def run(text, **others):
        files, mentions = resolved(text, **others)
        meanings = {}
        for path, content in files.items():
            assert [mention.name.text for mention in mentions[path] if not mention.bindings] == []
            found = {mention.name.start: mention.bindings for mention in mentions[path]}
            for match in LABELLED.finditer(content):
                bindings = found.get(len(LABELLED.sub(r"\1", content[: match.start()])), ())
                labels = match[2].strip("-")
                assert len(bindings) == len(labels), match[0]
                for label, binding in zip(labels, bindings, strict=True):
                    assert meanings.setdefault(label, binding) is binding, match[0]
        assert len(set(meanings.values())) == len(meanings)
        return meanings

    return run


SCOPES = {
    "things that share a name": """
        def dim@1;
        class A<int dim@2> { int x = dim@2; }
        class B { int dim@3 = 1; int y = dim@3; dag d = (dim@3); }
        multiclass M<int dim@4> { def a : A<dim@4>; def b : B { let y = dim@3; } }
        foreach dim@5 = [1] in def c#dim@5 : A<dim@5>;
        def e { dag d = (dim@1); }
    """,
    "a class, a multiclass and a record": """
        class X@1; class Y@4; multiclass X@2 { def a : X@1; } multiclass Y@5 { def b; }
        def X@3; defm m : X@2, Y@4; defm n : Y@5; def r { dag d = (X@3); X@1 x = X@1<>; }
    """,
    "an inherited field hides a template argument": """
        class A { int n@1 = 1; } class B<int v>;
        class C<int n@2> : B<n@2>, A { int m = n@1; }
    """,
    "the nearest declaration of a field": """
        class A { int f@1 = 0; } class B { int f@2 = 0; } class C : A { int f@3 = 1; }
        def a : A { let f@1 = 2; } def ab : A, B { let f@2 = 2; } def c : C { let f@3 = 2; }
    """,
    "an outer let": """
        class A { int f@1 = 0; } class B { int f@2 = 0; } class T { int t@3 = 0; }
        multiclass M { def a : A; } multiclass N : M;
        let f@12 = 1 in { def x : A; def y : B; def z : A; }
        let f@1 = 1, t@3 = 1 in defm m : N, T;
        let f@2 = 1 in class C : B;
        let f@2 = 1 in multiclass P { def b : B; }
    """,
    "variables": """
        defvar v@1 = 1;
        if v@1 then { defvar v@2 = !add(v@1, 1); def a { int x = v@2; } } else def b { int x = v@1; }
        def c { int x = v@1; defvar v@3 = 3; int y = v@3; }
    """,
    "variables of operators": """
        class A { int f@9 = 1; } def a : A; defvar x@1 = [a];
        defvar p = !foreach(x@2, x@1, x@2.f@9);
        defvar q = !head(!filter(x@3, x@1, x@3.f@9)).f@9;
        defvar r = !foldl(a, x@1, sum@4, x@5, !if(x@5.f@9, sum@4, x@5)).f@9;
    """,
    "fields by type": """
        class A { int f@1 = 0; } class B { int f@2 = 0; A a; list<A> all; } class C : A { int f@3 = 1; }
        def a : A; def c : C; def b : B { let a = c; let all = [c]; int own@4 = 0; }
        defvar v = [b.f@2, b.a.f@1, b.all[0].f@1, b.all[0,][0].f@1, C<>.f@3, !cast<A>("c").f@1, b.own@4];
        foreach item = [c, a] in defvar w = item.f@1;
        defvar u = [!cond(true: c, false: a).f@1, !listconcat([a], [a])[0].f@1, !listsplat(b, 1)[0].f@2];
    """,
    "pasting": """
        def word@1; defvar more@2 = [1]; defvar text = "t";
        foreach i@3 = [1] in def r#i@3#word@- { string s = "a" # word@- # text@- # i@3; }
        defvar numbers = [0] # more@2;
        multiclass M<string s@4> { def NAME@-#s@4; }
    """,
    "defset, deftype and named arguments": """
        class A<int a@1 = 0, int b@2 = a@1> { int f@5 = 0; }
        deftype T@3 = list<A>; defset T@3 all@4 = { def x : A<b@2 = 1>; }
        defvar v = all@4[0].f@5;
    """,
    "a forward declaration": """
        class A@1; class B { A@1 a; } class A@1 { int f@2; } class C<B b> { int g = b.a.f@2; }
    """,
    "names that start with a digit, and nested comments": """
        def 2d@1; /* def 3d; /* nested */ def 2d@-; */ def r { dag d = (2d@1); }
    """,
    "a cast to a record that comes later": """
        class A; class U { A a = !cast<A>("later@1"); string s = !cast<string>("later@-"); } def later@1 : A;
    """,
}


@pytest.mark.parametrize("text", SCOPES.values(), ids=SCOPES)
def test_scopes(check, text):
    check(text)


def test_a_name_that_only_expansion_spells_leads_to_its_def(check):
    meanings = check(
        """class A { int f@2 = 0; }
        multiclass M {
          def _e32 : A { int own@3 = 1; }
        }
        defm MOV : M; defm ADD : M;
        defvar v = [MOV_e32@1.f@2, MOV_e32@1.own@3, !cast<A>("MOV_e32@1").f@2, ADD_e32@4.f@2];"""
    )
    assert (meanings["1"].kind, meanings["1"].name, meanings["1"].line) == ("record", "MOV_e32", 3)


def test_includes_are_read_once_under_their_guards_and_inside_lets(check):
    guarded = "#ifndef BASE\n#define BASE\nclass A@1 { int f@2 = 0; }\n#endif\n"
    check(
        'include "Base.td"\nlet f@2 = 1 in { include "Defs.td" }\n#ifdef BASE\ndef c : A@1;\n#endif\n',
        Base=guarded,
        Defs='include "Base.td"\ndef a : A@1;\n#ifndef BASE\ndef b : A@-;\n#endif\n',
    )
