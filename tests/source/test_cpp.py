"""In these sources, `@n` marks the name after it; every name so marked must mean the one after `$n`."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.cpp.analysis import analyse_program


def analyse(files):
    return {a.path: a for a in analyse_program(files, ["A", "B"], files)}


def marked(files):
    """The analyses, and the occurrence at each mark."""
    plain = {path: re.sub(r"[@$]\d", "", text) for path, text in files.items()}
    analyses, marks = analyse(plain), []
    for path, text in files.items():
        found = {(at.line, at.column): at for at in analyses[path].occurrences}
        for number, line in enumerate(text.split("\n"), 1):
            for count, mark in enumerate(re.finditer(r"[@$]\d", line)):
                marks.append((mark[0], found[number, mark.start() - 2 * count + 1]))
    return analyses, marks


def check(files):
    _, marks = marked(files)
    keys = {mark[1]: at.keys for mark, at in marks if mark[0] == "$"}
    assert len(set(keys.values())) == len(keys)
    assert [(m, at.keys, at.by_name) for m, at in marks] == [(m, keys[m[1]], False) for m, _ in marks]


@pytest.mark.parametrize(
    "text",
    [
        "int $1x; void f(int $2x) { @2x; { int $3x = 1; @3x; } @2x; ::@1x; } int y = @1x;",
        "void f() { for (int $1i = 0; @1i; ) { @1i; } for (auto &[$2i, $3j] : m) @2i + @3j; }",
        "void f(int $1a) { g([$2b = 1](int $3a) { return @3a + @2b; }, @1a); }",
        "struct S { int $1x; S(int $2x) : @1x(@2x) { this->@1x = @2x; } };",
        "struct A { int $1n; }; struct B { int $2n; A $3a(); };"
        "int f(A a, B *b) { a.@1n + b->@2n + b->@3a().@1n; }",
        "struct A { int $1n; }; struct B { int $2n; }; void f() { auto *p = cast<B>(q); p->@2n; }",
        "struct A { int $1n; }; struct B { int n; }; std::unique_ptr<A> p; int i = p->@1n;",
        "struct A { void $1m(); }; struct B : A {}; struct C : B { void f(); }; void C::f() { @1m(); }",
        "namespace n { struct $1S { int $2f(n::T); }; } using namespace n; int @1S::@2f(T t) { return 0; }",
        "int $1f(int); int $2f(int, int); int @2f(int a, int b) { return @1f(g(a, b)) + @2f(1, {2, 3}); }",
        "struct A { int $1f(B, int * /*n*/ = 0); int f(C, int * = 0); }; int A::@1f(B b, int *n) {}",
        "int f(K $1k) { switch (unsigned(@1k)) { default: g(); case A::B: return 1; } } int $2h() { @2h(); }",
        "void f() {\n  for (const R *$1r = g(); Reg $2x = *@1r;\n    ++@1r) {\n    if (h(@2x)) k();\n  }\n}\n"
        "int $3g() {\n  return @3g();\n}\n",
        "int f(int $1c) {\n  switch (@1c) {\n  default: A(1) B(2)\n  case X::E:\n    return X::N;\n  }\n}\n"
        "int $2g(int $3c) {\n  int $4d = @3c;\n  switch (@4d) {\n  case X::E:\n    return @2g(1);\n  }\n}\n",
        "enum E { $1A }; enum class F { $2A }; int i = @1A + E::@1A + F::@2A;",
        "struct A { enum { $1K }; }; using $2B = A; int i = @2B::@1K;",
        "template <class $1T> struct V { @1T t; static int $2n; };int i = V<int>::@2n; struct $3T {}; @3T u;",
        "int $3a;\n#define $1M($2a) \\\n  @2a\nint i = @1M(@3a);",
        "struct S { LLVM_READONLY\n int $1f() const; };\nSETUP_PASS(S, 1)\nint S::@1f() const { return 1; }",
        "enum E {\n#ifdef X\n $1A,\n#endif\n $2B };\nint i = @1A + @2B;",
        'int $1x; auto s = R"a(")" x)a"; char c = \'"\'; int n = 1\'000 + @1x; // x',
        "void f() { LLVM_DEBUG(for (int $1i : v) { g(@1i); }); LLVM_DEBUG({ int $2j; @2j; }); }"
        "int $3h(); int k = @3h();",
        "#define CASES case 1:\nint f(int i) { switch (i) {\n  CASES\n  MORE(2)\n} }\n"
        "int $1g() { return @1g(); }",
        "void f() { EACH(for (;;) { if (a) b; ) } } int $1g() { return 1; } int i = @1g();",
        "struct A { int $1n; }; void f(int $2p, int $3q) { A a(@2p, @3q); a.@1n; }",
    ],
)
def test_a_name_means_what_a_compiler_takes_it_for(text):
    check({"A/a.cpp": text})


def test_targets_share_the_common_files_and_nothing_else():
    check(
        {
            "base.h": "struct $1Base {};",
            "A/a.h": "struct $2Info : @1Base { int $4f(); };",
            "A/a.cpp": "int @2Info::@4f() { return 1; }",
            "B/b.h": "struct $3Info : @1Base { int $5f(); };",
            "B/b.cpp": "int @3Info::@5f() { return 1; }",
        }
    )


def test_what_is_internal_to_a_file_stays_there():
    text = "static int $1f(); namespace { struct $2S {}; }\n#define $3M 1\n@2S s = @1f() + @3M;"
    check({"A/a.cpp": text, "A/b.cpp": re.sub(r"(?<=[@$])\d", lambda n: str(int(n[0]) + 3), text)})


def test_a_member_of_an_unknown_type_offers_every_namesake_as_a_guess():
    text = "struct A { int $1n; }; struct B { int $2n; };"
    text += "template <class T> int f(T t, Other o) { t.@1n + o.@3n; }"
    _, (first, second, guessed, outside) = marked({"A/a.cpp": text})
    assert (guessed[1].keys, guessed[1].by_name) == (first[1].keys + second[1].keys, True)
    assert outside[1].keys == ("unknown:Other::n",)


def test_overrides_go_by_signature_and_through_indirect_and_generated_bases():
    analyses = analyse(
        {
            "base.h": "namespace llvm { struct TargetInstrInfo {\nvirtual void f(int);\n"
            "virtual void f(char);\nvoid g(); }; }",
            "A/a.h": "namespace llvm { struct Mid : AGenInstrInfo {};\n"
            "struct Leaf : Mid { void f(char); void g(); }; }",
        }
    )
    lines = {symbol.key: symbol.line for symbol in analyses["base.h"].symbols}
    methods = [symbol for symbol in analyses["A/a.h"].symbols if symbol.kind == "method"]
    assert [(method.name, [lines[key] for key in method.bases]) for method in methods] == [
        ("f", [3]),
        ("g", []),
    ]


WORDS = "struct A B x auto using namespace enum template operator typedef friend for 1 é #define #include"
PIECES = [*WORDS.split(), *":;{}()<>,.=~*&[]'\"\\\n\0", "::", "->", "/*", "*/", "//", 'R"(']


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([" ", ""]))
def test_any_text_is_analysed_and_each_occurrence_lies_in_its_line(pieces, gap):
    text = gap.join(pieces)
    lines = text.split("\n")
    for at in analyse({"A/a.cpp": text})["A/a.cpp"].occurrences:
        assert 0 < at.length <= len(lines[at.line - 1]) - at.column + 1


@pytest.mark.parametrize(
    "text",
    [
        "struct A : B {}; struct B : A {}; using C = D; using D = C; int f(A a, C c) { a.x + c.y + C::z; }",
        "void f() { auto a = a.b; a.c; " + "{" * 3000 + "a.d;" + "}" * 3000 + "}",
        "namespace n {" * 3000 + "}" * 3000,
    ],
    ids=["cycles", "blocks", "namespaces"],
)
def test_circular_and_deep_code_ends(text):
    assert analyse({"A/a.cpp": text})["A/a.cpp"].symbols
