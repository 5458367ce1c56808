"""The diff follows the operators and the syntax of recent TableGen."""

import re

import pytest

from webref.tracing.tracer import Tracer

PRELUDE = "class K<int n> { int N = n; } def op; def K2 : K<2>; def K10 : K<10>;\n"


def with_edit(text):
    """Both versions of a text that holds one «old|new», and the line of that."""
    text = PRELUDE + text
    versions = [re.sub(r"«(.*?)\|(.*?)»", rf"\{side}", text) for side in (1, 2)]
    return versions, text.count("\n", 0, text.index("«")) + 1


def blamed_lines(old, new):
    blamed = Tracer(old[0], new[0]).changed(old[1]["A"], new[1]["A"], "V")
    return [place.line for place in blamed.edited]


def padded(text, at):
    """With a second edit, so that the first is not the cause merely by being the only one."""
    return f"{text}\n\ndef Other{at};\n"


@pytest.mark.parametrize(
    "text",
    [
        'def A { list<K> V =\n!instances<K>(\n"K«1|[[:digit:]]»"); }',
        'def A { string V = !getdagopname(\n!setdagopname((op 1),\n"«a|b»")); }',
        "def A { string V = !getdagopname((op\n:$«a|b» 1)); }",
        'def A { string V = !repr((op "s", [1, 2],\n«3|4»:$n)); }',
        "def A { list<int> L = [5, 6, 7]; list<int> V = L[\n!foreach(i, [«0|1»], i)]; }",
        'defvar x = "«a|b»";\nmulticlass M { def "" { string V = x; }\ndefvar x = "c"; }\ndefm A : M;',
        "class C<int c> { defvar c = !add(c,\n«1|2»); int V = c; }\ndef A : C<1>;",
        "multiclass M<int n> { def _a : K<n>; }\ndefset list<K> S = {\ndefm X : M<«1|2»>; }\n"
        "def A { int V = !head(S).N; }",
    ],
)
def test_what_llvm_22_evaluates(side, text):
    versions, line = with_edit(text)
    assert blamed_lines(*(side(padded(each, at), 22) for at, each in enumerate(versions))) == [line]


@pytest.mark.parametrize(
    ("text", "same_in_22"),
    [
        ("!switch(K2, K10: 1,\nK2: «2|3»,\n4)", "!cond(!eq(K2, K10): 1,\n!eq(K2, K2): «2|3»,\ntrue: 4)"),
        ('!switch("b", "a": 1,\n"«b|c»": 2,\n4)', '!cond(!eq("b", "a"): 1,\n!eq("b", "«b|c»"): 2,\ntrue: 4)'),
        ("!switch(7, 1: 1,\n«4|5»)", "!cond(!eq(7, 1): 1,\ntrue: «4|5»)"),
        ("!head(!sort(k, [K10, K2],\n!mul(k.N, «1|-1»))).N", "!head(\n[«2|10»])"),
    ],
)
def test_what_came_with_llvm_23(side, text, same_in_22):
    """The records come from text that means the same to an older llvm-tblgen."""
    (read, line), (evaluated, _) = (with_edit(f"def A {{ int V = {each}; }}") for each in (text, same_in_22))
    sides = []
    for at in (0, 1):
        tracing, records = side(evaluated[at], 22)
        (tracing.tree.root / "T.td").write_text(padded(read[at], at))
        sides.append((tracing, records))
    assert blamed_lines(*sides) == [line]


def test_appending_to_an_unset_field_sets_it(side):
    sides = []
    for at in (0, 1):
        tracing, records = side(f"class C {{ list<int> V; }}\ndef A : C {{\nlet V = [{at}]; }}\n")
        file = tracing.tree.root / "T.td"
        file.write_text(padded(file.read_text().replace("let V", "let append V"), at))
        sides.append((tracing, records))
    assert blamed_lines(*sides) == [3]
