"""Which files a snapshot holds beside its targets' own, and the groups that files fall in."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, TypeAlias, get_args

from webref.model.places import GENERATED_FOLDER
from webref.model.source.corpus import Unit
from webref.targets.known import TARGETS

Group: TypeAlias = Literal["source", "docs", "tests", "generated"]
GROUPS: tuple[Group, ...] = get_args(Group)

COMMON_CODE = (
    "llvm/include/",
    *(f"llvm/lib/{name}/" for name in ("CodeGen", "IR", "MC", "Support", "TargetParser")),
    "llvm/utils/TableGen/",
)
TEST_SUITES = ("llvm/test/", "clang/test/")
LIBCLC = "libclc/"
WHOLE_FOLDERS = (*COMMON_CODE, "llvm/docs/", LIBCLC)
_TESTS_OF_ANY_TARGET = "llvm/test/CodeGen/Generic/"

_TESTS = re.compile(r"(?:^|/)(?:test|tests|unittests)/")
_DOCS = re.compile(r"(?:^|/)(?:docs?|www)/|\.(?:rst|md)$")


def group_of(path: str) -> Group:
    if path.startswith(GENERATED_FOLDER):
        return "generated"
    if "test" in path and _TESTS.search(path):
        return "tests"
    return "docs" if _DOCS.search(path) else "source"


def names_target(target: str, path: str) -> bool:
    """Whether a folder or a word of the path names the target, which is a folder of llvm/lib/Target."""
    return _target_words(target).search(path) is not None


def is_test_of(target: str, path: str) -> bool:
    return path.startswith(TEST_SUITES) and names_target(target, path)


def tested_units(units: Iterable[Unit], path: str, head: str = "") -> tuple[str, ...]:
    """A target's second unit, such as R600, comes first where the start of the test asks for it."""
    own = [unit for unit in units if unit.target and is_test_of(unit.target, path)]
    own.sort(key=lambda unit: (f"={unit.name.lower()}" not in head, unit.name != unit.target))
    return tuple(unit.name for unit in own)


def is_in_default(targets: Iterable[str], path: str) -> bool:
    """Whether a full snapshot of those targets takes the file without --all-files."""
    is_common = path.startswith((*WHOLE_FOLDERS, _TESTS_OF_ANY_TARGET))
    return is_common or any(is_test_of(target, path) for target in targets)


@cache
def _target_words(target: str) -> re.Pattern[str]:
    others = (known.test_pattern for known in TARGETS.values() if known.folder == target)
    words = "|".join(filter(None, (re.escape(target), *others)))
    return re.compile(rf"[/_.-](?:{words})(?:32|(?<!arm)64)?[/_.-]", re.IGNORECASE)
