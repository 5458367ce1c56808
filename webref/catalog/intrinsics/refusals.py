"""Keeps what llvm-as refuses off the pages. Its rules are C++, and each release adds some."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from webref.catalog.intrinsics.names import some_of
from webref.model.facts import Notice
from webref.model.intrinsics.intrinsic import Intrinsic
from webref.model.source.corpus import INTRINSICS, Provenance
from webref.tools import llvm_as
from webref.tools.runner import run_tool


def without_refused(
    assembler: Path, provenance: Provenance, intrinsics: Sequence[Intrinsic]
) -> Iterator[Intrinsic | Notice]:
    examples = {each.name: each.example for each in intrinsics if each.example}
    refused = llvm_as.refusals(partial(_assemble, assembler), examples)
    # A packaged llvm-as does not know the signatures that a fork has changed.
    knows_tree = provenance.is_release or provenance.tblgen_version.endswith("git")
    undeclared = {name for name, said in refused.items() if knows_tree and llvm_as.faults_declaration(said)}
    for each in intrinsics:
        if each.name in undeclared:
            parameters = tuple(replace(parameter, instance="") for parameter in each.type_parameters)
            yield replace(each, example="", declaration="", type_parameters=parameters)
        else:
            yield replace(each, example="") if each.name in refused else each
    for lost, names in (("declaration or example", undeclared), ("example", refused.keys() - undeclared)):
        if names:
            first = min(names)
            reason = refused[first].partition("\n")[0].rpartition(": error: ")[2]
            text = f"There is no {lost} for {some_of(sorted(names))}"
            yield Notice(INTRINSICS, f"{text}, as llvm-as refuses the one that webref writes: {reason}")


def _assemble(assembler: Path, module: str) -> str:
    done = run_tool(assembler, llvm_as.ARGUMENTS, module)
    return done.stopped or done.stderr or "it crashes" if done.status else ""
