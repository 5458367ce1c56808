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
# By DecoderNamespace. GFX8's table also has the image instructions that GFX6 and GFX7 share.
_CONSULTED_ON = {
    **dict.fromkeys(("GFX8", "GFX9", "GFX9_DL"), "isGFX6GFX7GFX8GFX9"),
    "GFX90A": "isGFX90APlus",
    "GFX12": "isGFX12Only",
}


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
    """The disassembler's C++ consults each table only on some processors, and records rely on that.

    LLVM 19's `*_gfx12_format` records have no generation of their own, nor have 22's VOP3P records of GFX9.
    """
    predicate = _CONSULTED_ON.get(record.string("DecoderNamespace"))
    return (predicate,) if predicate else ()
