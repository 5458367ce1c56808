"""The names of each target's builtins, against those that clang knows."""

import re
from collections.abc import Iterator

from webref.model.intrinsics.intrinsic import Builtin
from webref.model.source.corpus import Unit
from webref.verify.assembler import why_not_comparable
from webref.verify.bench import Bench
from webref.verify.result import Result

_TOOL = "clang"
# Naming a builtin without calling it is another error, whatever features it needs.
_UNDECLARED = re.compile(r"error: use of undeclared identifier '(\w+)'")
_ARGUMENTS = ("-fsyntax-only", "-fms-extensions", "-ferror-limit=0", "-fno-spell-checking", "-x", "c", "-")
_CONTROL = "__builtin_webref_has_no_such_name"


def run(bench: Bench) -> Iterator[Result]:
    for unit in bench.snapshot.manifest.units:
        # Those that need a header are not known before it is included.
        builtins = [each for each in bench.snapshot.facts.all(Builtin, unit.name) if not each.header]
        if unit.known_target.triple and builtins:
            yield _check(bench, unit, [each.name for each in builtins])


def _check(bench: Bench, unit: Unit, names: list[str]) -> Result:
    result = Result("builtin names", unit.name, _TOOL, not_run=why_not_comparable(bench, unit))
    if result.not_run:
        return result
    source = "void f(void) {\n" + "".join(f"(void){name};\n" for name in (*names, _CONTROL)) + "}\n"
    errors = bench.run(_TOOL, [f"--target={unit.known_target.triple}", *_ARGUMENTS], source).stderr
    unknown = set(_UNDECLARED.findall(errors))
    if _CONTROL not in unknown:
        result.not_run = f"{_TOOL} does not read the names: {errors.partition(chr(10))[0]}"
        return result
    for name in names:
        result.expect(name not in unknown, f"{name}: {_TOOL} has no such builtin")
    return result
