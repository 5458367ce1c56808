"""X86's answers to the catalog's questions."""

from webref.catalog.targets import triple_modes
from webref.catalog.targets.hooks import TargetHooks


class X86(TargetHooks):
    marker_class = "X86Inst"
    intrinsic_prefixes = ("x86",)

    def modes(self, features: frozenset[str]) -> dict[str, frozenset[str]]:
        return triple_modes.modes(self.records, features)
