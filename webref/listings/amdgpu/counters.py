"""Which counters an instruction raises, and which counts a wait asks for. It follows SIInsertWaitcnts.cpp."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from webref.decode.targets.amdgpu.features import GFX7, GFX9, GFX10, GFX11, GFX12, GFX1250

_VECTOR_MEMORY = re.compile(r"(?:t?buffer|global|scratch|flat|image|cluster)_")
_UNCOUNTED = re.compile(r"buffer_(?:wbinv|inv|gl\d_inv)|\w+_prefetch|image_nop")
_SCALAR_MEMORY = re.compile(
    r"s_(?:buffer_|scratch_)?(?:load|store|atomic)|s_(?:dcache_|gl1_inv|mem(?:real)?time|get_waveid_in)"
)
_MESSAGE = re.compile(r"s_(?:sendmsg|get_barrier_state|barrier_signal_isfirst|barrier_leave)")
_RETURNING = re.compile(r" (?:glc|sc0|th:TH_ATOMIC_(?:\w+_)?RETURN)\b", re.IGNORECASE)
_GDS = re.compile(r"ds_(?:gws|ordered_count|\w+_gs_reg)|.* gds\b")
_NAMED_COUNT = re.compile(r"\b(vmcnt|lgkmcnt|expcnt)(?:_sat)? ?\(((?:[^()]|\([^()]*\))*)\)", re.IGNORECASE)
_ONE_COUNTER = re.compile(r"s_wait(?:cnt)?_([a-z]+cnt) (?:null, ?)?(.*)")
_TWO_COUNTERS = re.compile(r"s_wait_(loadcnt|storecnt)_dscnt (.*)")
_INTERPOLATION = re.compile(r"v_interp_.* wait_exp:(\d)")
_SPLIT_COUNTERS = ("loadcnt", "storecnt", "samplecnt", "bvhcnt", "dscnt", "kmcnt", "expcnt")


class Generation(NamedTuple):
    """Processors that agree in these count alike."""

    number: int
    translates_apart: bool = False  # it has xcnt

    @classmethod
    def of(cls, features: Collection[str]) -> "Generation":
        numbers = {GFX12: 12, GFX11: 11, GFX10: 10, GFX9: 9, GFX7: 7}
        return cls(next((n for name, n in numbers.items() if name in features), 6), GFX1250 in features)


class Event(NamedTuple):
    counter: str
    queue: str  # those of one queue end in the order in which they were issued; empty for any order
    what: str  # in words
    only_reads_operands: bool = False  # the counter drops before the access itself is over


def events_of(text: str, generation: Generation) -> tuple[Event, ...]:
    name, is_split = text.partition(" ")[0].lower(), generation.number >= 12
    if name.startswith(("tensor_load", "tensor_store")):
        return (Event("tensorcnt", "", "tensor transfer"),)
    if "_async_" in name:
        is_load = "_load" in name
        return (Event("asynccnt", "load" * is_load, f"asynchronous {'load' if is_load else 'store'}"),)
    if re.match(r"l?ds_(?:param|direct)_load", name):
        return (Event("expcnt", "parameters", "parameter load"),)
    if name.startswith("ds_"):
        what = (
            "load" if re.search("_read|_load", name) else "store" if re.search("_write|_store", name) else ""
        )
        if _GDS.match(text):
            held = Event("expcnt", "gds", "GDS operation", only_reads_operands=True)
            return Event("dscnt" if is_split else "lgkmcnt", "gds", "GDS operation"), held
        return (Event("dscnt" if is_split else "lgkmcnt", "lds", f"LDS {what or 'operation'}"),)
    if name in ("exp", "export"):
        return (Event("expcnt", re.sub(r"\d.*|,? .*", "", text.partition(" ")[2]), "export"),)
    if _MESSAGE.match(name):
        return (Event("kmcnt" if is_split else "lgkmcnt", "", "message"),)
    if _SCALAR_MEMORY.match(name):
        what = (
            "scalar load" if "_load" in name else "scalar store" if "_store" in name else "scalar operation"
        )
        translation = [Event("xcnt", "", what, only_reads_operands=True)] * generation.translates_apart
        return Event("kmcnt" if is_split else "lgkmcnt", "", what), *translation
    if _VECTOR_MEMORY.match(name) and not _UNCOUNTED.match(name):
        return _vector_events(name, text, generation)
    return ()


def _vector_events(name: str, text: str, generation: Generation) -> tuple[Event, ...]:
    is_split, is_flat = generation.number >= 12, name.startswith("flat_")
    is_cache_control = re.search("_wb|_inv", name) is not None
    what = "atomic" if "_atomic" in name else "store" if "_store" in name else "load"
    counter, queue = "loadcnt" if is_split else "vmcnt", "vector"
    is_write = what == "store" or "_wb" in name or (what == "atomic" and not _RETURNING.search(text))
    if is_write and generation.number >= 10:
        counter, queue = "storecnt" if is_split else "vscnt", "scratch" if "scratch" in name else "vector"
    elif is_split and re.match("image_(?:sample|gather|get_lod|msaa_load|bvh)", name):
        counter = "bvhcnt" if "bvh" in name else "samplecnt"
    words = "cache operation" if is_cache_control else f"flat {what}" if is_flat else what
    # Before GFX9, flat instructions are the only way to global memory, and llc counts them in order there.
    events = [Event(counter, "" if is_flat and generation.number == 9 else queue, words)]
    if is_flat:
        events.append(Event("dscnt" if is_split else "lgkmcnt", "lds" * (generation.number >= 10), words))
    if generation.number == 6 and what != "load":
        events.append(Event("expcnt", "vector", words, only_reads_operands=True))
    if generation.translates_apart and not is_cache_control:
        events.append(Event("xcnt", "vector", words, only_reads_operands=True))
    return tuple(events)


def counts_of(text: str, generation: Generation, value: Callable[[str], int | None]) -> dict[str, int | None]:
    """How many operations each counter may leave outstanding; None where the operand cannot be worked out.
    Empty for what is no wait."""
    name, _, operands = text.partition(" ")
    name = name.lower()
    text = f"{name} {operands}"
    if name == "s_wait_idle":
        return dict.fromkeys(_SPLIT_COUNTERS, 0) if generation.number >= 12 else {}
    if name == "s_waitcnt" and generation.number < 12:
        return _packed_counts(operands, generation, value)
    if both := _TWO_COUNTERS.fullmatch(text):
        number = value(both[2])
        return (
            {both[1]: None, "dscnt": None}
            if number is None
            else {both[1]: number >> 8 & 63, "dscnt": number & 63}
        )
    if one := _ONE_COUNTER.fullmatch(text):
        number = value(one[2])
        return {one[1]: number and number & 0xFFFF}
    if "wait_exp" in operands and (interpolation := _INTERPOLATION.match(text)) and interpolation[1] != "7":
        return {"expcnt": int(interpolation[1])}
    return {}


def _packed_counts(
    operands: str, generation: Generation, value: Callable[[str], int | None]
) -> dict[str, int | None]:
    """A counter at its largest value is not waited for."""
    largest = {"vmcnt": 63 if generation.number >= 9 else 15, "expcnt": 7}
    largest["lgkmcnt"] = 63 if generation.number >= 10 else 15
    if named := _NAMED_COUNT.findall(operands):
        counts = {counter.lower(): value(count) for counter, count in named}
    elif (number := value(operands)) is None:
        return dict.fromkeys(largest)
    elif generation.number >= 11:
        counts = {"vmcnt": number >> 10 & 63, "expcnt": number & 7, "lgkmcnt": number >> 4 & 63}
    else:
        fields = {"vmcnt": number & 15 | number >> 10 & 48, "expcnt": number >> 4, "lgkmcnt": number >> 8}
        counts = {counter: field & largest[counter] for counter, field in fields.items()}
    return {
        counter: count for counter, count in counts.items() if count is None or 0 <= count < largest[counter]
    }
