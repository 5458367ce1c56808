"""The tests that name an opcode, an intrinsic or a builtin."""

from typing import ClassVar

from webref.model.facts import Fact
from webref.model.places import Place

TESTED_KINDS = ("opcode", "intrinsic", "builtin")


class CitingTests(Fact, kw_only=True):
    """Its name is the entry's kind, a slash and the entry's name."""

    kind: ClassVar[str] = "citing-tests"
    places: list[Place]  # each test's first line that names it; the most telling test first
    dedicated: int  # so many of the first have file names that are about it
