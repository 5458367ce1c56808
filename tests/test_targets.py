"""Each target's file, and how a unit is found to be that target."""

import re
from pathlib import Path

import pytest

import webref.targets
from webref.targets.known import TARGETS, identify


def test_each_file_is_one_target_under_its_own_name():
    files = {path.stem for path in Path(webref.targets.__file__).parent.glob("*.toml")}
    assert files == {name.lower() for name in TARGETS}
    assert len({target.marker_class for target in TARGETS.values()}) == len(TARGETS)


@pytest.mark.parametrize(
    ("unit", "source", "expected"),
    [
        ("PPC", b"", "PPC"),
        ("Fork", b"class RVInst<dag outs>;", "RISCV"),
        ("Fork", b"// class RVInst\r\nclass X86Inst\r\n  : Instruction;", "X86"),
        ("Fork", b"class InstSystemZ;\nclass InstSI<bits<8> op>;", "SystemZ"),  # AMDGPU has an InstSI too
        ("Toy", b"class RVInstLike;", ""),
    ],
)
def test_a_unit_is_known_by_its_name_or_by_a_class(unit, source, expected):
    assert identify(unit, [None, source]) == expected


@pytest.mark.llvm
def test_real_targets_are_known_under_another_name(llvm, cpus):
    for snapshot in (llvm, cpus):
        for unit in (unit for unit in snapshot.manifest.units if unit.target):
            assert identify("Fork", map(snapshot.files.read, unit.files)) == unit.name == unit.known_as


def test_no_target_claims_a_plain_name():
    for target in TARGETS.values():
        for pattern in (*target.builtin_patterns, *target.c_intrinsic_patterns):
            assert not re.match(pattern, "printf")
