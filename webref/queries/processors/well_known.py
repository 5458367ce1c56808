"""The processors that a reader looks for first."""

from collections.abc import Iterable

# Of each target, the oldest first.
_WELL_KNOWN = (
    "i386 pentium4 x86-64 x86-64-v2 x86-64-v3 x86-64-v4 core2 nehalem sandybridge haswell skylake",
    "skylake-avx512 icelake-server alderlake sapphirerapids graniterapids arrowlake diamondrapids",
    "znver1 znver2 znver3 znver4 znver5",
    "arm7tdmi cortex-m0 cortex-m4 cortex-m33 cortex-m55 cortex-a7 cortex-a9 cortex-a15",
    "cortex-a53 cortex-a55 cortex-a72 cortex-a76 cortex-a510 cortex-a710 cortex-x4 cortex-x925",
    "neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2 neoverse-v3 a64fx ampere1",
    "apple-a14 apple-a15 apple-a16 apple-m4 oryon-1",
    "generic-rv32 generic-rv64 sifive-e31 sifive-u74 sifive-x280 sifive-p670 spacemit-x60 veyron-v1",
    "g4 g5 pwr7 pwr8 pwr9 pwr10 pwr11 z13 z14 z15 z16 z17 sm_52 sm_70 sm_75 sm_80 sm_86 sm_89 sm_90 sm_100",
)
_RANKS = {name: rank for rank, name in enumerate(" ".join(_WELL_KNOWN).split())}


def well_known(names: Iterable[str]) -> list[str]:
    return sorted(filter(_RANKS.__contains__, names), key=_RANKS.__getitem__)
