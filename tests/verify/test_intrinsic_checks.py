"""The checks of intrinsics pass on a sound snapshot and fail on a damaged copy."""

import pytest
from msgspec.structs import replace

from webref.model.intrinsics.intrinsic import Intrinsic
from webref.verify.runner import verify


@pytest.fixture(scope="module")
def toy(build, fixtures, tool):
    """The fixture's classes are those that LLVM 19's back end for intrinsics expects."""
    unit = ("--td", "llvm/include/llvm/IR/Intrinsics.td", "-I", "llvm/include")
    return build(fixtures / "intrinsics", *unit, "--tblgen", tool("llvm-tblgen", 19))


def test_a_sound_snapshot_agrees(toy):
    assert [(result.agreed, result.checked) for result in verify(toy, print, ["intrinsics"])] == [(9, 9)] * 3


def test_a_missing_or_invented_name_fails(toy, failures_with):
    trap = toy.facts.get(Intrinsic, "Intrinsics", "llvm.trap")
    assert failures_with(toy, "intrinsics", trap, is_removed=True)[0].mismatches == [
        "llvm.trap: webref lacks it"
    ]
    assert "llvm.trip" in failures_with(toy, "intrinsics", replace(trap, name="llvm.trip"))[0].mismatches[0]


@pytest.mark.parametrize(
    ("old", "new"), [("i1 ", "i8 "), ("ret i16", "ret"), ("llvm.ctlz", "llvm.cttz"), ("%result = call", "; ")]
)
def test_one_damaged_example_fails_a_check_that_allows_none(toy, failures_with, old, new):
    fact = toy.facts.get(Intrinsic, "Intrinsics", "llvm.ctlz")
    example = fact.example.replace(old, new).replace("i8 false", "i8 0")
    damaged = replace(fact, example=example, declaration=fact.declaration.replace(old, new))
    failed = failures_with(toy, "intrinsics", damaged)[0]
    assert (failed.required, failed.agreed, failed.mismatches[0][:10]) == (1, 8, "llvm.ctlz:")
