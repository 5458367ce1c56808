"""Code that was compiled for a few processors only, and so says nothing of the others."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from webref.model.intrinsics.c_intrinsics import CIntrinsic, Ported, ported_name
from webref.model.intrinsics.compiled import Compilation, Compiled
from webref.queries.compiled.code import CompilesTo, PageCode, code_of
from webref.queries.compiled.lacking import why_lacking
from webref.store.snapshot import Snapshot


def sample_code(snapshot: Snapshot, compilations: Sequence[Compilation], tool: str) -> PageCode:
    facts = [
        Compiled(unit=unit, name="", compilations=tuple(own), processors=())
        for unit, own in groupby(compilations, lambda each: each.unit)
    ]
    if not facts:
        return PageCode()
    code = code_of(snapshot, facts, tool)
    return replace(
        code, compiles_to=CompilesTo([replace(each, unknown=[]) for each in code.compiles_to.units])
    )


def ported_code(snapshot: Snapshot, unit: str, member: CIntrinsic) -> PageCode:
    """A C intrinsic's, on the other targets."""
    own = snapshot.unit(unit)
    others = [each.name for each in snapshot.manifest.units if each.target not in (None, own.target)]
    facts = filter(
        None, (snapshot.facts.get(Ported, each, ported_name(unit, member.name)) for each in others)
    )
    if compilations := [each for fact in facts for each in fact.compilations]:
        return sample_code(snapshot, compilations, "llc")
    may_be_portable = others and member.ir and f"llvm.{own.known_target.intrinsic_prefix}." not in member.ir
    why = why_lacking(snapshot, Ported, unit, "llc", "code for other targets") if may_be_portable else ""
    return PageCode(compiles_to=CompilesTo(absent=why))
