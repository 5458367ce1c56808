"""The generic intrinsics that compute something, each with its common types."""

import re
from collections.abc import Iterator
from dataclasses import replace

from webref.compiler.signatures import Signature, label, signatures
from webref.compiler.subjects.portable import Case, compile_cases
from webref.compiler.targets.backend import Backend
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.intrinsics.intrinsic import GENERIC
from webref.model.source.corpus import INTRINSICS
from webref.store.facts import Entries

# By the name after `llvm.`. These inform the optimiser, belong to a language's run time, or are removed by a
# pass that llc does not run.
_COMPUTES_NOTHING = re.compile(
    r"(?:allow|asan|call|callbr|codeview|coro|dbg|eh|hwasan|icall|instrprof|invariant|lifetime|matrix|objc"
    r"|preserve|ptrauth|public|seh|swift|test|type|xray|loop|ssa|fake|reloc|protected|structured|cond)\..*"
    r"|.*(?:annotation|trampoline|invariant\.group|loop\.iterations|_register|unordered\.atomic)"
    r"|experimental\.(?:convergence|deopt|gc|guard|noalias|patchpoint|stackmap|widenable).*"
    r"|(?:assume|donothing|expect|gc|is\.constant|load\.relative|local|objectsize|pcmarker|pseudoprobe"
    r"|sideeffect|sponentry|stack(?:guard|protector)|threadlocal|va_|addressofret|get\.dynamic).*"
)
# These repeat another intrinsic or instruction under a mask or a strict mode, so one type says enough.
_DERIVED = re.compile(r"(?:experimental\.)?(?:vp|constrained)\..*")
_ON_FLOATS = re.compile(
    r".*\.(?:f(?!sh)\w+|sqrt|ceil|round\w*|l*rint|nearbyint|copysign|m(?:in|ax)(?:num|imum)\w*|is\.fpclass)"
)
_FAST_MATH = re.compile(r"sqrt|exp\d*|log\d*|pow|sin|cos|m(?:in|ax)(?:num|imum)|vector\.reduce\.f.*")
_HALF_AS_INTEGER = re.compile(r"convert\.(?:from|to)\.fp16")
_ON_THE_STACK = re.compile(r"stack(?:save|restore)|frameaddress")
_FLOATS = ("f32", "f16", "f64")
_INTEGERS = ("i32", "i16", "i64")
_TYPES = {
    r"vp\.l+rint": "v4i32.v4f32",
    r"vp\.(?:gather|scatter)": "v4i32.v4p0",
    r"[su]cmp": "i8.i32",
    r"vector\.extract": "v2i32.v4i32",
    r"vector\.insert": "v4i32.v2i32",
}
_CONSTANTS = {
    r".*\.fix(?:\.sat)?": {2: "8"},
    r"(?:vp\.)?is\.fpclass": {1: "3"},
    r"vector\.splice": {2: "1"},
    r"prefetch": {1: "0", 2: "3", 3: "1"},
}


def compile_generic(workshop: Workshop) -> Iterator[Finding]:
    if not workshop.backend.compiles_portable_code:
        return
    entries = Entries(workshop.intrinsics).all("intrinsic", INTRINSICS)
    names = (entry.name for entry in entries if GENERIC in entry.facets["target"])
    computing = workshop.share.of(name for name in names if not _COMPUTES_NOTHING.fullmatch(name[5:]))
    cases = {each.name: list(_cases(workshop, each)) for each in signatures(workshop, computing)}
    yield from compile_cases(workshop, "intrinsic", cases)


def _cases(workshop: Workshop, signature: Signature) -> Iterator[Case]:
    name = signature.name.removeprefix("llvm.")
    constants = next((given for pattern, given in _CONSTANTS.items() if re.fullmatch(pattern, name)), {})
    rule = replace(signature.rule, arguments=constants | signature.rule.arguments)
    rule = workshop.backend.generic_rule(signature.name, rule)
    chosen = map(signature.instance, _types(signature, name, workshop.backend))
    instances = list({found.suffix: found for found in chosen if found}.values())
    for instance in instances[: 1 if _DERIVED.fullmatch(name) else None]:
        module = signature.module(instance, rule)
        yield Case(label(instance), module)
        if _FAST_MATH.fullmatch(name) and instance is instances[0]:
            yield Case(f"{label(instance)}, fast", module.replace("= call", "= call fast"), label(instance))


def _types(signature: Signature, name: str, backend: Backend) -> Iterator[list[str]]:
    """The floating-point type is varied where there is one, and else the first. The others take its shape."""
    choices = signature.choices
    fixed = next((types for pattern, types in _TYPES.items() if re.fullmatch(pattern, name)), "")
    if fixed or (signature.rule.types and not name.startswith("vector.reduce")):
        yield (fixed or signature.rule.types).split(".")[: len(choices)]
        return
    if not choices or choices[0] == "iPTRAny":
        yield [
            re.sub(r"^p\d+", f"p{_address_space(name, backend)}", each) for each in signature.example_types
        ]
        return
    lead = choices.index("fAny") if "fAny" in choices else 0
    is_float = choices[lead] == "fAny" or (choices[lead] != "iAny" and _ON_FLOATS.fullmatch(f".{name}"))
    scalars = _FLOATS if is_float else _INTEGERS
    if choices[lead] == "vAny":
        varied = [f"v4{each}" for each in scalars]
    elif _HALF_AS_INTEGER.fullmatch(name):
        varied = ["f32", "f64"]
    else:
        varied = [*scalars, backend.short_vectors[not is_float]]
    for lead_type in varied:
        shape = re.sub(r"[a-z]\d+$", "", lead_type) if name != "powi" and choices[lead] != "vAny" else ""
        others = {"iPTRAny": "p0", "vAny": lead_type}
        yield [
            lead_type if at == lead else others.get(each, f"{shape}i32") for at, each in enumerate(choices)
        ]


def _address_space(name: str, backend: Backend) -> int:
    """The catalog's example can have the pointer of any target whose tests call the intrinsic."""
    spaces = backend.address_spaces
    return spaces.get("private", 0) if _ON_THE_STACK.fullmatch(name) else next(iter(spaces.values()))
