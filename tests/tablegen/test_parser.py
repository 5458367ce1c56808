"""The lexer, the preprocessor and the parser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.parsing import syntax
from webref.parsing.lexer import KEYWORDS, PUNCTUATION, tokenize
from webref.parsing.parser import MAX_PROBLEMS, parse
from webref.parsing.value_parser import MAX_NESTING
from webref.text.lines import decode_text

PIECES = [
    *sorted(KEYWORDS | PUNCTUATION),
    *(
        "A",
        "x",
        "2d",
        "7",
        "-1",
        "0x",
        '"',
        '"s"',
        "[{",
        "}]",
        "/*",
        "*/",
        "//",
        "$a",
        "!if",
        "\\",
        "é",
        "\n",
    ),
    *("\n#ifdef A\n", "\n#else\n", "\n#endif\n", "\n#define A\n", "class A", "def x : A", "let x = 1"),
]
sources = st.text() | st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES)))


@given(sources)
def test_tokens_join_back_into_the_input(text):
    tokens = tokenize(text)
    assert "".join(token.space + token.text for token in tokens) == text
    assert all(text[token.start : token.end] == token.text for token in tokens)


@given(sources)
def test_the_parser_never_raises_and_stays_inside_the_text(text):
    file = parse(text)
    assert all(1 <= problem.line <= text.count("\n") + 1 for problem in file.problems)
    assert all(0 <= node.start < node.end <= len(text) for node, _ in syntax.walk(file.statements))


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("2d 0x1F 0b10 0b2 16bit 7-0", "NAME INTEGER INTEGER NAME NAME INTEGER INTEGER"),
        ("a /* /* b */ c */ d", "NAME COMMENT NAME"),
        (r'"a\"b" [{ "]} }] $x !new', "STRING CODE DAG_NAME OPERATOR"),
        ("0...3 a.b", "INTEGER ... INTEGER NAME . NAME"),
        ("/* c */ #ifdef A // d", "COMMENT DIRECTIVE COMMENT"),
        ("x #define y\n#elsewhere", "NAME # NAME NAME # NAME"),
    ],
)
def test_kinds_of_token(text, kinds):
    assert [token.kind for token in tokenize(text)[:-1]] == kinds.split()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "class A<int a = 1, list<list<B>> b = [], code c = [{ x }]> : B<a, b = 2>, C<> { field bits<4> f; }",
        'def "a" "b" # c# : A { let f{3-2, 1...0} = { 1, x{0}, ?, true }; let append g = [1,]; }',
        'def { dag d = (op:$o $a, B<1>:$b, (c)); defvar v = l[0, 1...2,]; assert v, "m"; dump v; };',
        'let a<1-0> = 1, b = []<int> in if !cond(x: 1, true: 0) then def a; else { include "f.td" }',
        "foreach i = 0-3 in foreach j = {0, 2...5} in foreach k = l[1].m in defm x#i : M<i>, C;",
        "multiclass M<int i> : N<i>; multiclass P { defm : M<1>; } defset list<A> s = { def b; }",
        "deftype T = list<int>; defvar v = !unknown<T>(1); def dump : A { int deftype = dump; }",
    ],
)
def test_valid_text_has_no_diagnostic(text):
    assert parse(text).problems == ()


def test_statements_know_their_place():
    text = "\n  defm A\n    : M<1> ;\nlet x = 1 in\n  def b { let Inst{7-0} = y.z; }"
    defm, let = parse(text).statements
    assert (defm.line, defm.last_line, defm.name.column, defm.semicolon) == (2, 3, 8, text.index(";"))
    assert (let.line, let.last_line) == (4, 5)
    (bits,) = let.body[0].body[0].bits
    assert (bits.first.value, bits.last.value) == (7, 0)


def defined(text):
    statements = (node for node, _ in syntax.walk(parse(text).statements))
    return [node.name.text for node in statements if isinstance(node, syntax.Def | syntax.Class)]


@pytest.mark.parametrize(
    ("text", "kept", "problem"),
    [
        ("def a : A\ndef b;", "a b", (2, 1, "expected ';', found 'def'")),
        ("def a { int x = ; int y; }\ndef b;", "a b", (1, 17, "expected a value, found ';'")),
        ("def a { let x = {1, ]}; }\ndef b;", "a b", (1, 21, "expected a value, found ']'")),
        ("class A { int x;\ndef b;", "A b", (2, 1, "expected '}', found 'def'")),
        ("class A<int> { int x; }\ndef b;", "A b", (1, 12, "expected a name, found '>'")),
        ("let x = in { def a; }\ndef b;", "b", (1, 9, "expected a value, found 'in'")),
        ("def a; } def b;", "a b", (1, 8, "expected a statement such as 'def' or 'class', found '}'")),
        ('def a : A<"x>;\ndef b;', "a b", (1, 11, "this string is never closed")),
        ("def a; /* /* */ def b;", "a", (1, 8, "this comment is never closed")),
        ("defvar v = " + "9" * 5000 + "; def b;", "b", (1, 12, "this number is too large")),
        ("def a;\n#endif\ndef b;", "a b", (2, 1, "#endif has no #ifdef or #ifndef before it")),
        ("def a;\n#ifdef X\ndef b;", "a", (2, 1, "#ifdef X has no #endif")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_costs_little(text, kept, problem):
    assert defined(text) == kept.split()
    assert parse(text).problems[0] == syntax.Problem(*problem)


@pytest.mark.parametrize(
    ("start", "step"),
    [
        *(("defvar v = ", step) for step in ("(", "[", "{", "A<", "!if(", "(a [b{")),
        ("defvar v = a", ".b"),
        ("deftype T = ", "list<"),
        ("", "if 1 then "),
        ("", "let a = 1 in {"),
    ],
)
def test_deep_nesting_is_a_diagnostic(start, step):
    problems = parse(start + step * 3000).problems
    assert problems[0].message == f"nested more than {MAX_NESTING} levels deep"
    assert len(problems) <= MAX_PROBLEMS


def test_the_preprocessor_picks_branches_even_inside_a_statement():
    lines = ["#define A", "#ifdef A", "def a", "#ifdef B", "not ( TableGen", "#define C", "#else", ": X"]
    lines += [
        "#endif",
        ";",
        "#else",
        "#ifndef B",
        "def b;",
        "#endif",
        "#endif",
        "#ifndef C",
        "def c;",
        "#endif",
    ]
    text = "\n".join(lines)
    assert (defined(text), parse(text).problems) == (["a", "c"], ())
    assert parse(text).statements[0].parents[0].name.text == "X"


def test_crlf_a_bom_and_stray_bytes_change_nothing():
    clean = b"#ifndef A\n// caf\n\ndef a;\n#endif\n"
    saved = b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n").replace(b"caf", b"c\xe9\x0c")
    assert parse(decode_text(saved)).statements == parse(decode_text(clean)).statements
    assert parse(decode_text(saved)).statements[0].line == 4


@pytest.mark.llvm
def test_llvm_parses_with_no_diagnostic(llvm):
    paths = [path for path in llvm.files.walk("") if path.endswith(".td")]
    assert len(paths) > 60
    assert [path for path in paths if parse(decode_text(llvm.files.read(path))).problems] == []
