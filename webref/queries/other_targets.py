"""Where a name belongs that the snapshot lacks, and the command that adds it."""

import re
import shlex
from collections.abc import Collection

from msgspec import Struct

from webref.model.intrinsics.c_intrinsics import C_INTRINSIC
from webref.model.owners import OWNERS, Owner
from webref.model.source.corpus import INTRINSICS
from webref.store.snapshot import Snapshot

_NAME = re.compile(r"[\w.]+")


class TargetHint(Struct, frozen=True):
    target: str
    text: str
    command: str

    @property
    def sentence(self) -> str:
        """To follow a semicolon in an error."""
        return f"{self.text[0].lower()}{self.text[1:]} {self.command}"


def target_hint(snapshot: Snapshot, name: str) -> TargetHint | None:
    hints = (hint for pattern, hint in snapshot.cached(hints_by_pattern) if re.match(pattern, name))
    return next(hints, None)


def hint_for_search(snapshot: Snapshot, query: str, found: Collection[tuple[str, str]]) -> TargetHint | None:
    """Takes the kind and the name of what was found. Every target's intrinsics have pages, so those do not
    count as having the name."""
    names = _NAME.findall(query)
    held = {name for kind, name in found if kind != "intrinsic"}
    return next(filter(None, (target_hint(snapshot, name) for name in names if name not in held)), None)


def hints_by_pattern(snapshot: Snapshot) -> list[tuple[str, TargetHint]]:
    """For the names that this snapshot cannot have. The export's scripts take the same list."""
    if all(unit.name != INTRINSICS for unit in snapshot.manifest.units):
        return []
    return [(owner.pattern, hint) for owner in OWNERS if (hint := _hint(snapshot, owner))]


def _hint(snapshot: Snapshot, owner: Owner) -> TargetHint | None:
    manifest, target = snapshot.manifest, owner.targets[0]
    held = [unit for unit in manifest.units if unit.target in owner.targets]
    if not held:
        whose = " or ".join(owner.targets)
        text = f"This looks like a name of {whose}, which is not in this snapshot. To add it:"
        return TargetHint(target, text, _command(snapshot, target))
    if owner.is_c and not any(C_INTRINSIC in manifest.counts.get(unit.name, {}) for unit in held):
        text = (
            f"This looks like a C intrinsic of {held[0].target}. This snapshot has none, as they take clang "
            "and a run without --quick. To add them:"
        )
        return TargetHint(held[0].target or target, text, _command(snapshot, held[0].target or target))
    return None


def _command(snapshot: Snapshot, target: str) -> str:
    """Indexing under a used name keeps the targets that it has."""
    provenance = snapshot.manifest.provenance
    source = provenance.llvm_version if provenance.is_release and provenance.llvm_version else "SOURCE"
    naming = [] if source == snapshot.name else ["--name", snapshot.name]
    return shlex.join(["webref", "index", source, *naming, "--target", target])
