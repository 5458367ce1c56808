"""The readers of Clang's requirements, of macros' expansions and of headers' comments."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.compiler.clang.headers.comments import documentation
from webref.compiler.clang.headers.functions import split_function_type
from webref.compiler.clang.headers.macros import parameter_type
from webref.model.intrinsics.requirements import parse_requirement, to_add, together

FEATURES = st.sampled_from("abcd")
REQUIREMENTS = st.recursive(
    FEATURES,
    lambda inner: st.tuples(inner, st.sampled_from(",|"), inner, st.sampled_from(["{}", "({})"])).map(
        lambda parts: parts[3].format("".join(parts[:3]))
    ),
    max_leaves=6,
)


def by_python(requirement, held):
    """Python's `and` and `or` bind as Clang's comma and bar do."""
    return eval(
        requirement.replace(",", " and ").replace("|", " or "), {name: name in held for name in "abcd"}
    )


@given(REQUIREMENTS, REQUIREMENTS, st.sets(FEATURES))
def test_requirements_mean_what_python_makes_of_them(first, second, held):
    assert parse_requirement(first).holds(held) == by_python(first, held)
    both = parse_requirement(together([first, "", second]))
    assert both.holds(held) == (by_python(first, held) and by_python(second, held))
    assert by_python(first, {*held, *to_add(parse_requirement(first), held)})


def test_a_barred_feature_is_never_added():
    assert to_add(parse_requirement("zknd,32bit"), {"64bit"}, {"32bit"}) is None
    assert to_add(parse_requirement("32bit,a|b"), (), {"32bit"}) == ["b"]


@pytest.mark.parametrize(
    ("expansion", "expected"),
    [
        ("__builtin_x((__v4sf)(__m128)(argument0), 1)", "__m128"),
        ("({ int8x8_t __r; int8x8x2_t __s0 = argument0; })", "int8x8x2_t"),
        ("f((double const*)(argument0))", "double const *"),
        ("known(g(1, 2), (argument0))", "second of known"),
        ("(N) + (argument0)", None),
        ("(int)(argument01)", None),
    ],
)
def test_a_macros_parameter_takes_the_type_that_its_text_gives(expansion, expected):
    assert parameter_type(expansion, 0, lambda *call: {("known", 1): "second of known"}.get(call)) == expected


def test_an_attribute_is_no_list_of_parameters():
    vector = "__attribute__((__vector_size__(4 * sizeof(float)))) float"
    assert split_function_type(f"{vector} (int, {vector}) __arm_streaming") == (vector, f"int, {vector}")


def test_a_comment_is_read_into_its_parts():
    header = [
        r"/// Of another.",
        r"void other(void);",
        r"",
        r"// clang-format off",
        r"/// Adds \a x to",
        r"///    the <c> sum </c>.",
        r"///",
        r"/// \headerfile <toy.h>",
        r"/// \code{.operation}",
        r"/// IF x",
        r"///   sum += x",
        r"/// \endcode",
        r"/// \param x",
        r"///    One. \n",
        r"///    Two.",
        r"/// \returns The sum.",
        r"static inline int ATTRIBUTES",
        r"add(int x) { return x; }",
        r"int bare(void);",
    ]
    read = documentation(header, len(header) - 1)
    assert [block.text for block in read.blocks] == ["Adds x to the sum.", "IF x\n  sum += x"]
    assert read.text.endswith("x: One.\nTwo.\n\nReturns: The sum.")
    assert documentation(header, len(header)) is None
