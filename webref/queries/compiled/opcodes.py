"""Where the lines of a unit's compiled code lead."""

from webref.model.intrinsics.compiled import Compilation
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot


class Destinations:
    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        self.opcodes = frozenset(snapshot.entries.names("opcode", unit))
        self._processors = target_of(snapshot, unit).processors

    def decoder_settings(self, compilation: Compilation) -> dict[str, str]:
        """Those under which the decoder reads the code's bytes as they were meant."""
        features = ",".join(f"+{name}" for name in compilation.features)
        modes = self._processors[compilation.cpu].modes
        mode = compilation.mode if compilation.mode in modes else ""
        return {"cpu": compilation.cpu, "mode": mode, "features": features}


def destinations(snapshot: Snapshot, unit: str) -> Destinations:
    return snapshot.cached(Destinations, unit)
