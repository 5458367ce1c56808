import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.model.records.values import BitRef, Bits, Dag, Expression, Ref, name_spans, parse_value
from webref.text.lines import decode_text, natural_key, split_chunks, split_lines


@pytest.mark.parametrize(
    ("type_name", "text", "value"),
    [
        ("int", "-3", -3),
        ("string", '"a", "b"', 'a", "b'),
        ("code", "[{ x }] }]", " x }] "),
        ("string", "?", None),
        ("bits<4>", "{ 1, ?, src{3}, clamp }", Bits((Ref("clamp"), BitRef("src", 3), None, 1))),
        ("bits<2>", "{ !if(a{0}, 1, 0), 0 }", Bits((0, Expression("!if(a{0}, 1, 0)")))),
        ("list<string>", '["say "hi"!", ""]', ('say "hi"!', "")),
        ("list<bits<2>>", "[{ 1, 0 }]", (Bits((0, 1)),)),
        ("list<list<int>>", "[[], [1, 2]]", ((), (1, 2))),
        (
            "dag",
            "(op:x A:$a, ?:$b, (f))",
            Dag(Ref("op"), (Ref("A"), None, Dag(Ref("f"), (), ())), ("a", "b", None)),
        ),
        ("dag", "(broken", Expression("(broken")),
    ],
)
def test_values_are_read_as_tblgen_prints_them(type_name, text, value):
    assert parse_value(type_name, text) == value


@pytest.mark.parametrize("form", ["{}", "[{}]", "a{{{}}}"])
def test_a_number_of_thousands_of_digits_stays_text(form):
    text = form.format("9" * 5000)
    assert parse_value("int", text) == Expression(text)


def test_names_are_found_outside_strings_and_operand_names():
    text = '(add GPR:$a, "B", 3, (mul C))'
    assert [text[start:end] for start, end in name_spans("dag", text)] == ["add", "GPR", "mul", "C"]


def printed(value):
    if isinstance(value, Dag):
        args = (
            printed(arg) + (f":${name}" if name else "")
            for arg, name in zip(value.args, value.names, strict=True)
        )
        return f"({' '.join(filter(None, [printed(value.operator), ', '.join(args)]))})"
    if isinstance(value, tuple):
        return f"[{', '.join(map(printed, value))}]"
    if isinstance(value, str):
        return f'"{value}"'
    return "?" if value is None else value.name if isinstance(value, Ref) else str(value)


def dags(values):
    args = st.lists(st.tuples(values, st.sampled_from([None, "x", "src0"])), max_size=3)
    return args.map(lambda pairs: Dag(Ref("op"), tuple(a for a, _ in pairs), tuple(n for _, n in pairs)))


LEAVES = (
    st.none() | st.integers() | st.sampled_from([Ref("A"), Ref("1D")]) | st.text("a ,()[]$\n", max_size=5)
)


@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3).map(tuple) | dags(inner)))
def test_a_printed_value_reads_back(value):
    assert parse_value("dag", printed(value)) == value


@given(st.text('a1 ,:$"()[]{}<>!?', max_size=30))
def test_unreadable_text_is_kept_whole(text):
    value = parse_value("dag", text)
    assert not isinstance(value, Expression) or value.text == text


@given(st.lists(st.sampled_from([b"a", b"\n", b"\r\n", b"\x0c", b"\xe9", b"\n" * 127])).map(b"".join))
def test_chunks_join_back_and_hold_the_same_lines(data):
    chunks = split_chunks(data)
    assert b"".join(chunks) == data
    assert [line for chunk in chunks for line in split_lines(decode_text(chunk))] == split_lines(
        decode_text(data)
    )


def test_processors_sort_by_generation():
    names = ["gfx600", "gfx908", "gfx90a", "gfx942", "gfx1010", "gfx1200", "tonga"]
    assert sorted(names) != names == sorted(set(names), key=natural_key)
