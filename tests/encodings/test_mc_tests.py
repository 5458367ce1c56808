import pytest

from webref.catalog.encodings.mc_tests import McTest, bytes_in
from webref.model.encodings.formats import Invocation

RUNS = """\
// RUN: llvm-mc -triple=toy -mcpu=one -show-encoding %s | FileCheck --check-prefixes=ALL,ONE %s
// RUN: llvm-mc -triple toy -mcpu=two -mattr=+a \\
// RUN:   --mattr=+b -show-encoding %s | FileCheck --check-prefix=TWO %s
// RUN: not llvm-mc -triple=toy -mcpu=old %s 2>&1 | FileCheck --check-prefix=ERR %s

"""


def read(body):
    test = McTest("a.s", (RUNS + body).encode())
    found = []
    for expectation, _ in test.expectations(1):
        text, offset = test.assembly(expectation) or (None, 0)
        invocation = test.invocation(expectation)
        line = text and test.line_numbers([offset])[offset]
        found.append((text, line, bytes_in(expectation.digits).hex(), invocation and invocation.cpu))
    return found


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("foo a\n// ONE: foo  a, b ; encoding: [0x01,0x02]\n", [("foo a, b", 7, "0102", "one")]),
        ("foo a, #1 // why\r\n// TWO-NEXT: encoding: [0x01]\r\n", [("foo a, #1", 6, "01", "two")]),
        ("# ALL: foo [a]!\n# ONE: encoding: [0x01]\nfoo a\n", [("foo [a]!", 6, "01", "one")]),
        ("# ALL: foo\n# ONE: encoding: [0x01]\nfoo a, b\n", [("foo a, b", 6, "01", "one")]),
        ("# ALL: foo a\n# ONE: encoding: [0x01]\n{evex} foo  a\n", [("{evex} foo a", 6, "01", "one")]),
        ("# ALL: foo a\n# ONE: encoding: [0x01]\nfoo a, 3\n", [("foo a, 3", 6, "01", "one")]),
        ("foo a\nfoo b\n// ONE: foo ; encoding: [0x01]\n", [("foo", 8, "01", "one")]),
        ("foo a // ALL: [0x01]\n", [("foo a", 6, "01", "one")]),
        ("// ERR: foo a ; encoding: [0x01]\n", [("foo a", 6, "01", None)]),
        ("// ONE: foo{{(_e32)?}} a ; encoding: [0x01]\n", [(None, None, "01", "one")]),
        ("// ONE: foo label ; encoding: [A,A,0x01]\n", []),
    ],
)
def test_lines(body, expected):
    assert read(body) == expected


def test_a_check_above_its_input_does_not_take_the_previous_input():
    body = "// ONE: encoding: [0x01]\nfoo a\n// ONE: encoding: [0x02]\nfoo b\n"
    assert [text for text, *_ in read(body)] == [None, None]


def test_a_run_line_can_continue():
    assert McTest("a.s", RUNS.encode()).invocations["TWO"] == Invocation("toy", "two", "+a,+b")


def test_a_triple_can_name_the_processor():
    test = McTest("a.s", b"// RUN: llvm-mc -triple=amdgpu9.42-amd-amdhsa -show-encoding %s | FileCheck %s\n")
    assert test.invocations["CHECK"].cpu == "gfx942"
