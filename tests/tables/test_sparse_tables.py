"""The generated file from LLVM 23 on: strings are offsets, and an array can have a slot for every key."""

import pytest

from webref.catalog.tables.lines import GeneratedLines
from webref.model.places import Place
from webref.model.records.tables import Cell, Column, Lookup, Table
from webref.verify.checks.tables import compare
from webref.verify.result import Result

GENERATED = """constexpr Pet Pets[] = {
  { {}, 0x1 }, // 0
  { 1 /* "cat, tabby" */, 0x1 }, // 1
  { {}, 0x0 }, // 2
  { 12 /* "dog" */, 0x3 }, // 3
 };

const Pet *byLegs(uint8_t Legs) {
  const auto *Entry = &Pets[Legs];
}
"""


@pytest.fixture
def pets():
    place = Place("Pets.td", 1)
    return Table(
        unit="U",
        name="Pets",
        is_enum=False,
        place=place,
        filter_class="Pet",
        guard="Pets",
        lookups=[Lookup("byLegs", ("Legs",), True, place)],
        columns=[
            Column("Name", "text", [Cell('"cat, tabby"'), Cell('"dog"')], [0, 1]),
            Column("Legs", "number", [Cell("0x1"), Cell("0x3")], [0, 1]),
        ],
        records=["Cat", "Dog"],
    )


def test_a_row_links_to_the_slot_of_its_key(pets):
    GeneratedLines("gen/Pets.inc", GENERATED).add_to(pets)
    assert pets.generated_lines == [3, 5]


@pytest.mark.parametrize(
    ("old", "new", "checked", "agreed"),
    [("", "", 2, 2), ('"dog"', '"fox"', 2, 1), ("{}, 0x0", '16 /* "eel" */, 0x2', 3, 1)],
)
def test_verify_compares_the_filled_slots(pets, old, new, checked, agreed):
    result = Result("table rows", "U", "llvm-tblgen")
    compare(result, {"Pets": pets}, GENERATED.replace(old, new))
    assert (result.checked, result.agreed) == (checked, agreed)
