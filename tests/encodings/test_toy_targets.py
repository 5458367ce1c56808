"""Expected bytes are worked out here from the fixtures' `let`s."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.queries.encodings.diagram import diagram_of

NIBBLE = st.integers(0, 15)


def instruction(record, size, pack, **fields):
    return st.fixed_dictionaries(fields).map(lambda values: (record, size, pack(**values), values))


LITTLE = st.one_of(
    instruction("MOV", 2, lambda rd, rs: 1 | rd << 8 | rs << 12, rd=NIBBLE, rs=st.integers(1, 15)),
    instruction(
        "LOAD",
        4,
        lambda rd, offset: 2 | offset >> 12 << 8 | rd << 12 | (offset & 0xFFF) << 20,
        rd=NIBBLE,
        offset=st.integers(0, 0xFFFF),
    ),
    instruction(
        "WIDE",
        12,
        lambda rd, value: 3 | rd << 8 | value << 24 | 0xA5 << 88,
        rd=NIBBLE,
        value=st.integers(0, 2**64 - 1),
    ),
)
BIG = st.one_of(
    instruction("PAIR", 2, lambda rd, rs: 0x1A00 | rd << 4 | rs, rd=NIBBLE, rs=NIBBLE),
    instruction(
        "LONG", 6, lambda rd, value: 0xC0 << 40 | rd << 36 | value, rd=NIBBLE, value=st.integers(0, 2**32 - 1)
    ),
)


@pytest.mark.parametrize(("unit", "order", "strategy"), [("Little", "little", LITTLE), ("Big", "big", BIG)])
@settings(max_examples=50)
@given(data=st.data())
def test_random_fields_come_back(toys, api, unit, order, strategy, data):
    run = data.draw(st.lists(strategy, min_size=1, max_size=6))
    pasted = " ".join(word.to_bytes(size, order).hex(" ") for _, size, word, _ in run)
    found = api(toys, f"decode/{unit}", bytes=pasted)["instructions"]
    assert [(i["record"], i["size"], i["fields"]) for i in found] == [(r, s, v) for r, s, _, v in run]


@pytest.mark.parametrize(
    ("unit", "query", "texts"),
    [
        ("Little", {"bytes": "01 21"}, ["mov r1, r2"]),
        ("Little", {"bytes": "2101"}, ["mov r1, r2"]),
        ("Little", {"bytes": "21 01", "mode": "big-endian"}, ["mov r1, r2"]),
        ("Little", {"bytes": "01 03"}, ["clr r3"]),
        ("Little", {"bytes": "05 21", "cpu": "toy1"}, ["not r1, r2"]),
        ("Little", {"bytes": "05 21", "cpu": " TOY2 "}, ["neg r1, r2"]),
        ("Little", {"bytes": "05 21", "cpu": "toy1", "features": "+new"}, ["neg r1, r2"]),
        ("Little", {"bytes": "9d c1"}, ["odd r1, <how=0xc>"]),
        ("Little", {"bytes": "09 21 01 21 02"}, [None, "mov r1, r2", None]),
        ("Big", {"bytes": "1a34 c0 10 00 00 01 00"}, ["pair r3, r4", "long r1, 256"]),
    ],
)
def test_texts(toys, api, unit, query, texts):
    assert [found["text"] for found in api(toys, f"decode/{unit}", **query)["instructions"]] == texts


def test_candidates_rank_by_fixed_bits_with_parser_only_records_last(toys, api):
    (found,) = api(toys, "decode/Little", bytes="01 03")["instructions"]
    assert found["candidates"] == ["CLR", "MOV", "COPY"]


def test_each_reading_has_its_processors(toys, api):
    (found,) = api(toys, "decode/Little", bytes="05 21")["instructions"]
    assert {r["record"]: r["processors"] for r in found["readings"]} == {"NOT": ["toy1"], "NEG": ["toy2"]}


def test_a_long_run_is_paged(toys, api):
    page = api(toys, "decode/Little", bytes="0121" * 16_000, start=15_998, n=5)
    assert (page["total"], [found["offset"] for found in page["instructions"]]) == (16_000, [31_996, 31_998])


@pytest.mark.parametrize(
    ("unit", "query", "message"),
    [
        ("Little", {"bytes": "012"}, "odd number"),
        ("Little", {"bytes": "<b>"}, "not hexadecimal"),
        ("Little", {"bytes": "01", "cpu": "toy3"}, "nearest names are toy1, toy2"),
        ("Little", {"bytes": "01", "mode": "thumb"}, "choose from little-endian, big-endian"),
        ("Little", {"bytes": "01", "features": "+old"}, "no feature 'old'"),
        ("Little", {"bytes": "01", "syntax": "intel"}, "no syntax 'intel'"),
        ("Bare", {"bytes": "01"}, "not supported"),
    ],
)
def test_refusals(toys, api, client_of, unit, query, message):
    assert message in api(toys, f"decode/{unit}", 400, **query)["error"]
    response = client_of(toys).get(f"/t/decode/{unit}", query_string=query)
    assert response.status_code == 400
    assert 'role="alert"' in response.text
    assert "<b>" not in response.text


def test_the_command_agrees_with_the_api(toys, api, webref):
    done = webref(
        "decode", "-", "--target", "little", "--json", "--index", toys.folder.parent, input="05 21\r\n"
    )
    assert (
        json.loads(done.stdout)["instructions"] == api(toys, "decode/Little", bytes="05 21")["instructions"]
    )


def cells(diagram):
    return [[(c.first, c.last, c.name + c.span or c.bits or c.kind) for c in row] for row in diagram.rows]


def test_a_diagram_has_split_fields_and_unset_bits(toys, fixtures):
    diagram = diagram_of(toys.records.get("Little", "LOAD"))
    assert cells(diagram) == [
        [
            (31, 20, "offset{11-0}"),
            (19, 16, "unset"),
            (15, 12, "rd"),
            (11, 8, "offset{15-12}"),
            (7, 0, "00000010"),
        ]
    ]
    lines = (fixtures / "decode" / "Little.td").read_text().split("\n")
    assert lines[diagram.rows[0][3].place.line - 1].strip() == "let Inst{11-8} = offset{15-12};"


def test_a_diagram_keeps_the_numbering_of_the_source(toys):
    assert cells(diagram_of(toys.records.get("Big", "LONG"), is_reversed=True)) == [
        [(0, 7, "11000000"), (8, 11, "rd"), (12, 15, "unset"), (16, 31, "value{31-16}")],
        [(32, 47, "value{15-0}")],
    ]


def test_an_opcode_map_tells_used_taken_and_free(toys, api):
    slots = api(toys, "encoding/Little/Short", cpu="toy2")["opcode_map"]["slots"]
    assert [(s["first"], s["last"], s["state"], {o["record"] for o in s["occupants"]}) for s in slots] == [
        (0, 0, "used", {"CLR", "MOV", "COPY"}),
        (1, 1, "used", {"NEG"}),
        (2, 6, "free", set()),
        (7, 7, "other", {"ODD"}),
    ]


def test_an_operand_in_one_members_opcode_does_not_narrow_the_format(build, fixtures, api, tmp_path):
    shutil.copytree(fixtures / "decode", tmp_path, dirs_exist_ok=True)
    with (tmp_path / "Little.td").open("a") as file:
        file.write('def LOW : Short<0b000, "low">; def HIGH : Short<0b100, "high">;')
        file.write('def LANE : Short<0b010, "lane"> { bits<1> lane; let Inst{4} = lane; }')
    opcodes = api(build(tmp_path, "--td", "Little.td"), "encoding/Little/Short", cpu="toy2")["opcode_map"]
    assert opcodes["fields"] == {"op": 3}
    assert [[o["record"] for o in s["occupants"]] for s in opcodes["slots"] if s["first"] == 4] == [["HIGH"]]


@pytest.mark.browser
def test_typing_decodes_and_a_field_marks_its_operand(toys, serve, page):
    page.goto(f"{serve(toys)}/decode/Little")
    page.fill("#bytes", "12345602")
    page.wait_for_url("**bytes=12345602*")
    page.hover('td[data-operand="offset"]')
    assert page.locator("var.is-marked").all_inner_texts() == [str(0x6123)]
    page.click('td[data-operand="rd"] a')
    assert "/xref/Little.td#L" in page.url
