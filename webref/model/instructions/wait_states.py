"""The wait states that LLVM puts between a matrix instruction and what follows it."""

import re
from typing import ClassVar, Final

from msgspec import Struct

from webref.model.facts import Fact

MATRIX_NAME = re.compile(r"V_(?:MFMA|SMFMAC|WMMA|SWMMAC)_(?!LD_)")
# What follows the instruction, in words that complete "before".
USES: Final = {
    "valu-read": "a VALU instruction reads its result",
    "valu-write": "a VALU instruction overwrites its result",
    "store": "a store reads its result",
    "matrix-ab": "another like it takes its result as A or B",
    "matrix-c": "another like it accumulates onto its result",
    "matrix-c-overlap": "another like it takes a part of its result as C",
    "valu-write-ab": "a VALU instruction overwrites its A or B",
    "valu-write-c": "a VALU instruction overwrites its C",
}


class Wait(Struct, frozen=True, gc=False):
    cpu: str
    use: str  # one of USES
    count: int  # `s_nop N` counts N + 1, and `v_nop` 1
    filler: str = ""  # what LLVM inserts: s_nop, or v_nop where only VALU instructions count
    fewest: int | None = None  # where some of the opcode's forms get fewer than `count`


class WaitStates(Fact, kw_only=True):
    """Named by the mnemonic."""

    kind: ClassVar[str] = "wait states"
    waits: tuple[Wait, ...]

    def on(self, cpu: str) -> dict[str, int]:
        """The counts by use; none where they are not known for that processor."""
        return {wait.use: wait.count for wait in self.waits if wait.cpu == cpu}


def is_matrix(name: str) -> bool:
    """Takes a mnemonic or a record's name."""
    return MATRIX_NAME.match(name.upper()) is not None
