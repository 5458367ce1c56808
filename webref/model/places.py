"""Where something stands in the indexed tree."""

from typing import Literal

from msgspec import Struct

GENERATED_FOLDER = "gen/"


class Place(Struct, frozen=True, order=True, gc=False):
    """A line, counted from 1, of a file named from the tree's root."""

    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Step(Struct, frozen=True, gc=False):
    """One statement in the chain that made a record. `multiclass` is a step through inheritance.

    `class` stands for a value such as `Box<n>`, where webref cannot tell which of several it was.
    """

    kind: Literal["defm", "multiclass", "def", "class"]
    path: str
    line: int
    last_line: int = 0  # 0 where the statement's end is not known
