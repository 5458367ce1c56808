"""The targets that have a file here, and which of them a unit is."""

import re
from collections.abc import Iterable
from importlib.resources import files

import msgspec

from webref.targets.schema import KnownTarget

_FILES = sorted((file for file in files(__package__).iterdir() if file.name.endswith(".toml")), key=str)
TARGETS = {
    target.name: target
    for target in (msgspec.toml.decode(file.read_bytes(), type=KnownTarget) for file in _FILES)
}
UNKNOWN = KnownTarget(name="", folder="", marker_class="")

_CLASS = re.compile(rb"\nclass +(\w+)")


def identify(unit: str, sources: Iterable[bytes | None]) -> str:
    """The name of the target that a unit is, or that its TableGen files are a fork of; else empty."""
    if unit in TARGETS:
        return unit
    classes = {name.decode() for source in sources if source for name in _CLASS.findall(b"\n" + source)}
    return next((name for name, target in TARGETS.items() if target.marker_class in classes), "")


def target_of_prefix(intrinsic_prefix: str) -> KnownTarget:
    owners = (target for target in TARGETS.values() if target.intrinsic_prefix == intrinsic_prefix)
    return next(owners, UNKNOWN) if intrinsic_prefix else UNKNOWN
