"""Where reading by the records is known to differ from llvm-mc, and why. Any other difference fails."""

import re
from typing import NamedTuple


class _Known(NamedTuple):
    """`theirs` and `ours` are regular expressions for the two records. Ours is empty if nothing matched."""

    theirs: str
    ours: str
    reason: str
    before: int = 1000  # the first major version of LLVM that no longer has it


_BY_TRIPLE = "the test's triple implies features that webref is not told"
_SWAPPED = "C++ swaps the record for another spelling of the same bits"

_RECORDS = {
    "AArch64": (
        _Known("MSR|MRS", ".+", "without its feature, llvm-mc reads it as a system register"),
        _Known("HINT", "STSHH", "llvm-mc 22.1.2 has other bits for it than the tree of 22.1.8", before=23),
    ),
    "ARM": (
        _Known("t2(LDC|STC|MRC|MCR|MRRC|MCRR|CDP).*", "(MVE|CDE)_.*", _BY_TRIPLE),
        _Known("(V|CDE_V).*", "t2(LDC|STC|MRC|MCR|MRRC|MCRR|CDP).*", "C++ keeps some coprocessors for these"),
        _Known("VL(LDM|STM).*", "", _BY_TRIPLE),
        _Known("ADDri|SUBri|TRAPNaCl", "ADR|UDF", _SWAPPED),
        _Known("VMOVv.*", "VCVT.*", "C++ tells these apart by an immediate's value"),
        _Known("MVE_VPSEL", "MVE_VCMP.*", "C++ tells these apart by an immediate's value"),
        _Known("(NEON_)?V(RINT|CVT|M..NM).*", "MVE_V.*", _BY_TRIPLE),
    ),
    "AVR": (_Known("(LD|ST).*Ptr.*", "|(LD|ST).*Ptr.*", "C++ encodes and decodes the pointer register"),),
    "Hexagon": (_Known(".*_map_to_raw.*", ".+", _SWAPPED),),
    "Mips": (
        _Known("B[A-Z]*C(64|_MMR6)?", "B[A-Z]*C(64|_MMR6)?", "C++ picks a compact branch by its registers"),
        _Known("D(EXT|INS)", "D(EXT|INS)[MU]", _SWAPPED),
        _Known("BC16_MMR6", "B16_MM", _SWAPPED),
        _Known("PREF", "LWC3", "C++ gives coprocessor 3's opcodes only to MIPS I and II"),
        _Known(".*_MM", ".*_MMR6", _BY_TRIPLE),
    ),
    "Sparc": (_Known("STQF.*", "STDFQ.*", _BY_TRIPLE),),
    "XCore": (_Known(".*_l?(3r|2rus)", ".*_l?(2r|rus)", "C++ tries three operands where two do not decode"),),
}
_TEXTS = {
    "AMDGPU": (
        _Known("V_INTERP.*inreg.*|LDS_(PARAM|DIRECT).*", ".+", "llvm-mc left out a wait of 0", before=19),
        _Known("IMAGE_.*_gfx90a", ".+", "llvm-mc did not size gfx90a's image registers", before=16),
        _Known("V_(NOP|CLREXCP)_e64.*", ".+", "these had no suffix to ask for the long form", before=16),
    ),
    "RISCV": (_Known("FENCE", "FENCE", "llvm-mc printed an empty set as `unknown`", before=16),),
    "AArch64": (
        _Known("[SU]?BFM[WX]ri", ".+", "llvm-mc prints a bit-field move's alias even with no-aliases"),
        _Known("(MOV[ZN][WX]i|ORR[WX]ri)", ".+", "llvm-mc prints `mov` for these even with no-aliases"),
        _Known("(LDR|STR|PRFM).*roX", ".+", "with no-aliases, llvm-mc prints a shift that the bits turn off"),
    ),
}


def record_excuse(unit: str, major: int, theirs: str, ours: str) -> str:
    """Why the two records may differ; empty where they must not."""
    return _reason(_RECORDS.get(unit, ()), major, theirs, ours)


def text_excuse(unit: str, major: int, theirs: str, ours: str) -> str:
    return _reason(_TEXTS.get(unit, ()) + _RECORDS.get(unit, ()), major, theirs, ours)


def _reason(known: tuple[_Known, ...], major: int, theirs: str, ours: str) -> str:
    matching = (
        each.reason
        for each in known
        if major < each.before and re.fullmatch(each.theirs, theirs) and re.fullmatch(each.ours, ours)
    )
    return next(matching, "")
