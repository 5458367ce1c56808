"""A function's registers and memory. Directives and metadata come first, and llc's comments fill the gaps."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from math import prod

from msgspec import Struct

from webref.decode.targets.amdgpu.features import GFX10, GFX90A
from webref.listings.amdgpu import descriptors
from webref.listings.amdgpu.descriptors import SGPR_GRANULE, Descriptor, extra_sgprs
from webref.listings.amdgpu.entry import EntryRegister, entry_registers
from webref.listings.amdgpu.metadata import Kernel
from webref.listings.amdgpu.occupancy import Demand, Verdict, reckoned_waves, verdict
from webref.listings.expressions import Evaluator
from webref.listings.reading import Listing
from webref.model.occupancy import GpuLimits, Limits

_AGPRS = "mai-insts"
_SGPRS_WITH_INIT_BUG = 96  # every kernel takes so many on those GPUs


class Resources(Struct):
    """As llc's comments count them. None where it is not known."""

    vgprs: int | None = None
    agprs: int | None = None
    sgprs: int | None = None
    lds: int | None = None  # bytes for a work-group
    scratch: int | None = None  # bytes for a work-item
    occupancy: int | None = None  # waves on a SIMD


class GpuDetails(Struct, kw_only=True):
    is_kernel: bool
    can_have_agprs: bool
    wave_size: int | None = None
    group_size: int | None = None  # the most work-items
    total_vgprs: int | None = None  # with the AGPRs
    reserved_vgprs: int | None = None  # by the descriptor, with the AGPRs
    spilled_vgprs: int | None = None
    spilled_sgprs: int | None = None
    has_dynamic_stack: bool = False  # so it needs more scratch memory than is stated
    occupancy: Verdict | None = None
    entry: list[EntryRegister] = []


