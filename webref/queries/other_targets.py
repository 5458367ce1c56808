"""Where a name belongs that the snapshot lacks, and the command that adds it."""

import re
import shlex
from collections.abc import Collection

from msgspec import Struct

from webref.model.intrinsics.c_intrinsics import C_INTRINSIC
from webref.model.source.corpus import INTRINSICS
from webref.store.snapshot import Snapshot
from webref.targets.known import TARGETS

_NAME = re.compile(r"[\w.]+")


class _Owner(Struct):
    """Whose a name is, by its look alone."""

    pattern: str
    is_c: bool  # whether these are C intrinsics
    targets: list[str]  # folders of llvm/lib/Target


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
    return [(owner.pattern, hint) for owner in _owners() if (hint := _hint(snapshot, owner))]


def _owners() -> list[_Owner]:
    """A target's own patterns come before those that it shares."""
    owners: dict[str, _Owner] = {}
    for target in TARGETS.values():
        intrinsics = [rf"@?llvm\.{target.intrinsic_prefix}\."] if target.intrinsic_prefix else []
        for pattern in (*intrinsics, *target.builtin_patterns, *target.c_intrinsic_patterns):
            owner = owners.setdefault(pattern, _Owner(pattern, pattern in target.c_intrinsic_patterns, []))
            owner.targets.append(target.folder)
    return sorted(owners.values(), key=lambda owner: len(owner.targets))


def _hint(snapshot: Snapshot, owner: _Owner) -> TargetHint | None:
    manifest, target = snapshot.manifest, owner.targets[0]
    held = [unit for unit in manifest.units if unit.target and unit.known_target.folder in owner.targets]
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
