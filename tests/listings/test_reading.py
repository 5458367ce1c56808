"""Text to functions, loops and values, without a snapshot."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.listings.amdgpu.metadata import from_yaml
from webref.listings.expressions import Evaluator
from webref.listings.flow import Step, lanes, routines
from webref.listings.reading import read_listing
from webref.listings.styles import Flow, Style

FLOWS = {"jz": Flow.BRANCH, "jmp": Flow.JUMP, "call": Flow.CALL, "ret": Flow.RETURN}


def read(text, **options):
    return read_listing(
        [line.strip() for line in text.replace(" | ", "\n").split("\n")], Style(), "#", **options
    )


def functions(text):
    listing = read(text)
    steps = [Step(each, FLOWS.get(each.text.split()[0], Flow.NEXT)) for each in listing.statements]
    return routines(listing, steps, Style())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("add | ret", {"": 2}),
        (".type f,@function | f: | .Lfunc_begin0: | add | ret | g: sub | ret", {"f": 2, "g": 2}),
        ("f: add | again: sub | jz again | jmp out | out: ret", {"f": 5}),
        (".data | table: .long 1 | .text | f: ret", {"f": 1}),
        ('.type "a b",@function | "a b": ret', {"a b": 1}),
        ("f: /* one | add | two */ sub # ret | ret", {"f": 2}),
        (".macro twice | add | add | .endm | f: twice | n = 4 | ret", {"f": 2}),
        ("f: add | .MACRO X | sub | .ENDM | ret", {"f": 2}),
        ("0000 <f>: | 0: c3  ret | 0010 <L2norm>: | 10: c3  ret", {"f": 1, "L2norm": 1}),
        ("0000 <f>: | 0: c3  ret | 1: 90  nop | 0010 <g>: | int x; | 10: c3  ret", {"f": 1, "g": 1}),
    ],
)
def test_a_text_is_cut_into_functions(text, expected):
    assert {each.name: len(each.steps) for each in functions(text)} == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".L1: add | jz .L1 | ret", [(0, 2, 1)]),
        (".L1: add | .L2: sub | jz .L2 | jz .L1 | ret", [(0, 4, 1), (1, 2, 2)]),
        ("jz .Lcold | .Lback: ret | .Lcold: add | jmp .Lback", []),  # goes back, and closes no loop
        ("jmp .Ltest | .Lbody: add | .Ltest: cmp | jz .Lbody | ret", [(2, 3, 1)]),
        (".L1: jz .Lcold | .L2: jz .L1 | ret | .Lcold: add | jmp .L2", [(0, 4, 1)]),
        ("1: add | jz 1b | jz 1f | 1: sub | jz 1b | ret", [(0, 2, 1), (3, 2, 1)]),
        ("0000 <f>: | 0: 90  add | 1: 90  add | 2: 74 fd  jz 0x1 <f+0x1> | 4: c3  ret", [(1, 2, 1)]),
        ("0000 <f>: | 0: 74 00  jz 0x0 <f> | 0000: R_RISCV_BRANCH .L0 | 2: c3  ret", []),
    ],
)
def test_loops_follow_the_flow_of_control(text, expected):
    assert [(loop.header, loop.size, loop.depth) for loop in functions(text)[0].loops] == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["add", "jz", "jmp", "ret"]), st.integers(0, 11)), min_size=12, max_size=12
    )
)
def test_a_loop_holds_only_what_can_reach_its_header_again_and_arrows_never_overlap(program):
    (routine,) = functions("\n".join(f".L{at}: {name} .L{to}" for at, (name, to) in enumerate(program)))
    edges = {
        at: {at + 1} - {12} - ({at + 1} if name in ("jmp", "ret") else set())
        | ({to} if name[0] == "j" else set())
        for at, (name, to) in enumerate(program)
    }

    def reached(start):
        found = set(edges[start])
        for _ in program:
            found |= {following for at in found for following in edges[at]}
        return found

    for at, loop in enumerate(routine.loop_at):
        assert (loop is not None) == (at in reached(at))
        assert not loop or (loop.header in reached(at) and at in reached(loop.header))
    taken = {}
    for source, lane in lanes(routine.targets, 8).items():
        target = routine.targets[source]
        for row in range(min(source, target), max(source, target) + 1):
            assert taken.setdefault((lane, row), target) == target


def test_inlined_code_belongs_to_the_line_that_called_it():
    listing = read(
        '.file "k.c" | .file 1 "/d" "k.c" | .file 2 "/inc/h.h" | .loc 1 7 3 | add'
        " | .loc 2 90 1 # /inc/h.h:90:1 @[ k.c:8:5 ] | sub | .loc 2 91 1 | mul"
    )
    assert [each.source_line for each in listing.statements] == [7, 8, None]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("16+max(a, 3)", 20),
        ("((alignto(max(1, 22), 4)/4)-1)&~65536&63", 5),
        ("2+1|4", 7),  # the assembler binds | tighter than +
        ("or(0, 1>0)&1", 1),
        ("010 + 0x10 + 0b10", 26),
        ("-7/2", -3),
        ("1<<63>>63", 1),
        *(
            (text, None)
            for text in ("itself", "missing", "1/0", "max()", "alignto(1)", "(1", "1 2", "", "(" * 5000)
        ),
    ],
)
def test_expressions_are_worked_out_as_the_assembler_does(expression, value):
    assert Evaluator({"a": "b*2", "b": "2", "itself": "itself+1"}, {}).value(expression) == value


def test_metadata_is_read_with_llvms_tags_and_refused_when_malformed():
    text = "amdhsa.kernels:\n- .symbol: k.kd\n  .args:\n  - {.name: !str n, .offset: 8, .size: 4}\n"
    text += "  .reqd_workgroup_size: [18446744073709551615, 1, 1]\n- {.name: bad, .vgpr_count: many}\n"
    assert {name: each.args[0].name for name, each in from_yaml(text).by_function().items()} == {"k": "n"}
    assert [from_yaml(bad) for bad in ("[" * 100_000, "a: b: c", "amdhsa.kernels: 3")] == [None] * 3


def test_a_descriptor_that_is_cut_off_states_nothing():
    begun = "k: s_endpgm | .amdhsa_kernel k | .amdhsa_next_free_vgpr 3"
    cut, whole = read(begun), read(f"{begun} | .end_amdhsa_kernel")
    assert (cut.descriptors, cut.is_cut_off) == ({}, True)
    assert (whole.descriptors, whole.is_cut_off) == ({"k": {"next_free_vgpr": "3"}}, False)
