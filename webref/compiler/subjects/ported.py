"""Compiles the portable IR of other targets' C intrinsics, to show what the same operation costs here."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from webref.compiler.batches import FUNCTION
from webref.compiler.findings import principal_mnemonics
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.intrinsics.c_intrinsics import CIntrinsic, CIntrinsics, Ported, ported_name
from webref.targets.known import target_of_prefix

_TYPE = r"(?:<\d+ x \w+>|i\d+|half|bfloat|float|double|ptr)"
_VALUE = r"%[\w.]+"
_ATTRIBUTE = r"[a-z]+(?:\([^)]*\)| \d+)?"
# The second operand of arithmetic has the first one's type.
_TYPED = re.compile(rf"(?<!\w)({_TYPE}) (?:{_ATTRIBUTE} )*({_VALUE}|[\w.+-]+(?=,))(?:, ({_VALUE}))?")
_RESULT = re.compile(rf"^({_VALUE}) = ", re.MULTILINE)
_RETURN = re.compile(rf"^ret (void|{_TYPE})", re.MULTILINE)
_VECTOR = re.compile(r"<(\d+) x (?:i(\d+)|(\w+))>")
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32}
# Scalable vectors have another length on each target, and a branch or a structure has more than is stored.
_TIED = re.compile(r"\b(?:vscale|asm|addrspace|x86_\w+|label|alloca|target)\b|[{\[!]|@(?!llvm\.)")
_IDLE = re.compile(r"(?:(?:%\S+ = bitcast|ret) .*\n?)*")
# The stored IR has no metadata, so these would be ported as ordinary accesses.
_NONTEMPORAL = re.compile(r"movnt|(?:ld|st)np|ntl\.")


def portable_module(member: CIntrinsic) -> str | None:
    """The function around its IR. None where that needs its own target, or does nothing."""
    body, returned = member.ir, _RETURN.search(member.ir)
    prefixes = {name.split(".")[1] for name in re.findall(r"@(llvm\.[\w.]+)", body)}
    is_own = any(target_of_prefix(prefix).name for prefix in prefixes)
    lines = (line.text for each in member.compiled for line in each.instructions)
    if (
        not returned
        or is_own
        or _TIED.search(body)
        or _IDLE.fullmatch(body)
        or any(map(_NONTEMPORAL.search, lines))
    ):
        return None
    types = {value: kind for kind, *values in _TYPED.findall(body) for value in values}
    parameters = sorted(set(re.findall(_VALUE, body)) - set(_RESULT.findall(body)))
    if not types.keys() >= set(parameters):
        return None
    listed = ", ".join(f"{types[name]} {name}" for name in parameters)
    indented = "".join(f"  {line}\n" for line in body.split("\n"))
    return f"define {returned[1]} @{FUNCTION}({listed}) nounwind {{\nentry:\n{indented}}}\n"


def compile_ported(workshop: Workshop, pages: Iterable[CIntrinsics]) -> Iterator[Finding]:
    """A failure says nothing about a cost, so it is left out."""
    backend, machine = workshop.backend, workshop.machine
    modules = {
        ported_name(page.unit, member.name): module
        for page in pages
        for member in reversed(page.members)
        if (module := portable_module(member)) and _widest(module) <= backend.widest_port
    }
    names = workshop.share.of(modules) if backend.compiles_portable_code else []
    sources = [("", modules[name]) for name in names]
    by_setup = [workshop.compile_ir(setup, sources) for setup in backend.porting_setups(workshop.setups)]
    for name, *compilations in zip(names, *by_setup, strict=True):
        working = tuple(
            replace(
                each,
                operations=tuple(filter(machine.opcodes.__contains__, principal_mnemonics(workshop, each))),
            )
            for each in compilations
            if each.error is None and workshop.absent_record(each) is None
        )
        if working:
            yield Ported(unit=workshop.unit.name, name=name, compilations=working)


def _widest(module: str) -> int:
    """Of its vectors, in bits."""
    vectors = _VECTOR.findall(module)
    return max((int(n) * int(bits or _FLOAT_BITS.get(name, 64)) for n, bits, name in vectors), default=0)
