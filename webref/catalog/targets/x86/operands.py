"""X86's operands in the words of its vendors' manuals."""

import re

_WORDS = (
    (r"GR32orGR64|GR16orGR32orGR64", "reg"),
    (r"GR(\d+)\w*", r"r\1"),
    (r"VR64", "mm"),
    (r"(VR128|FR\d+)X?", "xmm"),
    (r"VR256X?", "ymm"),
    (r"VR512\w*", "zmm"),
    (r"VK\w+", "k"),
    (r"RSTi?", "st"),
    (r"TILE", "tmm"),
    (r"[if](\d+)mem\w*", r"m\1"),
    (r"shmem", "m16"),
    (r"ssmem", "m32"),
    (r"sdmem", "m64"),
    (r"\w*mem\w*|(src|dst)idx\d+", "mem"),
    (r"(?:i\d+)?[iu](\d+)imm", r"imm\1"),
    (r"offset\d+_(\d+)", r"moffs\1"),
    (r"\w*brtarget\w*", "rel"),
)


def manual_word(type_name: str) -> str | None:
    matches = ((re.fullmatch(pattern, type_name), word) for pattern, word in _WORDS)
    return next((found.expand(word) for found, word in matches if found), None)
