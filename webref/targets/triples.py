"""Triples that name their processor, as AMDGPU's do from LLVM 23: `amdgpu9.42-amd-amdhsa` is gfx942."""

import re

# By the triple's first part. Python and JavaScript read these alike. GFX6 to GFX8 have no generic processor.
PROCESSOR_OF_ARCHITECTURE = (
    (r"amdgpu12\.50?s", r"gfx1250-strict"),
    (r"amdgpu(\d\d?)\.(\d[\da-f])", r"gfx\1\2"),
    (r"amdgpu(9|\d\d)\.(\d)", r"gfx\1-\2-generic"),
    (r"amdgpu(9|1[1-9])", r"gfx\1-generic"),
)
_ARCHITECTURE_OF_PROCESSOR = (
    (r"gfx1250-strict", r"amdgpu12.50s"),
    (r"gfx(\d\d?)(\d[\da-f])", r"amdgpu\1.\2"),
    (r"gfx(\d\d?)-(\d)-generic", r"amdgpu\1.\2"),
    (r"gfx(\d\d?)-generic", r"amdgpu\1"),
)


def processor_in(triple: str) -> str:
    """Empty where the triple names none."""
    return _rewritten(triple.strip().lower().partition("-")[0], PROCESSOR_OF_ARCHITECTURE)


def architecture_naming(processor: str) -> str:
    """The first part of the triple that names it. Empty for a code name such as `fiji`."""
    return _rewritten(processor, _ARCHITECTURE_OF_PROCESSOR)


def _rewritten(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    return next((found.expand(new) for old, new in rules if (found := re.fullmatch(old, text))), "")
