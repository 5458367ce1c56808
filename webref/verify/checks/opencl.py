"""OpenCL builtins and their overloads, against the declarations that clang-tblgen writes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from webref.model.intrinsics.opencl import OpenclBuiltin, Overload, prototype
from webref.model.source.corpus import OPENCL
from webref.verify.bench import Bench
from webref.verify.result import Result

_TOOL = "clang-tblgen"
_HEADER = "--gen-clang-opencl-builtin-header"
# What LLVM 16 has instead: a function that calls each overload. It does not show attributes.
_TESTS = "--gen-clang-opencl-builtin-tests"

_DECLARATION = re.compile(r"(.+?) (?:__ovld ((?:__\w+ )*)|test\d+_)(\w+)\((.*)\)(?:;| \{)")
_ATTRIBUTES = {"__cnfn": "const", "__purefn": "pure", "__conv": "convergent"}


class _Declared(NamedTuple):
    prototype: str
    extensions: tuple[str, ...]
    since: str
    until: str
    attributes: tuple[str, ...]


def run(bench: Bench) -> Iterator[Result]:
    unit = next((unit for unit in bench.snapshot.manifest.units if unit.name == OPENCL), None)
    if unit is None:
        return
    flag = _HEADER if _HEADER in bench.run(_TOOL, ["--help"]).stdout else _TESTS
    theirs = _read_declarations(bench.tblgen(unit, flag, tool=_TOOL))
    ours = {
        builtin.name: Counter(_declared(builtin.name, each, flag == _HEADER) for each in builtin.overloads)
        for builtin in bench.snapshot.facts.all(OpenclBuiltin, OPENCL)
    }
    names = Result("OpenCL names", OPENCL, _TOOL)
    overloads = Result("OpenCL overloads", OPENCL, _TOOL)
    for name in sorted(ours.keys() | theirs.keys()):
        names.compare(f"the builtin {name}", name in ours, name in theirs)
        own, other = ours.get(name, Counter()), theirs.get(name, Counter())
        for declared in own | other:
            overloads.compare(f"the count of {tuple(declared)}", own[declared], other[declared])
    yield names
    yield overloads


def _declared(name: str, overload: Overload, with_attributes: bool) -> _Declared:
    attributes = tuple(sorted(overload.attributes)) if with_attributes else ()
    extensions = tuple(sorted(overload.extensions))
    return _Declared(overload.prototype(name), extensions, overload.since, overload.until or "", attributes)


def _read_declarations(text: str) -> dict[str, Counter[_Declared]]:
    declarations: dict[str, Counter[_Declared]] = defaultdict(Counter)
    guards: list[str] = []
    for line in text.split("\n"):
        if line.startswith("#if"):
            guards.append(line)
        elif line.startswith("#endif"):
            guards.pop()
        elif found := _DECLARATION.fullmatch(line):
            declarations[found[3]][_guarded(found, " ".join(guards))] += 1
    return declarations


def _guarded(declaration: re.Match[str], guard: str) -> _Declared:
    returns, attributes, name, parameters = declaration.groups("")
    bounds = {
        sign: f"{major}.{minor}" for sign, major, minor in re.findall(r"(>=|<) CL_VERSION_(\d)_(\d)", guard)
    }
    return _Declared(
        prototype(returns, name, (re.sub(r" arg\d+", "", parameters),)),
        tuple(sorted(set(re.findall(r"defined\((\w+)\)", guard)))),
        bounds.get(">=", "1.0"),
        bounds.get("<", ""),
        tuple(sorted(_ATTRIBUTES[word] for word in attributes.split())),
    )
