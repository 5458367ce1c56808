"""How many waves of a kernel a GPU's SIMD holds, as llc reckons it."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact

LARGEST_GROUP = 1024  # of work-items; also what LLVM assumes of a kernel that states no size


class Rung(Struct, frozen=True, array_like=True, gc=False):
    waves: int
    registers: int  # the most that leave so many waves


class Sharing(Struct, frozen=True, kw_only=True):
    """What the work-groups on one compute unit, or on one work-group processor, divide among themselves."""

    simds: int
    slots: int  # for waves, on each SIMD
    lds: int  # in bytes
    lds_granule: int  # a group's LDS counts as a multiple of this; 1 where llc does not round
    barriers: int  # each group of several waves takes one
    tries_smaller_groups: bool  # than a kernel's largest; LLVM 19 goes by the largest alone


class Limits(Struct, frozen=True, kw_only=True):
    """A GPU in one wave size. Each ladder starts with the most waves."""

    mode: str  # wave32 or wave64
    by_vgprs: tuple[Rung, ...]  # by what `total_vgprs` gives
    by_sgprs: tuple[Rung, ...]  # with VCC and the like, as in TotalNumSgprs; empty where they limit nothing
    vgprs: int  # the most that a kernel can have, without AGPRs
    agprs: int
    has_one_file: bool  # so VGPRs and AGPRs add up
    sgprs: int  # the most that a kernel can name
    lds: int  # the most that one work-group can have, in bytes
    sharing: Sharing | None  # by default; None where llc's answers fit no rule that webref knows
    sharing_in_cu_mode: Sharing | None = None  # where that is not the default

    @property
    def wave_size(self) -> int:
        return int(self.mode.removeprefix("wave"))

    @property
    def most_waves(self) -> int:
        return self.by_vgprs[0].waves

    def total_vgprs(self, vgprs: int, agprs: int) -> int:
        """llc's TotalNumVgprs. In one file, the AGPRs start at a multiple of four."""
        return _rounded(vgprs, 4) + agprs if self.has_one_file and agprs else max(vgprs, agprs)

    def waves_with_vgprs(self, total: int) -> int:
        return _waves(self.by_vgprs, total)

    def waves_with_sgprs(self, total: int) -> int:
        return min(_waves(self.by_sgprs, total), self.most_waves) if self.by_sgprs else self.most_waves

    def waves_with_lds(
        self, lds: int, smallest: int = 1, largest: int = LARGEST_GROUP, *, cu_mode: bool = False
    ) -> int | None:
        """For a kernel whose work-groups have from `smallest` to `largest` work-items. Barriers count too."""
        sharing = (cu_mode and self.sharing_in_cu_mode) or self.sharing
        if sharing is None:
            return None
        sizes = (_ceiling(size, self.wave_size) for size in (smallest, largest))
        return min(after_padding(waves_of_groups(sharing, lds, *sizes), self.by_sgprs), self.most_waves)


class GpuLimits(Fact, kw_only=True):
    """Named by the processor."""

    kind: ClassVar[str] = "gpu limits"
    modes: tuple[Limits, ...]  # the default first


def waves_of_groups(sharing: Sharing, lds: int, fewest: int, most: int) -> int:
    """Where a group has from `fewest` to `most` waves. Like llc, it takes the size that fits best."""
    slots, fitting = sharing.slots * sharing.simds, sharing.lds // max(_rounded(lds, sharing.lds_granule), 1)

    def groups(waves: int) -> int:
        return min(fitting, slots if waves == 1 else min(slots // waves, sharing.barriers))

    held = groups(most) * most
    if sharing.tries_smaller_groups and groups(fewest) * fewest > held:
        held = groups(fewest) * min(slots // groups(fewest), most)
    return min(max(_ceiling(held, sharing.simds), 1), sharing.slots)


def after_padding(waves: int, by_sgprs: tuple[Rung, ...]) -> int:
    """Where the groups leave room for `waves`, llc pads the kernel's SGPRs until no more would fit.

    That costs a further wave where the ladder skips this number, as LLVM 23's goes from 10 to 8 on GFX9.
    """
    return next((rung.waves for rung in by_sgprs if rung.waves <= waves), waves)


def _waves(ladder: tuple[Rung, ...], registers: int) -> int:
    return next((rung for rung in ladder if registers <= rung.registers), ladder[-1]).waves


def _ceiling(number: int, divisor: int) -> int:
    return -(-number // divisor)


def _rounded(number: int, granule: int) -> int:
    return _ceiling(number, granule) * granule
