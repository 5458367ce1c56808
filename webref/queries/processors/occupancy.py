"""The part of a GPU's page about its occupancy, and its limits on registers and LDS."""

from msgspec import Struct

from webref.model.occupancy import GpuLimits, Limits, Rung
from webref.model.processors import ProcessorFact
from webref.queries.compiled.lacking import why_lacking
from webref.store.snapshot import Snapshot

_USUAL_GROUP = 256  # work-items


class Occupancy(Struct):
    mode: str
    waves: int
    vgprs: int  # the most that leave so many waves


class Ladder(Struct):
    """Waves by one resource."""

    title: str
    rungs: tuple[Rung, ...]
    beyond: int = 0  # the waves that any more leave; 0 where a kernel can have no more


class GpuPart(Struct, kw_only=True):
    """The fields that a page takes over under the same names."""

    occupancy: list[Occupancy] = []
    limits: tuple[Limits, ...] = ()
    ladders: list[Ladder] = []
    limit_words: dict[str, str] = {}
    occupancy_absent: str = ""  # why a GPU has none


def gpu_part(snapshot: Snapshot, processor: ProcessorFact) -> GpuPart:
    target = snapshot.unit(processor.unit).known_target
    if not target.is_gpu or target.is_virtual or not processor.family:
        return GpuPart()
    fact = snapshot.facts.get(GpuLimits, processor.unit, processor.name)
    if fact is None:
        why = why_lacking(snapshot, GpuLimits, processor.unit, "llc", "occupancy")
        return GpuPart(occupancy_absent=why or f"llc gave no usable figures for {processor.name}.")
    return GpuPart(
        occupancy=[Occupancy(m.mode, rung.waves, rung.registers) for m in fact.modes for rung in m.by_vgprs],
        limits=fact.modes,
        ladders=_ladders(fact.modes),
        limit_words=_limit_words(fact.modes[0]),
    )


def _ladders(modes: tuple[Limits, ...]) -> list[Ladder]:
    usual = modes[0]
    vgprs = "VGPRs and AGPRs" if usual.has_one_file else "VGPRs, or AGPRs" if usual.agprs else "VGPRs"
    found = [
        *(Ladder(f"{vgprs} in {each.mode}", each.by_vgprs) for each in modes),
        Ladder("SGPRs, with VCC and the like", usual.by_sgprs[:-1], usual.waves_with_sgprs(1 << 10)),
        *(Ladder(f"Bytes of LDS for {_USUAL_GROUP} work-items in {m.mode}", _by_lds(m)) for m in modes),
    ]
    return [ladder for ladder in found if ladder.rungs]


def _by_lds(limits: Limits) -> tuple[Rung, ...]:
    if (sharing := limits.sharing) is None:
        return ()
    shares = (sharing.lds // groups for groups in range(sharing.slots * sharing.simds, 0, -1))
    amounts = (min(share - share % sharing.lds_granule, limits.lds) for share in shares)
    most = {limits.waves_with_lds(lds, _USUAL_GROUP, _USUAL_GROUP) or 0: lds for lds in amounts}
    return tuple(Rung(waves, lds) for waves, lds in most.items())


def _limit_words(limits: Limits) -> dict[str, str]:
    registers = f"{limits.vgprs:,} VGPRs"
    if limits.agprs:
        files = "from one file" if limits.has_one_file else "from a file each"
        registers += f" and {limits.agprs} AGPRs, {files}"
    lds = f"{limits.lds // 1024} KiB for a work-group"
    if sharing := limits.sharing:
        unit = "work-group processor" if limits.sharing_in_cu_mode else "compute unit"
        lds += f". The {sharing.simds} SIMDs of a {unit} share {sharing.lds // 1024} KiB"
    if alone := limits.sharing_in_cu_mode:
        lds += f"; in CU mode, {alone.simds} share {alone.lds // 1024} KiB"
    return {"Registers": f"{registers}; {limits.sgprs} SGPRs", "LDS": lds}
