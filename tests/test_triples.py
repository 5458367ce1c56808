"""The expected values are from the tables of subarchitectures in LLVM's AMDGPUUsage."""

import pytest

from webref.targets.triples import architecture_naming, processor_in


@pytest.mark.parametrize(
    ("architecture", "processor"),
    [
        ("amdgpu6.00", "gfx600"),
        ("amdgpu8.10", "gfx810"),
        ("amdgpu9.0a", "gfx90a"),
        ("amdgpu9.42", "gfx942"),
        ("amdgpu10.10", "gfx1010"),
        ("amdgpu12.50s", "gfx1250-strict"),
        ("amdgpu9", "gfx9-generic"),
        ("amdgpu9.4", "gfx9-4-generic"),
        ("amdgpu10.1", "gfx10-1-generic"),
        ("amdgpu13", "gfx13-generic"),
    ],
)
def test_a_triple_and_its_processor_name_each_other(architecture, processor):
    assert processor_in(architecture) == processor_in(f" {architecture.upper()}-amd-amdhsa") == processor
    assert architecture_naming(processor) == architecture


@pytest.mark.parametrize("triple", ["", "amdgcn-amd-amdhsa", "amdgpu--", "amdgpu7-amd-amdpal", "armv8.2a"])
def test_other_triples_name_none(triple):
    assert processor_in(triple) == ""
