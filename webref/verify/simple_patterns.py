"""Has llc select single operations, and compares that with the first pattern that applies."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webref.model.intrinsics.compiled import Compiled, subject
from webref.model.selection.patterns import Pattern, PatternTables, Term
from webref.queries.selection.stored import patterns_of
from webref.verify.bench import Bench
from webref.verify.result import Result

_SAMPLE = 60  # for each processor
_INSTRUCTIONS = {
    **{name.upper(): name for name in ("add", "sub", "mul", "and", "or", "xor", "shl", "sdiv", "udiv")},
    **{name.upper(): name for name in ("fadd", "fsub", "fmul", "fdiv")},
    "SRL": "lshr",
    "SRA": "ashr",
}
# With the number of their operands.
_INTRINSICS = {
    **{name.upper(): (name, 1) for name in ("ctpop", "bswap", "bitreverse")},
    **{f"F{name.upper()}": (name, 1) for name in ("sqrt", "floor", "ceil", "trunc")},
    **{name.upper(): (name, 2) for name in ("smin", "smax", "umin", "umax")},
    "FMA": ("fma", 3),
}
_TYPE = re.compile(r"(?:v(\d+))?(i\d\d+|i8|f16|f32|f64)")
_FLOATS = {"f16": "half", "f32": "float", "f64": "double"}
# The arguments of a GPU's plain function differ between lanes.
_KNOWN_TESTS = {"return N->isDivergent();": True, "return !N->isDivergent();": False}
_BY_CPP = "C++ rewrites or selects the node before any of its patterns is tried"


class _Case(NamedTuple):
    node: str
    type: str
    possible: list[Pattern]  # up to the first that surely applies
    others: set[str]  # the instructions of the node's other patterns for that type


def check_simple_patterns(bench: Bench, tables: PatternTables) -> Result:
    """A target's C++ can also choose an instruction that a later pattern has."""
    result = Result("first patterns", tables.unit, "llc", required=0.95)
    example = bench.snapshot.facts.get(Compiled, tables.unit, subject("ir", "add"))
    plain = (each for each in (example.compilations if example else ()) if not (each.mode or each.features))
    commands = {each.cpu: each.arguments for each in plain if each.error is None}
    for cpu, arguments in commands.items():
        cases = list(_cases(bench, tables, cpu))
        sample = random.Random(cpu).sample(cases, min(_SAMPLE, len(cases)))
        for case, selected in zip(sample, _selected(bench, arguments, sample), strict=True):
            if any(selected.issuperset(pattern.instructions) for pattern in case.possible):
                result.expect(True, "")
            elif others := selected & case.others:
                wanted, got = " ".join(case.possible[0].instructions), " ".join(sorted(others))
                result.expect(False, f"{case.node} of {case.type} on {cpu}: webref has {wanted}, llc {got}")
            else:
                result.excuse(_BY_CPP)
    if not result.checked:
        result.applies, result.not_run = False, "llc compiles none of its simple patterns"
    return result


def _cases(bench: Bench, tables: PatternTables, cpu: str) -> Iterator[_Case]:
    for node in (*_INSTRUCTIONS, *_INTRINSICS):
        simple = [p for p in patterns_of(bench.snapshot, tables.unit, f"ISD::{node}") if _is_simple(p)]
        for name in filter(_TYPE.fullmatch, dict.fromkeys(pattern.source.types[0] for pattern in simple)):
            own, possible = [pattern for pattern in simple if pattern.source.types[0] == name], []
            for pattern in own:
                if (applies := _applies(tables, pattern, cpu)) is not False:
                    possible.append(pattern)
                if applies:
                    break
            if possible:
                others = {each for pattern in own for each in pattern.instructions[:1]}
                yield _Case(node, name, possible, others)


def _is_simple(pattern: Pattern) -> bool:
    """Its operands are any values, if need be with the modifiers that a ComplexPattern takes off them."""
    operands: Sequence[Term] = pattern.source.operands if pattern.source.role == "operation" else ()
    is_plain = all(each.role in ("value", "complex") for each in operands)
    return bool(is_plain and pattern.instructions and pattern.source.types)


def _applies(tables: PatternTables, pattern: Pattern, cpu: str) -> bool | None:
    """None where C++ decides."""
    gate = tables.gates[pattern.gate]
    verdicts = [_KNOWN_TESTS.get(tables.tests[name].cpp) for name in pattern.tests]
    if cpu not in gate.processors or False in verdicts:
        return False
    return None if gate.undecided or gate.mode or None in verdicts else True


def _selected(bench: Bench, arguments: Sequence[str], cases: Sequence[_Case]) -> list[set[str]]:
    """The words of each one's machine code after selection; none where llc fails."""
    declarations = {line for case in cases for line in _function(case, 0)[1:]}
    text = "\n".join(
        (*(_function(case, number)[0] for number, case in enumerate(cases)), *sorted(declarations))
    )
    done = bench.run("llc", [*arguments, "-stop-after=finalize-isel"], text)
    if done.returncode == 0:
        bodies = re.findall(r"^body: .*?^\.\.\.", done.stdout, re.MULTILINE | re.DOTALL)
        return [set(re.findall(r"\w+", body)) for body in bodies]
    if len(cases) < 2:
        return [set() for _ in cases]
    half = len(cases) // 2
    return _selected(bench, arguments, cases[:half]) + _selected(bench, arguments, cases[half:])


def _function(case: _Case, number: int) -> list[str]:
    """Its definition, and any declaration that it needs."""
    lanes, scalar = _TYPE.findall(case.type)[0]
    element = _FLOATS.get(scalar, scalar)
    written = f"<{lanes} x {element}>" if lanes else element
    name, count = _INTRINSICS.get(case.node, ("", 2))
    parameters = ", ".join(f"{written} %x{at}" for at in range(count))
    callee = f"{written} @llvm.{name}.{case.type}({parameters})"
    operation = f"call {callee}" if name else f"{_INSTRUCTIONS[case.node]} {written} %x0, %x1"
    definition = f"define {written} @f{number}({parameters}) {{\n  %r = {operation}\n  ret {written} %r\n}}"
    return [definition, f"declare {callee}"] if name else [definition]
