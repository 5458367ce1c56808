"""The checks of OpenCL builtins, tables and latencies pass on a sound snapshot and fail on a damaged copy."""

import pytest
from msgspec.structs import replace

from webref.model.instructions.scheduling import SCHEDULE, Schedule
from webref.model.intrinsics.opencl import OpenclBuiltin
from webref.model.records.tables import Cell, Table
from webref.verify.runner import verify


@pytest.fixture(scope="module")
def toys(build, fixtures):
    return build(fixtures, "--td", "OpenCL=opencl/Kernel.td", "--td", "tables/Fruit.td")


def test_sound_snapshots_agree(toys):
    results = verify(toys, print, ["opencl", "tables"])
    assert [(result.check, result.agreed, result.checked) for result in results] == [
        ("OpenCL names", 6, 6),
        ("OpenCL overloads", 12, 12),
        ("table rows", 253, 253),
    ]


@pytest.mark.parametrize(
    "damage", [{"extensions": ()}, {"returns": "int"}, {"since": "1.2"}, {"attributes": ("pure",)}]
)
def test_a_damaged_overload_fails(toys, failures_with, damage):
    builtin = toys.facts.get(OpenclBuiltin, "OpenCL", "blend")
    builtin.overloads[1] = replace(builtin.overloads[1], **damage)
    (failed,) = failures_with(toys, "opencl", builtin)
    assert "blend(half, half)" in failed.mismatches[0]


def test_a_missing_builtin_fails(toys, failures_with):
    failed = failures_with(toys, "opencl", toys.facts.get(OpenclBuiltin, "OpenCL", "peek"), is_removed=True)
    assert [result.check for result in failed] == ["OpenCL names", "OpenCL overloads"]


def test_a_damaged_cell_fails(toys, failures_with):
    table = toys.facts.get(Table, "Fruit", "Basket")
    table.columns[2].values[-1] = Cell("0xC9")
    (failed,) = failures_with(toys, "tables", table)
    assert [text.partition(":")[0] for text in failed.mismatches] == ["row 4 of Basket"]


def test_a_missing_table_fails(toys, failures_with):
    (failed,) = failures_with(toys, "tables", toys.facts.get(Table, "Fruit", "Colours"), is_removed=True)
    assert failed.checked - failed.agreed == 4


@pytest.mark.llvm
def test_a_damaged_latency_fails_in_its_model_alone(llvm, failures_with, monkeypatch):
    monkeypatch.setattr("webref.verify.checks.latencies._SAMPLED_MNEMONICS", 60)
    schedule = llvm.facts.get(Schedule, "AMDGPU", SCHEDULE)
    model = [model.name for model in schedule.models].index("GFX10SpeedModel")
    for at in {profile.timings[model] for profile in schedule.profiles} - {None}:
        if (timing := schedule.timings[at]).cycles == 5:
            schedule.timings[at] = replace(timing, cases=(replace(timing.cases[0], cycles=4),))
    (failed,) = failures_with(llvm, "latencies", schedule)
    assert failed.check == "latencies, gfx1030"
    assert "webref has [4], llvm-mca 5" in failed.mismatches[0]
