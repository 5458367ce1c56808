"""What llc and clang say of their options."""

import re
from collections.abc import Iterator
from typing import ClassVar

from msgspec import Struct

from webref.compiler.answers import answer_of
from webref.compiler.workshop import Workshop
from webref.model.codegen.options import OptionValue
from webref.model.facts import Fact
from webref.tools.runner import DEFAULT_LIMITS

_ROW = re.compile(r"^ {2,6}(?:--?(\w[^\s=\[]*)(?:\[?[= ]<([^\n]*?)>\S*)?|=(\S*)) +- ?(.*)", re.MULTILINE)
_DEFAULT = re.compile(r"^ +--?(\S+) += (.*?) *\(default: (.*)\)$", re.MULTILINE)
_CLANG_HELP = ("-mllvm", "--help-list-hidden", "-fsyntax-only", "-x", "c", "-")


class ListedOption(Struct):
    description: str  # its first line
    argument: str
    values: list[OptionValue]
    default: str | None = None  # a switch's is 0 or 1


class OptionListing(Fact, kw_only=True):
    """Handed from one job to the next, and not kept in the snapshot."""

    kind: ClassVar[str] = "option-listing"
    llc: dict[str, ListedOption]
    clang: frozenset[str] | None


def list_options(workshop: Workshop) -> Iterator[OptionListing]:
    llc, clang = workshop.llc.tool, workshop.clang
    listed = read_help(answer_of(llc, ["--help-list-hidden"], "", DEFAULT_LIMITS).stdout)
    arguments = [*workshop.setups[0].llc_arguments, "-print-all-options", "-filetype=null"]
    for name, value, default in _DEFAULT.findall(answer_of(llc, arguments, "", DEFAULT_LIMITS).stdout):
        if name in listed:
            # One that is kept in a variable of its own has no default but that variable's value.
            listed[name].default = value if default == "*no default*" else default or None
    in_clang = clang and read_help(answer_of(clang, _CLANG_HELP, "", DEFAULT_LIMITS).stdout)
    yield OptionListing(unit="", name="", llc=listed, clang=frozenset(in_clang) if in_clang else None)


def read_help(text: str) -> dict[str, ListedOption]:
    options: dict[str, ListedOption] = {}
    values: list[OptionValue] = []
    for name, argument, value, description in _ROW.findall(text):
        if name:
            values = []
            options[name] = ListedOption(description.strip(), argument, values)
        else:
            values.append(OptionValue("" if value == "<empty>" else value, description.strip()))
    return options
