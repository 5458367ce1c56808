"""What there is to say about one of Clang's intrinsic headers. A subclass says what is particular to it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from webref.compiler.clang.calls import C
from webref.compiler.machine import Machine
from webref.model.intrinsics.c_intrinsics import Kin
from webref.model.intrinsics.calls import Declaration
from webref.model.intrinsics.compiled import Line
from webref.model.places import Place
from webref.model.records.record import Record, RecordSet

SOURCE_FOLDER = "clang/lib/Headers"
TABLE_FOLDER = "clang/include/clang/Basic"

_INCLUDE = re.compile(r"^\s*#\s*include\s*<(?!std|limits)([\w.]+)>", re.MULTILINE)
_MOST_OVERLOADS = 4  # that are compiled, of a name that has its own code for each
_USUAL_ELEMENT = re.compile(r"\b(?:v|sv)?(?:int32|float32)(?:m1|x4)?_t|\b(?:int|float)\b")


@dataclass(frozen=True)
class Variant:
    """A header declares some names only where a feature is on."""

    requires: str = ""
    cpu: str = ""  # where the baseline with that feature will not do


# Gives the syntax tree of some lines of C++ that follow the header.
Dump = Callable[[Variant, Sequence[str]], str]


@dataclass
class Overload:
    declaration: Declaration
    requires: str
    variant: Variant
    builtin: str = ""  # that it is another name for
    intended: str = ""  # for a macro, the features that the functions of its file ask for
    width: int = 0  # the position, among the variant's setups, of the first that declares it


@dataclass(kw_only=True)
class Declared:
    """A name, as clang read it."""

    name: str
    overloads: list[Overload]
    builtins: tuple[str, ...] = ()
    file: str = ""  # its name in the folder of headers; empty where the compiler itself declares it
    line: int = 0
    is_macro: bool = False


@dataclass(frozen=True)
class Origin:
    """What the .td file that generates a header says of a name."""

    place: Place
    kin: tuple[str, Kin] | None = None  # where the name alone does not tell
    streaming_requires: str = ""


class Header:
    name = ""
    table = ""  # the .td file that it is generated from
    variants: Sequence[Variant] = (Variant(),)
    has_widths = False  # whether 32-bit and 64-bit targets have different names
    is_implicit = False  # whether Clang includes it by itself
    shares_pages = False  # whether a family has one page
    options: tuple[str, ...] = C
    prefix = ""  # of a function that calls its intrinsics
    attributes = ""  # of such a function
    private = re.compile(r"__builtin_|__noswap_")
    recordless = re.compile(r"(?!)")  # the names that its generator makes with no record

    def head(self, included: str) -> tuple[str, ...]:
        return (f"#include <{included}>",)

    def files(self, read: Callable[[str], str | None]) -> list[str]:
        """Those that declare its intrinsics."""
        found = [self.name]
        for file in found:
            found += (name for name in _INCLUDE.findall(read(file) or "") if name not in found)
        return list(dict.fromkeys(found))

    def included_for(self, file: str, text: str) -> str:
        """The header that a user includes for a name in that file."""
        return self.name

    def checking_features(self, machine: Machine, records: RecordSet | None) -> Sequence[str]:
        """Those that clang needs before it declares every name, and checks a call of it."""
        return ()

    def requirement(self, name: str) -> str:
        """What a name needs, beyond what clang says."""
        return ""

    def flags(self, options: Sequence[str]) -> Sequence[str]:
        return options

    def with_valid_types(self, text: str) -> str:
        """Where clang prints a type in a way that it does not read."""
        return text

    def public_type(self, type_name: str) -> str:
        """The documented type for one that the header's macros cast to."""
        return type_name

    def untyped_parameter(self, name: str, position: int) -> str:
        """The type of a macro's parameter where its expansion does not show any."""
        return "int"

    def origins(self, records: RecordSet, declared: Sequence[Declared]) -> Mapping[str, Origin]:
        """By name. It may hold names that clang does not declare."""
        return {}

    def undeclared(self, records: RecordSet, dump: Dump) -> Iterator[Declared]:
        """The names that the compiler declares when they are first used."""
        yield from ()

    def widened(self, requires: str, name: str, declarations: Sequence[Declaration]) -> str:
        """The requirement that it was compiled with, and what else would do."""
        return requires

    def kin(self, name: str) -> tuple[str, Kin]:
        """Its family, and its place there."""
        return "", Kin(name)

    def element_type(self, element: str) -> str:
        """As lists name it for all targets, such as `i8`; empty where it is none."""
        found = re.match(r"(?:[iufp]|bf|mf|s)\d+", element)
        return re.sub("^s", "i", found[0]) if found else ""

    def to_compile(self, declared: Sequence[Declared]) -> Iterator[tuple[Declared, Overload]]:
        """An overloaded name's usual types come first."""
        for each in declared:
            overloads = sorted(each.overloads, key=self.oddity)
            yield from ((each, one) for one in overloads[: 1 if overloads[0].builtin else _MOST_OVERLOADS])

    def likenesses(self, declaration: Declaration) -> Sequence[str]:
        """A name can borrow the code of another of its builtin that shares one. The best comes first."""
        return ("",)

    def from_variant(self, variant: Variant) -> Sequence[Variant]:
        """It and those after it. One that `undeclared` made counts as the first."""
        return self.variants[self.variants.index(variant) if variant in self.variants else 0 :]

    def oddity(self, overload: Overload) -> tuple[int, bool, int, int]:
        """The least odd overload stands for its name."""
        types = [overload.declaration.returns, *overload.declaration.types]
        is_usual = any(map(_USUAL_ELEMENT.search, types[:2]))
        variant = len(self.variants) - len(self.from_variant(overload.variant))
        return variant, not is_usual, len(set(types)), len(types)

    def timed_records(self, line: Line, code: Sequence[Line]) -> tuple[str, ...]:
        """The first of these that exists has the timing of one line of the code."""
        return (line.record,)


def record_place(record: Record) -> Place:
    """The statement that makes it, which is not the one in a multiclass."""
    return Place(record.origin[0].path, record.origin[0].line)


def kin_by_parts(name: str, parts: Sequence[str], element: str, policy: str, width: str = "") -> Kin:
    """Sorts a name's parts by two patterns. Those that fit neither are its form."""
    elements = [part for part in parts if re.fullmatch(element, part)]
    policies = [part for part in parts if re.fullmatch(policy, part)]
    form = (part for part in parts if part not in elements and part not in policies)
    return Kin(name, "_".join(form), "_".join(elements), width, "_".join(policies))
