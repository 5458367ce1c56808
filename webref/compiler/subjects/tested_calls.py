"""The types and the constants with which LLVM's tests call an intrinsic. Those are sure to be legal."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from webref.compiler.signatures import Signature, mangled
from webref.compiler.workshop import Workshop
from webref.model.intrinsics.intrinsic import TestCalls, without_suffix
from webref.model.source.corpus import INTRINSICS
from webref.store.facts import Facts
from webref.text.lines import decode_text

_MOST_FILES = 4
_CALLEE = re.compile(r"@(llvm\.[\w.]+)\(")
_CALL_START = re.compile(r"[^;]*?\bcall\b([^;@]*)")
_ARGUMENTS = re.compile(r"(?:[^()]|\([^()]*\))*")
_ITEM = re.compile(r"(?:<[^<>]*>|\([^()]*\)|[^,])+")
_TYPE = re.compile(
    r"(?:<[^<>]*>|\b(?:i\d+|iXLen|half|bfloat|float|double|fp128|ptr)\b)(?: addrspace\(\d+\))?\*?"
)
_INTEGER = re.compile(r"\s(-?\d+|true|false)\s*$")


@dataclass(frozen=True)
class TestedCall:
    chosen: tuple[str, ...]  # the overloaded types, as in a name's suffix
    constants: dict[int, str]  # by the argument's position


def tested_calls(workshop: Workshop, signatures: Sequence[Signature]) -> dict[str, list[TestedCall]]:
    """The first call of each instance, from the tests that the catalog found likeliest, in order."""
    by_name = {signature.name: signature for signature in signatures}
    tests = Facts(workshop.intrinsics).many(TestCalls, INTRINSICS, by_name)
    paths = {name: [place.path for place in found.tests[:_MOST_FILES]] for name, found in tests.items()}
    wanted: dict[str, dict[str, Signature]] = defaultdict(dict)
    for name, own in paths.items():
        for path in own:
            wanted[path][name] = by_name[name]
    found: dict[tuple[str, str], list[TestedCall]] = defaultdict(list)
    for path, called in wanted.items():
        for name, call in calls_in(decode_text(workshop.tree.read(path) or b""), called):
            found[name, path].append(call)
    return {name: [call for path in own for call in found[name, path]] for name, own in paths.items()}


def calls_in(text: str, signatures: dict[str, Signature]) -> Iterator[tuple[str, TestedCall]]:
    """Types are taken from the operands, as LLVM mends a name whose suffix is short or wrong."""
    seen = set()
    for callee in _CALLEE.finditer(text):
        if callee[1] in seen:
            continue
        start = _CALL_START.fullmatch(text, text.rfind("\n", 0, callee.start()) + 1, callee.start())
        arguments = start and _ARGUMENTS.match(text, callee.end())
        if start and arguments:
            seen.add(callee[1])
            name = without_suffix(callee[1], signatures)
            if name and (call := _read(signatures[name], start[1], _ITEM.findall(arguments[0].strip()))):
                yield name, call


def _read(signature: Signature, results: str, arguments: list[str]) -> TestedCall | None:
    types = [*_TYPE.findall(results), *(next(iter(_TYPE.findall(each)), "") for each in arguments)]
    if len(types) != len(signature.slots):
        return None
    chosen = tuple(mangled(written) for written, slot in zip(types, signature.slots, strict=True) if slot.any)
    constants = {at: found[1] for at, each in enumerate(arguments) if (found := _INTEGER.search(each))}
    return TestedCall(chosen, constants)
