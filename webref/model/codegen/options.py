"""An option of llc."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.places import Place

OPTION = "option"


class OptionValue(Struct, frozen=True):
    name: str
    description: str


class OptionFact(Fact, kw_only=True):
    """Its name has no leading dash. Names are unique in a program, so the unit is empty."""

    kind: ClassVar[str] = OPTION
    place: Place
    description: str = ""
    default: str | None = None
    initialiser: str = ""  # what cl::init is given, where neither it nor llc tells the value
    argument: str = ""  # what stands after `=`, such as `uint`; empty for a switch
    values: tuple[OptionValue, ...] = ()
    is_list: bool = False
    alias_of: str = ""
    variable: str = ""  # what the C++ reads
    is_located: bool = False  # cl::location keeps its value in that variable, which any file may define
    guard: str = ""  # the preprocessor's condition around it, such as `#ifndef NDEBUG`
    is_unlisted: bool = False  # cl::ReallyHidden keeps it out of --help-hidden
    # Whether these tools have it. None where they were not asked, or would not list it anyway.
    in_llc: bool | None = None
    in_clang: bool | None = None
    tests: tuple[Place, ...] = ()  # the first RUN line that gives it, in each of the most telling tests
    test_count: int = 0
