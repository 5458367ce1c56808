"""X86's processors against llc, as its assembler accepts every instruction on every processor.

llc must emit only instructions that webref gives the processor. And where it compiles an intrinsic for one
processor but refuses it for another, webref must not give the second the instruction that the first got.
"""

import random
import re
from collections.abc import Iterator
from itertools import product

from webref.model.intrinsics.intrinsic import BY_PATTERN, Intrinsic, IntrinsicSelection
from webref.model.source.corpus import INTRINSICS, Unit
from webref.queries.instructions.target import Target, target_of
from webref.verify.assembler import why_not_comparable
from webref.verify.bench import Bench
from webref.verify.disassembler import RECORD
from webref.verify.result import Result

UNIT = "X86"
_SAMPLED_INTRINSICS = 60
_SAMPLED_PROCESSORS = 30
_LONG_MODE = "64-bit"

# Each type, and how an intrinsic's name spells it.
_INTEGERS = {"i32": "i32", "i64": "i64", "<16 x i8>": "v16i8", "<8 x i32>": "v8i32", "<8 x i64>": "v8i64"}
_FLOATS = {"float": "f32", "double": "f64", "<8 x float>": "v8f32", "<8 x double>": "v8f64"}
# Each takes %a and %b, and gives %r. T is their type, S its spelling, and C the type of a comparison.
_ON_INTEGERS = (
    "%r = mul T %a, %b",
    "%r = shl T %a, %b",
    "%n = sub T zeroinitializer, %a\n%r = and T %n, %a",
    "%c = icmp slt T %a, %b\n%r = select C %c, T %a, T %b",
    "%r = call T @llvm.ctpop.S(T %a)",
    "%r = call T @llvm.ctlz.S(T %a, i1 false)",
)
_ON_FLOATS = (
    "%r = fdiv T %a, %b",
    "%r = call T @llvm.fmuladd.S(T %a, T %b, T %b)",
    "%r = call T @llvm.floor.S(T %a)",
)
_CALL = re.compile(r"call (.+? @[\w.]+\(.*\))")


def check_processors(bench: Bench, unit: Unit, intrinsics: int = _SAMPLED_INTRINSICS) -> Result:
    target = target_of(bench.snapshot, unit.name)
    result = Result("availability", unit.name, "llc", not_run=why_not_comparable(bench, unit))
    if target.is_unresolved:
        result.not_run = result.not_run or "the snapshot does not say which processors have an instruction"
    if not result.not_run:
        chance, names = random.Random(0), list(target.processors)
        for processor in chance.sample(names, min(len(names), _SAMPLED_PROCESSORS)):
            records = _compiled(bench, target, processor, _operations())
            result.expect(records is not None, f"llc refuses plain operations on {processor}")
            _expect_present(result, target, processor, records or set())
        for record, module in _sampled_intrinsics(bench, chance, intrinsics):
            _check_intrinsic(bench, result, target, record, module, chance)
    return result


def _check_intrinsic(
    bench: Bench, result: Result, target: Target, record: str, module: str, chance: random.Random
) -> None:
    gate = target.gate(target.forms[record])
    having = gate.processors
    with_long_mode = [name for name, each in target.processors.items() if _LONG_MODE in each.modes]
    if present := [name for name in with_long_mode if name in having]:
        # The example can be at fault, so a refusal counts only if another processor does compile it.
        richest = max(present, key=lambda name: len(target.holders.ever[name]))
        tried = dict.fromkeys((chance.choice(present), richest))
        compiled = {name: _compiled(bench, target, name, module) for name in tried}
        for name, records in compiled.items():
            _expect_present(result, target, name, records or set())
            if any(record in (found or ()) for found in compiled.values()):
                result.expect(records is not None, f"{record} on {name}: webref has it, llc cannot select it")
    # Where LLVM states no feature, as for shadow stacks, llc emits the instruction for any processor.
    is_stated = not any(predicate.note for predicate in target.predicates_named(gate.predicates))
    if is_stated and (absent := [name for name in with_long_mode if name not in having]):
        name = chance.choice(absent)
        is_emitted = record in (_compiled(bench, target, name, module) or ())
        result.expect(not is_emitted, f"{record} on {name}: llc emits it, webref rules it out")


def _expect_present(result: Result, target: Target, processor: str, records: set[str]) -> None:
    for record in sorted(records & target.forms.keys()):
        is_there = processor in target.gate(target.forms[record]).processors
        result.expect(is_there, f"{record} on {processor}: llc emits it, webref rules it out")


def _compiled(bench: Bench, target: Target, processor: str, module: str) -> set[str] | None:
    """The records that llc emits; None where it fails."""
    triple = "x86_64" if _LONG_MODE in target.processors[processor].modes else "i686"
    done = bench.run("llc", [f"-mtriple={triple}", f"-mcpu={processor}", "-asm-show-inst", "-o", "-"], module)
    return None if done.returncode else set(RECORD.findall(done.stdout))


def _sampled_intrinsics(bench: Bench, chance: random.Random, count: int) -> Iterator[tuple[str, str]]:
    """A record that a pattern selects an intrinsic to, and a module that calls the intrinsic."""
    selections = sorted(bench.snapshot.facts.all(IntrinsicSelection, UNIT), key=lambda each: each.name)
    patterned = [each for each in selections if each.choices and each.choices[0].how == BY_PATTERN]
    for selection in chance.sample(patterned, min(count, len(patterned))):
        intrinsic = bench.snapshot.facts.get(Intrinsic, INTRINSICS, selection.name)
        if intrinsic and intrinsic.example:
            # An example passes its operands in registers, and the names of forms on memory have an `m`.
            record = min(selection.choices[0].records, key=lambda name: ("m" in name, len(name)))
            yield record, intrinsic.example


def _operations() -> str:
    """A module with a function for each operation on each of its types."""
    pairs = [*product(_INTEGERS, _ON_INTEGERS), *product(_FLOATS, _ON_FLOATS)]
    functions, declarations = [], set[str]()
    for number, (name, body) in enumerate(pairs):
        words = {"T": name, "C": re.sub(r"\w+(?=>?$)", "i1", name), "S": {**_INTEGERS, **_FLOATS}[name]}
        text = f"define T @f{number}(T %a, T %b) {{\n{body}\nret T %r\n}}".translate(str.maketrans(words))
        functions.append(text)
        declarations.update("declare " + re.sub(r" (%\w|false)", "", call) for call in _CALL.findall(text))
    return "\n".join([*functions, *sorted(declarations)])
