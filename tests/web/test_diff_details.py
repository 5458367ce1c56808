"""How a diff shows a changed value and a changed signature."""

import pytest
from msgspec.structs import replace

from webref.model.intrinsics.intrinsic import Intrinsic
from webref.queries.diff.details import generic_signature, marked_against


@pytest.mark.parametrize(
    ("text", "other", "shown"),
    [
        ("{ 0, 1, 1, 0 }", "{ 1, 1, 1, 1 }", "{ «0», 1, 1, «0» }"),
        ("[A, B]", "[B]", "[«A, »B]"),
        ("[B]", "[A, B]", "[B]"),
        ("[A, A]", "[A]", "[A«, A»]"),
        ("0", "1", "0"),
        ("[A]", None, "[A]"),
    ],
)
def test_only_the_part_that_differs_is_marked(text, other, shown):
    assert "".join(f"«{run}»" if differs else run for run, differs in marked_against(text, other)) == shown


@pytest.mark.llvm
def test_a_signature_does_not_depend_on_the_example_or_on_names(llvm):
    fact = llvm.facts.get(Intrinsic, "Intrinsics", "llvm.ctlz")
    renamed = tuple(replace(argument, name="other") for argument in fact.arguments)
    for same in (fact, replace(fact, declaration="declare i8 @llvm.ctlz.i8(i8, i1)", arguments=renamed)):
        assert generic_signature(same).startswith("T0 llvm.ctlz(T0, i1 immarg) // T0 is any integer type")
