"""One instance of an intrinsic: its declaration, and a small module that calls it."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from webref.catalog.intrinsics import ir_types
from webref.catalog.intrinsics.attributes import Properties
from webref.catalog.intrinsics.ir_types import IrType
from webref.catalog.intrinsics.slots import Slot
from webref.catalog.intrinsics.types import Instance, instantiate
from webref.catalog.intrinsics.verifier_rules import Rule, rule_for

_SCALABLE = re.compile(r"llvm\.(?:aarch64\.s[vm]e|riscv\.(?:sf\.|th\.)?v)")
_USUAL = {
    "Any": ("i32",),
    "iAny": ("i32", "v4i32"),
    "fAny": ("f32", "v4f32"),
    "vAny": ("v4i32",),
    "iPTRAny": ("p0", "v4p0"),
}
_MOST_VARIED = 4
_DROPPED = "\n; IR has no type for {0}, so LLVM leaves each {0} out. These are the types that it accepts.\n"
# Only an intrinsic can take or return these, so the example's function cannot pass them on.
_CONSTANTS = {"token": "none", "metadata": "!{}", "x86_amx": "%tile"}
_TILE = "%tile = bitcast <256 x i32> zeroinitializer to x86_amx"


@dataclass(frozen=True)
class Example:
    instance: Instance
    declaration: str
    module: str


def write_example(
    name: str,
    slots: tuple[Slot, ...],
    result_count: int,
    names: Sequence[str],
    properties: Properties,
    seen: Sequence[str],
    typed_pointers: bool,
) -> Example | None:
    """`seen` has calls and declarations from tests and manuals. The plainest whose types fit lends them, as
    those are sure to make sense together."""
    rule = rule_for(name, typed_pointers)
    if dropped := next((slot.dropped for slot in slots if slot.dropped), ""):
        slots = tuple(slot for slot in slots if not slot.dropped)
        result_count, names = min(result_count, len(slots)), [""] * len(slots)
        rule = replace(rule, after=_DROPPED.format(dropped))
    suffixes = [rule.types] if rule.types else sorted((_suffix(name, call) for call in seen), key=_rarity)
    instances = (_written_instance(slots, suffix, typed_pointers) for suffix in suffixes)
    is_scalable = _SCALABLE.match(name) is not None
    instance = next(filter(None, instances), None) or _usual_instance(slots, is_scalable, typed_pointers)
    return example_of(name, instance, result_count, names, properties, rule) if instance else None


def example_of(
    name: str, instance: Instance, result_count: int, names: Sequence[str], properties: Properties, rule: Rule
) -> Example:
    results, parameters = instance.types[:result_count], instance.types[result_count:]
    result = results[0].text if result_count == 1 else "{ " + ", ".join(r.text for r in results) + " }"
    result, callee = result if results else "void", f"@{name}{instance.suffix}"
    declared = (found.text + " immarg" * properties.is_constant(at) for at, found in enumerate(parameters))
    declaration = f"declare {result} {callee}({', '.join(declared)})"
    caller = _caller(result, callee, parameters, _values(parameters, names, properties, rule), rule)
    return Example(instance, declaration, f"{declaration}\n\n{caller}{rule.after}")


def _suffix(name: str, call: str) -> str:
    return call.partition(f"@{name}.")[2].partition("(")[0]


def _rarity(suffix: str) -> tuple[bool, int]:
    return "32" not in suffix, len(suffix)


def _written_instance(slots: tuple[Slot, ...], suffix: str, typed_pointers: bool) -> Instance | None:
    chosen = [ir_types.named(part, typed_pointers) for part in suffix.split(".")]
    count = sum(bool(slot.any) for slot in slots)
    known = list(filter(None, chosen))
    return instantiate(slots, known[:count], typed_pointers) if len(known) == len(chosen) >= count else None


@lru_cache(maxsize=4096)
def _usual_instance(slots: tuple[Slot, ...], is_scalable: bool, typed_pointers: bool) -> Instance | None:
    """Scalars where they will do, and vectors where another type is made from their elements."""
    count = math.lcm(*(slot.parts for slot in slots if slot.parts))
    options = [list(_usual_types(slot, count, is_scalable, typed_pointers)) for slot in slots if slot.any]
    options[_MOST_VARIED:] = [types[:1] for types in options[_MOST_VARIED:]]
    return next(
        filter(None, (instantiate(slots, chosen, typed_pointers) for chosen in product(*options))), None
    )


def _usual_types(slot: Slot, parts: int, is_scalable: bool, typed_pointers: bool) -> Iterator[IrType]:
    """A vector has `parts` times the usual length, so that it can be cut into as many."""
    for found in filter(None, (ir_types.named(name, typed_pointers) for name in _USUAL[slot.any])):
        if found.element and slot.shape != "Scalar":
            yield ir_types.vector(found.element, found.count * parts, is_scalable)
        elif not found.element and slot.shape != "Vector":
            yield found


def _values(
    parameters: Sequence[IrType], names: Sequence[str], properties: Properties, rule: Rule
) -> list[str]:
    """One that starts with % and is not the rule's becomes a parameter of the example's function."""
    values = []
    for at, found in enumerate(parameters):
        is_named = names[at] and names.count(names[at]) == 1 and names[at] != "result"
        given = rule.arguments.get(at) or rule.arguments.get(at - len(parameters), "")
        if given and _fits(given, found):
            values.append(given)
        elif properties.is_constant(at):
            number = str(properties.least.get(at, 0)) if found.kind == "integer" else "zeroinitializer"
            values.append("false" if found.text == "i1" and number == "0" else number)
        else:
            values.append(_CONSTANTS.get(found.text, f"%{names[at]}" if is_named else f"%arg{at}"))
    return values


def _fits(value: str, found: IrType) -> bool:
    """A rule serves all versions of LLVM, though arguments come and go."""
    return value.startswith("!") == (found.text == "metadata") and not (value.isdigit() and found.element)


def _caller(result: str, callee: str, parameters: Sequence[IrType], values: list[str], rule: Rule) -> str:
    passed = [
        (found.text, value) for found, value in zip(parameters, values, strict=True) if found.text != "..."
    ]
    before = rule.before or (_TILE if "%tile" in values else "")
    own = [
        f"{text} {'inreg ' * (at in rule.uniform)}{value.split()[-1]}"
        for at, (text, value) in enumerate(passed)
        if value.split()[-1][0] == "%" and f"{value} =" not in before
    ]
    arguments = [f"{text} {value}" for text, value in passed]
    is_variadic = len(passed) < len(parameters)
    called = f"{result} ({', '.join(found.text for found in parameters)})" if is_variadic else result
    strict = " strictfp" * rule.is_strict
    call = f"call {rule.result_attribute}{called} {callee}({', '.join(arguments)}){strict}{rule.call_suffix}"
    returned = "void" if any(text in result for text in _CONSTANTS) else result
    lines = [*before.splitlines(), call if result == "void" else f"%result = {call}"]
    if rule.result_pointer and returned != "void":
        own.append(f"{rule.result_pointer} %out")
        lines.append(f"store {returned} %result, {rule.result_pointer} %out")
        returned = "void"
    ending = "ret void" if returned == "void" else f"ret {returned} %result"
    lines.append("unreachable" if rule.is_last else ending)
    body = "".join(f"{line}\n" if line.endswith(":") else f"  {line}\n" for line in lines)
    start = " ".join(filter(None, ("define", rule.convention, returned)))
    head = f"{start} @example({', '.join(own + ['...'] * rule.is_variadic)})"
    return f"{head}{strict}{rule.function_suffix} {{\n{body}}}\n"