class Accountant:
    def __init__(
        self,
        listing: Listing,
        kernels: Mapping[str, Kernel],
        packed: Mapping[str, bytes],
        features: Collection[str],
        limits: GpuLimits | None,
        *,
        has_xnack: bool,
        trusts_comments: bool,
    ) -> None:
        """`packed` holds an object file's descriptors. Without `features`, the processor is not known."""
        self._listing, self._kernels, self._packed, self._features = listing, kernels, packed, features
        self._limits, self._has_xnack, self._trusts_comments = limits, has_xnack, trusts_comments
        own: dict[str, Callable[..., int]] = {
            "totalnumvgprs": self._total_vgprs,
            "extrasgprs": partial(extra_sgprs, features),
        }
        self.evaluator = Evaluator(listing.symbols, own if features else {})

    def account(self, name: str) -> tuple[Resources, GpuDetails]:
        descriptor, kernel = self._descriptor(name), self._kernels.get(name, Kernel())
        found = self._resources(name, descriptor or {}, kernel)
        total = kernel.vgpr_count
        if total is None and found.vgprs is not None and found.agprs is not None:
            total = self._total_vgprs(found.agprs, found.vgprs)
        details = GpuDetails(
            is_kernel=descriptor is not None,
            can_have_agprs=_AGPRS in self._features or bool(found.agprs),
            group_size=kernel.max_flat_workgroup_size,
            total_vgprs=total,
            spilled_vgprs=kernel.vgpr_spill_count,
            spilled_sgprs=kernel.sgpr_spill_count,
        )
        if descriptor is not None:
            details.reserved_vgprs = descriptor.get("next_free_vgpr")
            details.has_dynamic_stack = bool(descriptor.get("uses_dynamic_stack"))
        if descriptor is not None and self._features:
            details.wave_size = 32 if descriptor["wavefront_size32"] else 64
            details.entry = entry_registers(descriptor, self._features, kernel.args)
        demand = self._demand(descriptor, kernel, found, total) if descriptor else None
        self._add_occupancy(name, demand, found, details)
        return found, details

    def _descriptor(self, name: str) -> Descriptor | None:
        if name in self._packed and self._features:
            return descriptors.unpacked(self._packed[name], self._features)
        if (written := self._listing.descriptors.get(name)) is None:
            return None
        given = {key: _count(self.evaluator.value(text)) for key, text in written.items()}
        return descriptors.with_defaults(given, self._features, self._has_xnack)

    def _resources(self, name: str, descriptor: Descriptor, kernel: Kernel) -> Resources:
        stated, symbol = partial(self._stated, name), partial(self._symbol, name)
        lacks_agprs = bool(self._features) and _AGPRS not in self._features
        agprs = _first(kernel.agpr_count, symbol("num_agpr"), stated("NumAgprs"), 0 if lacks_agprs else None)
        # The metadata's count includes the AGPRs, and hides how many VGPRs there are beside them.
        is_plain = agprs == 0 or (GFX90A not in self._features and (kernel.vgpr_count or 0) > (agprs or 0))
        return Resources(
            vgprs=_first(kernel.vgpr_count if is_plain else None, stated("NumVgprs"), symbol("num_vgpr")),
            agprs=agprs,
            sgprs=_first(
                kernel.sgpr_count,
                stated("TotalNumSgprs"),
                stated("NumSgprs"),
                self._counted_sgprs(name, descriptor),
            ),
            lds=_first(descriptor.get("group_segment_fixed_size"), stated("LDSByteSize")),
            scratch=_first(
                descriptor.get("private_segment_fixed_size"),
                stated("ScratchSize"),
                symbol("private_seg_size"),
            ),
        )

    def _counted_sgprs(self, name: str, descriptor: Descriptor) -> int | None:
        """From its symbols. A kernel's preloaded arguments count, even where it does not use them."""
        numbered, vcc, flat = (
            self._symbol(name, key) for key in ("numbered_sgpr", "uses_vcc", "uses_flat_scratch")
        )
        if numbered is None or vcc is None or flat is None or not self._features:
            return None
        if descriptor and "sgpr-init-bug" in self._features:
            return _SGPRS_WITH_INIT_BUG
        if descriptor.get("user_sgpr_kernarg_preload_length"):
            numbered = max(numbered, descriptor.get("user_sgpr_count") or 0)
        return numbered + extra_sgprs(self._features, vcc, flat, self._has_xnack)

    def _demand(
        self, descriptor: Descriptor, kernel: Kernel, found: Resources, total: int | None
    ) -> Demand | None:
        vgprs, sgprs = descriptor.get("next_free_vgpr"), self._reserved_sgprs(descriptor, found.sgprs)
        if vgprs is None or sgprs is None:
            return None
        largest, required = kernel.max_flat_workgroup_size, prod(kernel.reqd_workgroup_size or [0])
        return Demand(
            reserved_vgprs=vgprs,
            reserved_sgprs=sgprs,
            vgprs=None if total is None else min(total, vgprs),
            sgprs=None if found.sgprs is None else min(found.sgprs, sgprs),
            has_agprs=bool(found.agprs),
            lds=found.lds,
            group_sizes=(largest if required == largest else 1, largest) if largest else None,
            cu_mode=GFX10 in self._features and not descriptor["workgroup_processor_mode"],
        )

    def _reserved_sgprs(self, descriptor: Descriptor, used: int | None) -> int | None:
        if blocks := descriptor.get("sgpr_blocks"):
            return blocks * SGPR_GRANULE if used is None else max(used, (blocks - 1) * SGPR_GRANULE + 1)
        numbered, vcc, flat, xnack = map(
            descriptor.get, ("next_free_sgpr", "reserve_vcc", "reserve_flat_scratch", "reserve_xnack_mask")
        )
        if numbered is None or vcc is None or flat is None or xnack is None:
            return None
        return numbered + extra_sgprs(self._features, vcc, flat, xnack)

    def _add_occupancy(self, name: str, demand: Demand | None, found: Resources, details: GpuDetails) -> None:
        """llc knew the smallest work-group, which nothing else records. So its comment wins, unless the
        descriptor was edited since."""
        stated, limits = partial(self._stated, name), self._limits_for(details.wave_size)
        is_current = demand is None or (
            (stated("NumVGPRsForWavesPerEU"), stated("NumSGPRsForWavesPerEU"), stated("LDSByteSize"))
            == (demand.reserved_vgprs, demand.reserved_sgprs, demand.lds)
        )
        found.occupancy = stated("Occupancy") if is_current and self._trusts_comments else None
        if limits and demand:
            found.occupancy = found.occupancy or reckoned_waves(limits, demand)
            details.occupancy = verdict(limits, demand, found.occupancy) if found.occupancy else None

    def _limits_for(self, wave_size: int | None) -> Limits | None:
        modes = self._limits.modes if self._limits else ()
        return next((mode for mode in modes if mode.wave_size == wave_size), None)

    def _total_vgprs(self, agprs: int, vgprs: int) -> int:
        return -(-vgprs // 4) * 4 + agprs if GFX90A in self._features and agprs else max(vgprs, agprs)

    def _stated(self, name: str, key: str) -> int | None:
        text = self._listing.stated.get(name, {}).get(key, "")
        return _count(self.evaluator.value(text.partition(" bytes")[0]))

    def _symbol(self, name: str, key: str) -> int | None:
        """A function that is not exported has them as local symbols."""
        return _count(
            _first(self.evaluator.symbol(f"{name}.{key}"), self.evaluator.symbol(f".L{name}.{key}"))
        )


def _first(*values: int | None) -> int | None:
    return next((value for value in values if value is not None), None)


def _count(value: int | None) -> int | None:
    return value if value is not None and 0 <= value < 1 << 32 else None
