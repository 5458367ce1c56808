"""Intrinsics' names against llvm-tblgen's table, and their example modules against llvm-as."""

import re
from collections.abc import Iterator
from functools import partial

from webref.model.intrinsics.intrinsic import Intrinsic
from webref.model.source.corpus import INTRINSICS
from webref.tools import llvm_as
from webref.verify.bench import Bench
from webref.verify.result import Result

# An array of strings, or from LLVM 20 one string in which each name ends in a null.
_NAME = re.compile(r'^ *"(llvm\.[\w.]+)(?:\\0+)?"', re.MULTILINE)
# LLVM 20 spells a long string as its characters.
_SPELLED_NAME = re.compile(r"^ *('l', 'l', 'v', 'm', '\.', .*)'\\0',", re.MULTILINE)


def run(bench: Bench) -> Iterator[Result]:
    intrinsics = bench.snapshot.facts.all(Intrinsic)
    if any(unit.name == INTRINSICS for unit in bench.snapshot.manifest.units):
        yield _names(bench, intrinsics)
        yield from _examples(bench, intrinsics)


def _names(bench: Bench, intrinsics: list[Intrinsic]) -> Result:
    result = Result("intrinsic names", INTRINSICS, "llvm-tblgen")
    tables = bench.tblgen(bench.snapshot.unit(INTRINSICS), "--gen-intrinsic-impl")
    spelled = (re.sub(r"[', ]", "", characters) for characters in _SPELLED_NAME.findall(tables))
    theirs = {*_NAME.findall(tables), *spelled}
    if not theirs:
        result.not_run = "verify finds no names in the output of --gen-intrinsic-impl"
        return result
    pages, listed = (
        {intrinsic.name for intrinsic in intrinsics},
        set(bench.snapshot.entries.names("intrinsic", INTRINSICS)),
    )
    for name in sorted(theirs | pages | listed):
        problem = "webref lacks it" if name in theirs else "llvm-tblgen has no such intrinsic"
        result.expect(name in theirs and name in pages and name in listed, f"{name}: {problem}")
    return result


def _examples(bench: Bench, intrinsics: list[Intrinsic]) -> Iterator[Result]:
    """Every intrinsic must have a declaration, and llvm-as must accept every example that is shown."""
    formed = Result("intrinsic declarations", INTRINSICS, llvm_as.TOOL)
    accepted = Result("intrinsic examples", INTRINSICS, llvm_as.TOOL)
    errors = llvm_as.refusals(
        partial(_assemble, bench), {each.name: each.example for each in intrinsics if each.example}
    )
    for intrinsic in intrinsics:
        error = errors.get(intrinsic.name, "")
        message = f"{intrinsic.name}: {error.partition(chr(10))[0]}"
        if not intrinsic.declaration:
            formed.expect(False, f"{intrinsic.name}: it has no declaration")
        elif intrinsic.example and not _is_own(intrinsic):
            formed.expect(False, f"{intrinsic.name}: its example does not hold its declaration and a call")
        elif intrinsic.example:
            formed.expect(not llvm_as.faults_declaration(error), message)
        if intrinsic.example:
            accepted.expect(not error, message)
    yield from (formed, accepted)


def _is_own(intrinsic: Intrinsic) -> bool:
    """llvm-as takes any unknown `llvm.` name, and checks a signature only at a call."""
    callees = llvm_as.CALLEE.findall(intrinsic.declaration)
    is_named = len(callees) == 1 and f"{callees[0]}.".startswith(f"{intrinsic.name}.")
    rest = intrinsic.example.replace(intrinsic.declaration, "", 1)
    return is_named and rest != intrinsic.example and f"@{callees[0]}(" in rest


def _assemble(bench: Bench, module: str) -> str:
    done = bench.run(llvm_as.TOOL, llvm_as.ARGUMENTS, module)
    return done.stderr or "it crashes" if done.returncode else ""
