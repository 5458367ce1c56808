"""With +wavefrontsize64, LLVM 21's llvm-mc still writes vcc_lo for gfx1250."""

import pytest

from webref.catalog.targets.amdgpu.availability import modes


@pytest.mark.parametrize(
    ("listed", "others"),
    [
        ("GFX10Insts", ["wave64"]),
        ("GFX10Insts WavefrontSize32", ["wave64"]),  # as LLVM 18 lists gfx1010
        ("GFX10Insts GFX1250Insts WavefrontSize32", []),
    ],
)
def test_only_gfx1250_cannot_be_switched_to_wave64(listed, others):
    assert list(modes(frozenset(f"Feature{name}" for name in listed.split())))[1:] == others
