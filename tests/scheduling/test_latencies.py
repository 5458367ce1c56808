"""Latencies. Expected values are worked out from fixtures/latency/Clock.td, or are llvm-mca's."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.catalog.scheduling.instruction_sets import InstructionSets
from webref.model.records.values import Dag, Ref
from webref.queries.scheduling.latency import latencies, record_latency


@pytest.fixture(scope="module")
def clock(build, fixtures):
    return build(fixtures / "latency", "--td", "Clock.td")


def small_row(clock, name):
    (model,) = (model for model in latencies(clock, "Clock", [name]).models if model.model == "Small")
    return model.rows[0]


@pytest.mark.parametrize(
    ("name", "cycles"),
    [
        ("ADD", {"small": 1, "big": 2}),  # an alias holds in its own model only
        ("LDADD", {"small": 4, "big": 5}),  # the slowest result
        ("LD3", {"small": 15, "big": 21}),  # a sequence adds up
        ("MOV", {"big": 5}),  # not one number, unless it is overridden
        ("MUL8", {"small": 9, "big": 2}),  # an override, with an early read
        ("UMUL8", {"small": 1, "big": 2}),  # a pattern matches from the start
        ("SQRT", {"big": 20}),  # unsupported
        ("NOP", {}),
    ],
)
def test_a_records_latency(clock, api, name, cycles):
    assert api(clock, f"record/Clock/{name}")["latency"] == cycles


@pytest.mark.parametrize("name", ["MOV", "SWAP"])
def test_variants_are_cases_and_a_predicate_has_one_value_in_each(clock, name):
    cases = small_row(clock, name).cases
    assert [([(c.name, c.code) for c in case.conditions], case.cycles) for case in cases] == [
        ([("IsZero", "isZero(MI)")], 0),
        ([], 1),
    ]


def test_resources_add_up_and_each_part_has_its_line(clock):
    row = small_row(clock, "LD3")
    (case,) = row.cases
    assert (case.resources, case.micro_ops) == ((("Bus", 6), ("Alu", 3)), 6)
    assert [(write.name, write.place.line) for write in case.writes] == [("Load", 55), ("Sum", 54)]
    assert small_row(clock, "MUL8").place.line == 58


def test_the_opcodes_page_shows_the_cases_and_what_they_are(clock, client_of):
    text = re.sub(r"<[^>]*>|\s", "", client_of(clock).get("/t/opcode/Clock/mov").text)
    assert "Thisisnotameasurement" in text
    # Each case's latency and then its throughput, which one issue slot makes 1.
    assert "01ifIsZeroFree" in text
    assert "11otherwiseSumAlu" in text


PATTERNS = st.lists(st.sampled_from(["A", "B", "A?", "B*", "A{0,2}", "(A|B)", "[AB]", "|A", "$"]), max_size=4)


@given(PATTERNS.map("".join), st.sets(st.text("AB", min_size=1, max_size=4)))
def test_a_patterns_prefix_never_hides_a_match(pattern, names):
    found = InstructionSets(names).expand(Dag(Ref("instregex"), (pattern,), (None,)))
    assert found == {name for name in names if re.match(pattern, name)}


@pytest.mark.llvm
def test_an_mfma_has_its_override_on_the_processors_that_have_it(llvm):
    assert record_latency(llvm, "AMDGPU", "V_MFMA_F32_16X16X4F32_gfx90a_acd") == {"gfx90a": 12}
