"""What AMDGPU's C++ adds to the predicates: the wave size, and a decoder table for each generation."""

import re

from webref.model.records.record import Record

_NAMED_GENERATIONS = {
    "FeatureSouthernIslands": "GFX6",
    "FeatureSeaIslands": "GFX7",
    "FeatureVolcanicIslands": "GFX8",
}
_GENERATION = re.compile(r"GFX\d+")
_WAVE32 = "FeatureWavefrontSize32"
_WAVE64 = "FeatureWavefrontSize64"
_BOTH_WAVE_SIZES = "FeatureGFX10Insts"
_ONE_WAVE_SIZE = "FeatureGFX1250Insts"


def modes(features: frozenset[str]) -> dict[str, frozenset[str]]:
    """From gfx10 a processor runs either wave size, and wave32 unless it lists the other. gfx1250 runs only
    the wave32 that it lists."""
    if _BOTH_WAVE_SIZES not in features or features >= {_ONE_WAVE_SIZE, _WAVE32}:
        return {}
    rest = features - {_WAVE32, _WAVE64}
    both = {"wave32": rest | {_WAVE32}, "wave64": rest | {_WAVE64}}
    return dict(reversed(both.items())) if _WAVE64 in features else both


def generation(features: frozenset[str]) -> str:
    """Empty for a processor of none."""
    named = (_NAMED_GENERATIONS.get(name, name.removeprefix("Feature")) for name in sorted(features))
    return next(filter(_GENERATION.fullmatch, named), "")


def implicit_predicates(record: Record) -> tuple[str, ...]:
    """LLVM 19's `*_gfx12_format` records have no generation predicate; only gfx12 consults their table."""
    is_for_decoding = record.string("AsmVariantName") == "NonParsable"
    return ("isGFX12Plus",) if is_for_decoding and record.string("DecoderNamespace") == "GFX12" else ()
