"""AMDGPUUsage in each of its forms, and the notices of the readers of LLVM's docs."""

from types import SimpleNamespace

import pytest

from webref.catalog import ir_instructions, terms
from webref.catalog.context import Context
from webref.catalog.targets.amdgpu.docs import documented_syntax
from webref.catalog.targets.amdgpu.hardware import gpus
from webref.model.descriptions.terms import ManualTerm
from webref.model.facts import Notice
from webref.model.source.corpus import Provenance, Unit

RST = r"""
  .. table:: AMDGPU Processors

     =========== ============ ===== ===============
     Processor   Other        Kind  Products
     =========== ============ ===== ===============
     **GCN GFX8** [AMD-GCN-GFX8]_
     ----------------------------------------------
     ``gfx803``  - ``fiji``   dGPU  - Card One
                                    - Card Two
                                      Deluxe
     \           - ``polar``  dGPU  - Card Three
     **GCN GFX12 (RDNA 4)** [AMD-GCN-GFX12-RDNA4]_
     ----------------------------------------------
     ``gfx1200``              APU   Lone Card

                                    .. TODO::
                                      More names.
     ``gfx1250``              APU   *TBA*
     =========== ============ ===== ===============

.. [AMD-GCN-GFX8] `Old ISA <https://example.org/old>`__
.. [AMD-GCN-GFX12-RDNA4] `New ISA <https://example.org/new>`__
"""
MARKDOWN = r"""
- A list item holds the table.

  :::{list-table} AMDGPU Processors
  :header-rows: 1

  * - Processor
    - Other
    - Products
  * - **GCN GFX8** \[{ref}`AMD-GCN-GFX8 <amd-gcn-gfx8>`\]
    -
    -
  * - `gfx803`
    - - `fiji`
    - - Card One
      - Card Two
        Deluxe
  * -
    - - `polar`
    - - Card Three
  * - **GCN GFX12 (RDNA 4)** \[{ref}`AMD-GCN-GFX12-RDNA4 <amd-gcn-gfx12-rdna4>`\]
    -
    -
  * - `gfx1200`
    -
    - Lone Card

      ```{todo}
      More names.
      ```
  * - `gfx1250`
    -
    - *TBA*
  :::

(amd-gcn-gfx8)=
[AMD-GCN-GFX8] [Old ISA](https://example.org/old)

[AMD-GCN-GFX12-RDNA4] [New ISA](https://example.org/new)
"""
ATTRIBUTES = """# Guide

## Attributes

:::{list-table} Attributes
:header-rows: 1

* - Attribute
  - Description
* - "toy-most-lanes"="n"
  - Limits the `lanes`
    of a group.

    A second paragraph.
* - plain
  - No term.
:::
"""


def context_of(files, unit="AMDGPU"):
    files = {path if "/" in path else f"llvm/docs/{path}": text.encode() for path, text in files.items()}
    own = Unit(name=unit, root="", include_folders=(), files=())
    tree, release = SimpleNamespace(read=files.get), Provenance(llvm_version="24.0.0")
    return Context(own, None, tree, tuple(files), (own,), release, evaluate=None)


@pytest.mark.parametrize(
    ("suffix", "text"), [("rst", RST), ("md", MARKDOWN), ("md", MARKDOWN.replace("\n", "\r\n"))]
)
def test_products_and_manuals_are_read_from_either_form(suffix, text):
    processors = ("gfx803", "fiji", "polar", "gfx1200", "gfx1250", "gfx1170", "gfx1310")
    found = list(gpus(context_of({f"AMDGPUUsage.{suffix}": text}), processors))
    assert [
        (each.architecture, [p.name for p in each.products], [d.name for d in each.documents])
        for each in found
    ] == [
        ("", ["Card One", "Card Two Deluxe", "Card Three"], ["Old ISA"]),
        ("", ["Card One", "Card Two Deluxe"], ["Old ISA"]),
        ("", ["Card Three"], ["Old ISA"]),
        ("RDNA4", ["Lone Card"], ["New ISA"]),
        ("CDNA5", [], []),
        ("RDNA4m", [], []),
        ("RDNA5", [], []),
    ]
    for cited in (cited for each in found for cited in (*each.products, *each.documents)):
        assert cited.name[:8] in text.split("\n")[cited.place.line - 1]


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("AMDGPUUsage.rst", "Directives\n~~~~~~~~~~\n\n.toy_kernel <name>\n++++++++++++++++++"),
        ("AMDGPUUsage.md", "## `.toy_kernel <name>`"),
    ],
)
def test_a_section_defines_a_directive(path, heading):
    found = terms.derive(context_of({path: f"{heading}\n\nStarts a kernel.\n"}, "Intrinsics"))
    (term,) = (each for each in found if isinstance(each, ManualTerm))
    (own,) = term.definitions
    assert (term.name, own.written, own.paragraphs) == (
        ".toy_kernel",
        ".toy_kernel <name>",
        ("Starts a kernel.",),
    )


def test_a_list_table_defines_terms():
    found = terms.derive(context_of({"AMDGPUUsage.md": ATTRIBUTES}, "Intrinsics"))
    ((name, (definition,)),) = ((f.name, f.definitions) for f in found if isinstance(f, ManualTerm))
    assert (name, definition.section, definition.place.line) == ("toy-most-lanes", "Attributes", 10)
    assert definition.paragraphs == ("Limits the lanes of a group.", "A second paragraph.")


@pytest.mark.parametrize(
    ("read", "files", "notice"),
    [
        (lambda context: gpus(context, ()), {}, "the tree has no llvm/docs/AMDGPUUsage"),
        (lambda context: gpus(context, ()), {"AMDGPUUsage.md": "<table>"}, "no products or ISA manuals"),
        (lambda context: gpus(context, ()), {"AMDGPUUsage.rst": RST.partition(".. [")[0]}, "no ISA manuals"),
        (documented_syntax, {}, "has no llvm/docs/AMDGPU/AMDGPUAsmGFX"),
        (documented_syntax, {"llvm/docs/AMDGPU/AMDGPUAsmGFX9.md": "v_nop"}, "syntax in llvm/docs/AMDGPU/"),
        (terms.derive, {"AMDGPUUsage.md": "# Guide\n<table>"}, "no attribute or other term"),
        (ir_instructions.derive, {"llvm/include/llvm/IR/Instruction.def": "NEW(add)"}, "have no groups"),
        (
            ir_instructions.derive,
            {"llvm/include/llvm/IR/Instruction.def": "HANDLE_BINARY_INST(1, Add)", "LangRef.md": "# add"},
            "have no descriptions",
        ),
    ],
)
def test_a_reader_that_finds_nothing_says_so(read, files, notice):
    found = read(context_of(files, "Intrinsics"))
    assert [notice in each.text for each in found if isinstance(each, Notice)] == [True]
