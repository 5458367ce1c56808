"""Legality against llc's whole way from IR, and the statements that set actions against the text."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from webref.model.selection.legality import Actions, Legality, Legalizer, Verdict
from webref.text.lines import decode_text
from webref.verify.bench import Bench
from webref.verify.result import Result

_INTEGERS = {"i16": "16", "i32": "32", "i64": "64"}
_FLOATS = {"half": "16", "float": "32", "double": "64"}
_OPERATIONS = (
    *product(("add", "sub", "mul", "udiv", "srem", "and", "xor"), _INTEGERS.items()),
    *product(("fadd", "fsub", "fmul", "fdiv", "frem"), _FLOATS.items()),
)
_FROM_IR = (
    *("-O0", "-global-isel", "-start-before=irtranslator", "-stop-after=legalizer"),
    *("-global-isel-abort=2", "-pass-remarks-missed=gisel-"),
)
_BODY = re.compile(r"^name: +(\w+)\n(?:.*\n)*?body: +\|\n((?: .*\n|\n)*)", re.MULTILINE)
_REMARK = re.compile(r"unable to (.*) \(in function: (\w+)\)")
_PLAIN_CALL = re.compile(r"\s*setOperationAction\((\w*ISD::\w+)\s*,")
_SWITCHED_OFF = re.compile(r"/\*.*?\*/|^#if 0\b.*?^#endif|^#define.*?(?<!\\)$", re.DOTALL | re.MULTILINE)


def run(bench: Bench) -> Iterator[Result]:
    facts = bench.snapshot.facts
    for unit in bench.snapshot.manifest.units:
        if actions := facts.all(Actions, unit.name):
            yield check_actions(bench, unit.name, actions)
    for legalizer in facts.all(Legalizer):
        if legalizer.arguments:
            yield check_legality(bench, legalizer, facts.all(Legality, legalizer.unit))


def check_actions(bench: Bench, unit: str, facts: Sequence[Actions]) -> Result:
    result = Result("operation actions", unit, "the source")
    stored = {(fact.name, each.place.path, each.place.line) for fact in facts for each in fact.statements}
    for path in sorted({path for _, path, _ in stored}):
        text = decode_text(bench.snapshot.files.read(path) or b"")
        live = _SWITCHED_OFF.sub(lambda found: "\n" * found[0].count("\n"), text)
        for line, content in enumerate(live.split("\n"), 1):
            if call := _PLAIN_CALL.match(content):
                result.expect((call[1], path, line) in stored, f"{call[1]} lacks {path}:{line}")
    return result


def check_legality(bench: Bench, legalizer: Legalizer, facts: Sequence[Legality]) -> Result:
    """Here the IR translator writes the instruction, and its operands come from loads."""
    result, by_opcode = Result("legality", legalizer.unit, "llc"), {fact.name: fact for fact in facts}
    module = "".join(_function(operation, type_) for operation, (type_, _) in _OPERATIONS)
    for column, (cpu, arguments) in enumerate(legalizer.arguments.items()):
        done = bench.run("llc", [*arguments[: arguments.index("-x")], *_FROM_IR], module)
        bodies = dict(_BODY.findall(done.stdout))
        errors = {name: error for error, name in _REMARK.findall(done.stderr)}
        for operation, (type_, bits) in _OPERATIONS:
            name, opcode = f"{operation}_{type_}", f"G_{operation.upper()}"
            trials = by_opcode[opcode].trials if opcode in by_opcode else ()
            trial = next((each for each in trials if each.types[0][1:] == bits), None)
            at = trial.chosen[column] if trial else None
            # A target can also fail on the loads and the store.
            if (
                trial
                and at is not None
                and name in bodies
                and f" = {opcode} " in errors.get(name, f" = {opcode} ")
            ):
                verdict = trial.verdicts[at]
                is_same = _agrees(verdict, opcode, bits, bodies[name], has_failed=name in errors)
                result.expect(is_same, f"{opcode} of {bits} bits on {cpu}: webref has {verdict}")
    if not result.checked and bodies:
        result.not_run, result.applies = "its GlobalISel cannot yet compile a load and a store", False
    return result


def _function(operation: str, type_: str) -> str:
    return f"""define void @{operation}_{type_}() {{
  %a = load volatile {type_}, ptr null
  %b = load volatile {type_}, ptr null
  %c = {operation} {type_} %a, %b
  store volatile {type_} %c, ptr null
  ret void
}}
"""


def _agrees(verdict: Verdict, opcode: str, bits: str, body: str, *, has_failed: bool) -> bool:
    if has_failed or verdict.outcome == "fails":
        return has_failed == (verdict.outcome == "fails")
    is_kept = re.search(rf"\([sif]{bits}\) = {opcode} ", body) is not None
    if verdict.outcome == "legal":
        return is_kept
    names = [*(step.opcode for step in verdict.becomes), *verdict.calls]
    return all(name in body for name in names) and (opcode in names or not is_kept)
