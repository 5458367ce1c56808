"""What is particular to 32-bit ARM."""

from webref.catalog.targets import triple_modes
from webref.catalog.targets.hooks import TargetHooks


class Arm(TargetHooks):
    def modes(self, features: frozenset[str]) -> dict[str, frozenset[str]]:
        return triple_modes.modes(self.records, features)
