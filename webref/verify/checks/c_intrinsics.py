"""The C intrinsics against Clang's tests: their names, their types, and the IR intrinsics that they call."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from webref.model.intrinsics.c_intrinsics import CIntrinsic, CIntrinsics
from webref.model.intrinsics.compiled import Compiled
from webref.model.source.corpus import Tree
from webref.sources.locate import open_source
from webref.sources.request import Request
from webref.verify.assembler import REFUSED_LINE
from webref.verify.bench import Bench
from webref.verify.checks.compiled import check_alone
from webref.verify.clang_tests import FOLDER, SUITES, Suite, Tested, tested_names
from webref.verify.result import Result

_TESTS = "Clang's tests"
_TYPES_SAMPLED = 3_000
# These only move values to and from the intrinsic that a test is about.
_INCIDENTAL = re.compile(r"llvm\.(?:lifetime|memcpy|vector\.(?:insert|extract)|.*svbool)")

_Members = Mapping[str, CIntrinsic]


def run(bench: Bench) -> Iterator[Result]:
    for unit in (unit.name for unit in bench.snapshot.manifest.units):
        pages = bench.snapshot.facts.all(CIntrinsics, unit)
        members = {member.name: member for page in pages for member in reversed(page.members)}
        if members:
            yield _check_alone(bench, unit, members)
            for suite in (suite for suite in SUITES if suite.unit == unit):
                yield from _check_suite(bench, suite, members)


def _check_suite(bench: Bench, suite: Suite, members: _Members) -> Iterator[Result]:
    tree = _tree_with_tests(bench)
    tested = tested_names(tree, suite) if tree else {}
    names = Result(f"{suite.title} names", suite.unit, _TESTS, required=0.99)
    for name in tested:
        names.expect(name in members, f"{name} has no page")
    if not tested:
        names.not_run = f"it needs {FOLDER}, which a release has, and a snapshot made with --all-files"
    yield names
    if held := {name: each for name, each in tested.items() if name in members}:
        yield check_types(bench, suite, members, held)
        yield check_code(suite, [members[name] for name in held])
        yield check_intrinsics(suite, members, held)


def _tree_with_tests(bench: Bench) -> Tree | None:
    files, provenance = bench.snapshot.files, bench.snapshot.manifest.provenance
    if files.walk(FOLDER):
        return files
    is_release = provenance.is_release and provenance.llvm_version
    return open_source(Request(provenance.llvm_version or ""), bench.report).tree if is_release else None


def check_types(bench: Bench, suite: Suite, members: _Members, tested: Mapping[str, Tested]) -> Result:
    """clang says whether two spellings are one type."""
    result = Result(f"{suite.title} declarations", suite.unit, _TESTS, suite.alike)
    plain = [
        name for name, each in tested.items() if each.function_type and len(members[name].declarations) == 1
    ]
    sample = random.Random(suite.title).sample(plain, min(len(plain), _TYPES_SAMPLED))
    headers = sorted({members[name].header for name in sample})
    lines = [f"#include <{header}>" for header in ("stddef.h", "stdint.h", *headers)]
    first = len(lines) + 1
    for name in sample:
        types = f"{members[name].declarations[0].text('')}, {tested[name].function_type}"
        lines.append(f'_Static_assert(__builtin_types_compatible_p({types}), "");')
    model = next((each for name in sample for each in members[name].compiled if not each.error), None)
    if model:
        checking = [*model.arguments, "-fsyntax-only", "-ferror-limit=0"]
        refused = set(map(int, REFUSED_LINE.findall(bench.run("clang", checking, "\n".join(lines)).stderr)))
        for number, name in enumerate(sample, first):
            ours = members[name].declarations[0].text(name)
            result.expect(number not in refused, f"{ours}, but its test has {tested[name].function_type}")
    return result


def check_code(suite: Suite, members: list[CIntrinsic]) -> Result:
    """Where not every name is compiled, each operation must be for one type."""
    title, required = ("code", 0.95) if suite.is_compiled_whole else ("operations' code", 1.0)
    result = Result(f"{suite.title} {title}", suite.unit, _TESTS, required)
    compiles: dict[str, bool] = defaultdict(bool)
    for member in members:
        key = member.name if suite.is_compiled_whole else member.family
        compiles[key] |= any(each.error is None for each in member.compiled)
    for key, has_code in compiles.items():
        result.expect(has_code, f"{key} has no code")
    return result


def check_intrinsics(suite: Suite, members: _Members, tested: Mapping[str, Tested]) -> Result:
    """A CHECK line can have more of a name than webref, which leaves out the types, or less."""
    result = Result(f"{suite.title} IR intrinsics", suite.unit, _TESTS, required=0.99)
    for name, each in tested.items():
        wanted = [x for x in each.intrinsics if not _INCIDENTAL.match(x) and not re.match(suite.unrelated, x)]
        ours = members[name].intrinsics
        if wanted:
            agrees = any(f"{x}.".startswith(f"{own}.") or own.startswith(x) for x in wanted for own in ours)
            result.expect(agrees, f"{name}: its test checks for {min(wanted)}, webref has {', '.join(ours)}")
    return result


def _check_alone(bench: Bench, unit: str, members: _Members) -> Result:
    facts = [
        Compiled(unit=unit, name=name, compilations=m.compiled, processors=()) for name, m in members.items()
    ]
    result = check_alone(bench, unit, facts)
    result.check = "C intrinsics alone"
    return result
