"""Looks for constants with which a call gives the instruction that its builtin is named after.

Where a call becomes plain IR, as a shuffle does, llc picks the cheapest instruction for its constant.
"""

from collections import defaultdict
from collections.abc import Sequence

from webref.compiler.clang.calls import Call
from webref.compiler.clang.compiling import CallCompiler, Outcome
from webref.compiler.targets.backend import Setup


def in_general_form(
    compiler: CallCompiler, calls: Sequence[Call], outcomes: Sequence[Outcome | None]
) -> list[Call]:
    """Takes an outcome of each call. A call keeps its constants unless others do better."""
    found = list(calls)
    poor = {at: outcome for at, outcome in enumerate(outcomes) if outcome and _is_poor(compiler, outcome)}
    for value in compiler.language.general_constants:
        by_setup: dict[Setup, dict[int, Call]] = defaultdict(dict)
        for at, outcome in poor.items():
            if _is_allowed(outcome.call, int(value, 0)):
                by_setup[outcome.setup][at] = outcome.call.passing({_last_constant(outcome.call): value})
        for setup, tried in by_setup.items():
            for at, other in zip(tried, compiler.compile(list(tried.values()), [setup]), strict=True):
                if other and _has_own_instruction(compiler, other):
                    found[at] = calls[at].passing(other.call.values)
                    del poor[at]
    return found


def _is_poor(compiler: CallCompiler, outcome: Outcome) -> bool:
    has_constant = _last_constant(outcome.call) >= 0
    is_plain_ir = outcome.compilation.error is None and "@llvm." not in outcome.ir
    return has_constant and is_plain_ir and not _has_own_instruction(compiler, outcome)


def _has_own_instruction(compiler: CallCompiler, outcome: Outcome) -> bool:
    builtins, names = outcome.call.builtins or (outcome.call.name,), outcome.answer or ()
    return any(compiler.language.is_named_after(builtin, name) for builtin in builtins for name in names)


def _last_constant(call: Call) -> int:
    return max((at for at, each in enumerate(call.declaration.parameters) if each.is_constant), default=-1)


def _is_allowed(call: Call, value: int) -> bool:
    bounds = call.declaration.parameters[_last_constant(call)].range
    return bounds is None or bounds[0] <= value <= bounds[1]
