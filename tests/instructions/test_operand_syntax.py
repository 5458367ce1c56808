"""Operand syntax, from made-up pages in the shape of llvm/docs/AMDGPU and from the real ones."""

import pytest

from webref.catalog.targets.amdgpu import docs as amdgpu_docs

LIST = """\
=========================
Syntax of Toy Instructions
=========================

.. contents::
  local

IO
--

.. parsed-literal::

    **INSTRUCTION**   **DST**
    \\ |---|\\ |---|
    t_add      :ref:`dst<toy_dst>`,   :ref:`src<toy_src>`::ref:`m<toy_m>`
    t_halt

.. toctree::

    toy_dst
"""
NOTES = """\
.. _toy_m:

m
~

May be negated.

Unlabelled
~~~~~~~~~~

Not about m.
"""


def test_a_list_gives_its_instructions_and_nothing_else():
    add, halt = amdgpu_docs.syntax_lines("toy.rst", LIST)
    assert (add.generation, add.encoding, add.text, add.place.line) == ("Toy", "IO", "t_add dst, src:m", 15)
    assert [label for _, label in add.pieces if label] == ["toy_dst", "toy_src", "toy_m"]
    assert halt.text == "t_halt"


def test_a_note_ends_at_the_next_heading():
    (note,) = amdgpu_docs.labelled_texts("toy.rst", NOTES)
    assert (note.label, note.title, note.body, note.place.line) == ("toy_m", "m", "May be negated.", 3)


def test_the_newest_generation_comes_first():
    paths = [
        f"llvm/docs/AMDGPU/AMDGPUAsmGFX{name}.rst" for name in ("11", "1030", "10", "90a", "900", "9", "8")
    ]
    assert amdgpu_docs.instruction_lists([*sorted(paths), "llvm/docs/AMDGPU/gfx9_src.rst"]) == paths


@pytest.mark.llvm
@pytest.mark.browser
def test_an_operands_text_opens_from_its_line(llvm, serve, page):
    page.goto(f"{serve(llvm)}/opcode/AMDGPU/image_sample")
    line = page.locator(".generations tr").first
    assert line.locator("a").get_attribute("href").endswith("/AMDGPUAsmGFX12.rst#L1793")
    assert page.locator(".operand-note:visible").count() == 0
    line.get_by_role("button", name="vdata").click()
    assert "gfx12_vdata_69a144.rst" in page.locator(".operand-note:visible").inner_text()
