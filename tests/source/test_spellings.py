import pytest

from webref.model.source.corpus import Generated, Unit
from webref.model.source.homes import units_of_file
from webref.model.source.spellings import record_names


@pytest.mark.parametrize(
    ("spelling", "names"),
    [
        ("llvm::Intrinsic::fma", ("int_fma",)),
        ("Toy::GPRRegClassID", ("GPRRegClassID", "GPR")),
        ("Toy::add", ("add",)),
        ("ADD_ri", ("ADD_ri",)),
        ("Toy::OpName::src0", ()),
        ("not", ()),
        ("Index", ()),
    ],
)
def test_the_records_that_a_cpp_name_can_mean(spelling, names):
    assert record_names(spelling) == names


def unit(name, root, *files, generated=()):
    return Unit(name=name, root=root, include_folders=(), files=(root, *files), generated=generated)


UNITS = [
    unit("A", "lib/A/A.td", "inc/Base.td", "lib/B/Shared.td"),
    unit("B", "lib/B/B.td", "inc/Base.td", "lib/B/Shared.td", generated=(Generated("gen/B.inc", "", ()),)),
]


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("lib/B/Shared.td", ["B", "A"]),
        ("inc/Base.td", ["A", "B"]),
        ("lib/B/sub/Pass.cpp", ["B"]),
        ("gen/B.inc", ["B"]),
        ("other/Main.cpp", []),
    ],
)
def test_a_file_belongs_first_to_the_unit_whose_folder_it_is_in(path, names):
    assert [found.name for found in units_of_file(UNITS, path)] == names
