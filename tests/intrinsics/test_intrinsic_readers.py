"""The small readers behind intrinsics and builtins: type codes, macros, C++ cases and reStructuredText."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.catalog import rst
from webref.catalog.builtins.macros import read_rows
from webref.catalog.builtins.signatures import decode_type, split_prototype
from webref.catalog.intrinsics import ir_types
from webref.cpp.control_flow import read_functions
from webref.cpp.dispatch import Dispatch
from webref.model.intrinsics.intrinsic import without_suffix


@pytest.mark.parametrize(
    ("code", "signature"),
    [
        ("v", "void f(void)"),
        ("WUiLLiSc", "uint64_t f(long long, signed char)"),
        ("v*4cC*.", "void address_space<4> *f(char const *, ...)"),
        ("V4fE2xV1ULLLi", "_Vector<4, float> f(_ExtVector<2, _Float16>, _Vector<1, unsigned __int128>)"),
        ("QbXdLd", "__amdgpu_buffer_rsrc_t f(_Complex double, long double)"),
    ],
)
def test_type_codes(code, signature):
    assert decode_type(code).text("f") == signature


@pytest.mark.parametrize("code", ["", "i!", "*", "Lf", "i.i"])
def test_an_unknown_code_gives_no_signature(code):
    assert decode_type(code) is None


def test_a_prototype_splits_outside_its_angle_brackets():
    signature = split_prototype("_Vector<2, int>(_Vector<2, int>, _Constant int)")
    assert (signature.parameters, signature.constants()) == (["_Vector<2, int>", "_Constant int"], (1,))


@given(st.lists(st.sampled_from(["i", "IUi", "V4f", "v*", "LLiD*3", "Qb", "E2x", "bC&"]), min_size=1))
def test_each_code_is_one_type(codes):
    signature = decode_type("".join(codes))
    assert len(signature.parameters) == len(codes) - 1
    assert signature.constants() == tuple(at for at, code in enumerate(codes[1:]) if code == "IUi")


def test_a_row_can_come_through_macros():
    text = '#define MINE(ID, NEEDS) \\\n  TARGET_BUILTIN(__my_##ID, "i.", "t", NEEDS)\n'
    text += '/* a\nb */ MINE(x, "a" ",b")'
    assert [(row.name, row.features, row.line) for row in read_rows(text)] == [("__my_x", "a,b", 4)]


@given(st.lists(st.sampled_from(["BUILTIN", "A", "(", ")", ",", '"i"', "\n", "#define A ", "//", "##", " "])))
def test_any_list_can_be_read(pieces):
    text = "".join(pieces)
    assert all(1 <= row.line <= text.count("\n") + 1 for row in read_rows(text))


def test_a_macro_does_not_expand_inside_itself():
    assert [row.features for row in read_rows('#define A A A\nTARGET_BUILTIN(f, "i", "", A)')] == ["AA"]


@given(st.sampled_from(["", "v2", "nxv16"]), st.sampled_from(["i1", "i128", "bf16", "f64", "p3"]))
def test_a_type_mangles_to_its_name(shape, scalar):
    assert ir_types.named(shape + scalar).suffix == shape + scalar
    assert without_suffix(f"llvm.x.{shape}{scalar}.i32", {"llvm.x"}) == "llvm.x"


def test_typed_pointers_and_names_that_are_no_types():
    assert ir_types.named("v2p1f32", True).text == "<2 x float addrspace(1)*>"
    assert without_suffix("llvm.x.typo", {"llvm.x"}) is None
    assert without_suffix("llvm.x.f32.v4f32", {"llvm.x", "llvm.x.f32"}) == "llvm.x.f32"


@pytest.mark.parametrize(
    ("body", "used"),
    [
        ("switch (k) { case K::a: case K::b: return N::x; case K::c: return N::y; }", "x"),
        (
            "switch (k) { case K::a: f(N::x); [[fallthrough]]; case K::b: f(N::y); break; default: N::z; }",
            "xy",
        ),
        ("switch (k) { case K::a: switch (k) { case K::b: return N::x; default: return N::y; } }", "y"),
        ("switch (k) { case K::a: switch (n) { case 1: return N::x; case 2: return N::y; } }", "xy"),
        ("switch (k) { case K::a: { bool b = k != K::a; return !b && c ? N::x : b ? N::y : N::z; } }", "xz"),
        ("switch (k) { case K::a: { bool b = false; read(b); if (b) return N::x; return N::y; } }", "xy"),
        ("switch (k) { case K::a: assert(N::x); if (n == N::y) for (;;) break; return N::z; }", "z"),
        ("switch (k) { case K::a: return pick(M::two); }", "y"),
        ("if (k == K::a && n) { f(N::x);\n} else if (k == K::a) { f(N::y); }\nelse f(N::z);", "xy"),
    ],
)
def test_what_one_enumerator_reaches(body, used):
    text = "int pick(M m) { switch (m) { case M::one: return N::x; case M::two: return N::y; } }\n"
    functions, dispatch = (
        read_functions("f.cpp", f"{text}namespace n {{ int *f() {{ {body} }} }}"),
        Dispatch(),
    )
    dispatch.add(functions)
    dispatch.add_handlers(functions[1])
    assert "".join(use.name[3:] for _, use in dispatch.uses("K::a", 1) if use.name.startswith("N::")) == used


@pytest.mark.parametrize(
    ("text", "html"),
    [
        (":ref:`the\nguide <g>`, :doc:`Other`", "<p>the\nguide, Other</p>"),
        ("`a <javascript:alert(1)>`_ <b>", "<p>a &lt;b&gt;</p>"),
        (
            "`a <https://example.org/?x&y>`_",
            '<p><a href="https://example.org/?x&amp;y" rel="external">a</a></p>',
        ),
        (".. raw:: html\n\n  <script>", ""),
        (f".. include:: {__file__}", ""),
        (f".. csv-table::\n  :file: {__file__}", ""),
        (".. image:: https://example.org/a.png\n  :width: 3", ""),
        (".. code-block:: llvm\n\n  <2 x i1>", "<pre>&lt;2 x i1&gt;</pre>"),
    ],
)
def test_restructured_text_stays_inert(text, html):
    assert rst.to_html(rst.parse(text)) == html


@given(
    st.lists(
        st.sampled_from(
            ["<i>", "`", "``", "*", "\n", "\n\n", "  ", ":ref:", "_", "a", "- ", "===", "::", '"']
        )
    )
)
def test_any_text_gives_only_bare_tags(pieces):
    html = rst.to_html(rst.parse("".join(pieces)))
    assert "<i>" not in html
    assert not re.search("[<>]", re.sub(r"</?[a-z0-9]+>", "", html))
