"""What is particular to RISC-V."""

from collections.abc import Iterator

from webref.catalog.targets.hooks import TargetHooks
from webref.model.records import Record


class Riscv(TargetHooks):
    marker_class = "RVInst"
    intrinsic_prefixes = ("riscv",)

    def pseudo_real_pairs(self) -> Iterator[tuple[Record, Record]]:
        for pseudo in self.records.of_class("RISCVVPseudo"):
            if (real := self.records.get(pseudo.ref("BaseInstr"))) and real is not pseudo:
                yield pseudo, real
