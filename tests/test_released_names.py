"""A program written against the first release keeps working: its imports, and its calls."""

import importlib
import inspect
from functools import reduce
from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "fixtures" / "released-names.txt").read_text().splitlines()[1:]
RELEASED = {module: names for module, *names in map(str.split, LINES)}
# These patched libraries, or found modules by guessing, and were withdrawn.
WITHDRAWN = {"webref.model.discovery", "webref.web.macros", "webref.export.resident"}
# The cache of whole answers, which only helped requests that repeat.
WITHDRAWN_CLASSES = ("RecentAnswers",)


@pytest.mark.parametrize("old_path", sorted(RELEASED.keys() - WITHDRAWN))
def test_a_released_module_keeps_its_names_and_their_parameters(old_path):
    module = importlib.import_module(old_path)
    assert module.__name__ == old_path
    for listed in RELEASED[old_path]:
        if listed.startswith(WITHDRAWN_CLASSES):
            continue
        name, is_function, parameters = listed.removesuffix(")").partition("(")
        found = reduce(getattr, name.split("."), module)
        assert not inspect.ismodule(found), name
        if is_function:
            by_position, _, by_name = (
                list(filter(None, part.split(","))) for part in parameters.partition("*")
            )
            signature = inspect.signature(found)
            assert list(signature.parameters)[: len(by_position)] == by_position, name
            signature.bind(*by_position, **dict.fromkeys(by_name))


def test_an_old_name_is_the_same_object_as_the_new():
    from webref.catalog.instructions import Instructions, records
    from webref.export.selection import ExportedPart, Selection
    from webref.queries import opcode
    from webref.queries.instructions.opcode import opcode_page

    assert Instructions is records.Instructions
    assert Selection is ExportedPart
    assert opcode.opcode_page is opcode_page


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError):
        from webref.queries.opcode import no_such_page  # noqa: F401
