"""OpenCL's code and the ports of C intrinsics, against a run of the tool on each source alone."""

import random
import re
from collections.abc import Iterator

from webref.model.intrinsics.c_intrinsics import Ported
from webref.model.intrinsics.opencl import LibraryUse, OpenclCode
from webref.model.source.corpus import OPENCL
from webref.sources.libclc import install_libclc
from webref.tools.libclc import installed_libclc
from webref.verify.bench import Bench
from webref.verify.checks.compiled import agrees_alone
from webref.verify.result import Result

_SAMPLE = 30
_COVERED = 0.9  # of the builtins that the library defines


def opencl_code(bench: Bench) -> Iterator[Result]:
    snapshot = bench.snapshot
    for use in snapshot.facts.all(LibraryUse):
        triple, facts = snapshot.unit(use.unit).known_target.triple, snapshot.facts.all(OpenclCode, use.unit)
        if not installed_libclc(triple, bench.major):
            install_libclc(bench.major, bench.report)
        library = installed_libclc(triple, bench.major)
        if library is None or library.version != use.version:
            yield Result("OpenCL code", use.unit, "clang", not_run=f"libclc {use.version} is not at hand")
            continue
        alone = Result("OpenCL code", use.unit, "clang")
        compilations = [each for fact in facts for each in fact.compilations]
        for each in random.Random(use.unit).sample(compilations, min(_SAMPLE, len(compilations))):
            agrees = agrees_alone(bench, each, library.located(each.arguments))
            alone.expect(agrees, f"{each.instance}: clang gives another result for {each.cpu}")
        yield alone
        symbols = bench.run("llvm-nm", ["--defined-only", "--extern-only", "--demangle", str(library.path)])
        defined = set(re.findall(r"(?m)^\S+ [TW] (\w+)\(", symbols.stdout))
        covered = Result("OpenCL builtins with code", use.unit, "llvm-nm", required=_COVERED)
        first = use.processors[0]
        having = {f.name for f in facts if any(c.cpu == first and c.error is None for c in f.compilations)}
        for name in sorted(defined.intersection(snapshot.entries.names("opencl", OPENCL))):
            covered.expect(name in having, f"{name} has no code for {first}")
        yield covered


def ports(bench: Bench) -> Iterator[Result]:
    for unit in bench.snapshot.manifest.units:
        if facts := bench.snapshot.facts.all(Ported, unit.name):
            result = Result("ported C intrinsics", unit.name, "llc")
            for fact in random.Random(unit.name).sample(facts, min(_SAMPLE, len(facts))):
                for each in fact.compilations:
                    agrees = agrees_alone(bench, each, each.arguments)
                    result.expect(agrees, f"{fact.name}: llc gives another result for {each.cpu}")
            yield result
