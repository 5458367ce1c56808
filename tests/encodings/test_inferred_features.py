"""From LLVM 23, `c.fld` asks only for Zcd, which C++ turns on where a processor has C and D."""

import pytest

from webref.catalog.targets.riscv import Riscv
from webref.model.processors import Condition, has


@pytest.mark.parametrize(
    ("asked", "features", "holds"),
    [
        ("zcd", "c d", True),
        ("zcd", "zcd", True),
        ("zcd", "zca d", False),
        ("zcf", "zce f", True),
        ("zcb", "c d", False),
    ],
)
def test_riscvs_compressed_floats(asked, features, holds):
    condition = Riscv(None).completed_condition(Condition("all_of", (has(asked),)))
    assert condition.holds(features.split()) == holds
