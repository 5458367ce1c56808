"""GPUs' products and manuals. The wanted values stand in LLVM 22's AMDGPUUsage.rst, or in AMD's table."""

import pytest

pytestmark = pytest.mark.llvm


@pytest.mark.parametrize(
    ("cpu", "architecture", "product", "document"),
    [
        (
            "gfx90a",
            "CDNA2",
            "AMD Instinct MI250X Accelerator",
            "AMD Instinct MI200 Instruction Set Architecture",
        ),
        ("gfx942", "CDNA3", "Instinct MI325X", "AMD Instinct MI300 Instruction Set Architecture"),
        ("gfx900", "", "Radeon Vega Frontier Edition", "AMD Vega Instruction Set Architecture"),
        ("gfx803", "", "Radeon RX 460", "AMD GCN3 Instruction Set Architecture"),
        ("gfx1100", "RDNA3", "Radeon RX 7900 XTX", "AMD RDNA 3 Instruction Set Architecture"),
    ],
)
def test_a_gpu_has_its_products_and_its_manual(llvm, api, cpu, architecture, product, document):
    hardware = api(llvm, f"processor/AMDGPU/{cpu}")["hardware"]
    assert hardware["architecture"] == architecture
    assert product in [each["name"] for each in hardware["products"]]
    assert [each["name"] for each in hardware["documents"]] == [document]


def test_gfx1250_is_not_given_the_manual_of_the_heading_that_it_stands_under(llvm, api):
    assert api(llvm, "processor/AMDGPU/gfx1250")["hardware"]["documents"] == []


def test_a_product_without_a_bullet_is_found(llvm, api):
    assert api(llvm, "search", q="Radeon 8060S")["entries"][0]["name"] == "gfx1151"


def test_an_opcode_links_the_manuals_of_those_that_have_it(llvm, api):
    assert list(api(llvm, "opcode/AMDGPU/v_mfma_f64_16x16x4_f64")["documents"]) == ["CDNA3"]
