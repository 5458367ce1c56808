"""Why a snapshot lacks a file, and the option that adds it."""

import re

from webref.model.places import GENERATED_FOLDER
from webref.model.source.corpus import INTRINSICS
from webref.model.source.extent import TEST_SUITES, is_in_default, is_test_of
from webref.store.snapshot import Snapshot
from webref.targets.known import TARGETS

_IN_A_TARGET = re.compile(r"llvm/lib/Target/(\w+)/(?:.*\.(?:td|h|cpp|inc|def))?")


def would_hold(snapshot: Snapshot, path: str) -> bool:
    """Whether a file at this path is in the snapshot if it is in its tree."""
    if snapshot.files.get(path):
        return True
    if path.startswith(GENERATED_FOLDER):  # which intrinsic enums are generated depends on the targets
        folders = (
            file.path.rpartition("/")[0] for unit in snapshot.manifest.units for file in unit.generated
        )
        return path.startswith(f"{GENERATED_FOLDER}lib/") and path.rpartition("/")[0] in folders
    return why_left_out(snapshot, path) is None


def why_left_out(snapshot: Snapshot, path: str) -> str | None:
    """For a path from the tree's root; None where the snapshot would hold such a file if there were one."""
    manifest = snapshot.manifest
    if manifest.all_files or path.startswith(GENERATED_FOLDER):
        return None
    targets = {unit.target for unit in manifest.units if unit.target}
    is_llvm = any(unit.name == INTRINSICS for unit in manifest.units) and targets
    folder = _IN_A_TARGET.fullmatch(path) if is_llvm else None
    if folder and folder[1] in targets:
        return None
    if is_llvm and is_in_default(targets, path):
        kind = "the tests" if path.startswith(TEST_SUITES) else "the common code, the docs and libclc"
        return f"a quick snapshot leaves out {kind}; index again without --quick" if manifest.quick else None
    others = (known.folder for known in TARGETS.values() if is_llvm and known.triple)
    if target := folder[1] if folder else next((name for name in others if is_test_of(name, path)), None):
        return f"the files of {target} are left out; index again with --target {target}, or with --all-files"
    return "such files are left out; index again with --all-files"
