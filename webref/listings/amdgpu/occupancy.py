"""A kernel's occupancy as llc reckons it, what limits it, and how much must go to gain a wave."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from msgspec import Struct

from webref.model.occupancy import LARGEST_GROUP, Limits


@dataclass(frozen=True)
class Demand:
    """What a kernel asks of a SIMD. llc pads what it reserves, so the used counts tell what to cut."""

    reserved_vgprs: int  # with the AGPRs
    reserved_sgprs: int
    vgprs: int | None  # likewise
    sgprs: int | None
    has_agprs: bool
    lds: int | None
    group_sizes: tuple[int, int] | None  # the smallest and the largest
    cu_mode: bool


class Bound(Struct):
    resource: str
    used: int
    waves: int  # that it alone would leave
    must_go: int | None = None  # to gain a wave; None where it does not limit, or no cut would do


class Verdict(Struct):
    waves: int
    most_waves: int
    bounds: list[Bound]
    limited_by: list[str]
    advice: str


def reckoned_waves(limits: Limits, demand: Demand) -> int | None:
    """None where it depends on a work-group's size that is not given."""
    if demand.lds is None:
        return None
    by_registers = min(
        limits.waves_with_vgprs(demand.reserved_vgprs), limits.waves_with_sgprs(demand.reserved_sgprs)
    )
    possible = [demand]
    if demand.lds and not demand.group_sizes:
        sizes = range(limits.wave_size, LARGEST_GROUP + 1, limits.wave_size)
        possible = [replace(demand, group_sizes=(1, size)) for size in sizes]
    found = {min(_with_lds(limits, each, demand.lds) or 0, by_registers) for each in possible}
    return found.pop() or None if len(found) == 1 else None


def verdict(limits: Limits, demand: Demand, waves: int) -> Verdict:
    """Why the kernel has no more than `waves`."""
    vectors = "VGPRs" + (" + AGPRs" if limits.has_one_file else " or AGPRs") * demand.has_agprs
    vgprs = demand.reserved_vgprs if demand.vgprs is None else demand.vgprs
    sgprs = demand.reserved_sgprs if demand.sgprs is None else demand.sgprs
    rules: dict[str, tuple[int, Callable[[int], int | None]]] = {vectors: (vgprs, limits.waves_with_vgprs)}
    if limits.by_sgprs:
        rules["SGPRs"] = sgprs, limits.waves_with_sgprs
    if demand.lds:
        rules["LDS"] = demand.lds, partial(_with_lds, limits, demand)
    bounds = [Bound(name, used, own) for name, (used, rule) in rules.items() if (own := rule(used))]
    by_size = _with_lds(limits, demand, 0)
    if by_size and by_size < limits.most_waves and demand.group_sizes:
        bounds.append(Bound("work-group size", demand.group_sizes[1], by_size))
        bounds = [each for each in bounds if each.resource != "LDS" or each.waves < by_size]
    if waves >= limits.most_waves:
        return Verdict(waves, limits.most_waves, bounds, [], "That is the most that a SIMD holds.")
    limiting = [bound for bound in bounds if bound.waves <= waves]
    reachable = [bound.waves for bound in bounds if bound.waves > waves]
    for bound in (each for each in limiting if each.resource in rules):
        rule = rules[bound.resource][1]
        most = _most_that_gains(rule, bound.used, waves)
        bound.must_go = bound.used - most
        reachable.append(rule(most) or waves + 1)
    names = [bound.resource for bound in limiting]
    if not limiting:
        return Verdict(waves, limits.most_waves, bounds, *_padding(limits, demand, waves))
    advice = _advice(limiting, min(reachable, default=0), waves)
    if "LDS" in names and not demand.group_sizes:
        advice += (
            f" The work-group's size is not given, so llc's default of up to {LARGEST_GROUP} is assumed."
        )
    if "LDS" in names and limits.sharing and limits.sharing.lds_granule == 1:
        advice += " This llc does not round LDS up to the hardware's blocks, so it can take a little more."
    return Verdict(waves, limits.most_waves, bounds, names, advice)


def _with_lds(limits: Limits, demand: Demand, lds: int) -> int | None:
    return limits.waves_with_lds(lds, *(demand.group_sizes or (1, LARGEST_GROUP)), cu_mode=demand.cu_mode)


def _most_that_gains(rule: Callable[[int], int | None], used: int, waves: int) -> int:
    return max(bisect_left(range(used), True, key=lambda amount: (rule(amount) or 0) <= waves) - 1, 0)


def _advice(limiting: list[Bound], reachable: int, waves: int) -> str:
    if sized := next((bound for bound in limiting if bound.must_go is None), None):
        return f"No more work-groups of {sized.used} fit, so only another size can gain a wave."
    cuts = (
        f"{bound.must_go:,} {'bytes of LDS' if bound.resource == 'LDS' else bound.resource} "
        f"(from {bound.used:,} to {bound.used - (bound.must_go or 0):,})"
        for bound in limiting
    )
    return f"For {max(reachable, waves + 1)} waves, give up {' and '.join(cuts)}."


def _padding(limits: Limits, demand: Demand, waves: int) -> tuple[list[str], str]:
    reserved = [f"{demand.reserved_vgprs} VGPRs"] * (limits.waves_with_vgprs(demand.reserved_vgprs) <= waves)
    reserved += [f"{demand.reserved_sgprs} SGPRs"] * (limits.waves_with_sgprs(demand.reserved_sgprs) <= waves)
    if not reserved:
        return [], "This is the compiler's own figure, and the text does not tell what limits it."
    return ["reserved registers"], (
        f"The kernel reserves {' and '.join(reserved)}, more than it uses. llc does that to keep to "
        "amdgpu-waves-per-eu, or where the work-group's size and LDS allow no more waves."
    )
