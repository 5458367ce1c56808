"""How the terminal shows each kind of entry."""

from typing import Any

from webref.cli.show import (
    Shown,
    c_intrinsics,
    classes,
    compiled,
    encodings,
    instructions,
    intrinsics,
    opencl,
    processors,
    records,
    source,
    tables,
    terms,
)

_TABLES: tuple[Any, ...] = (
    c_intrinsics.KINDS,
    classes.KINDS,
    compiled.KINDS,
    encodings.KINDS,
    instructions.KINDS,
    intrinsics.KINDS,
    opencl.KINDS,
    processors.KINDS,
    records.KINDS,
    source.KINDS,
    tables.KINDS,
    terms.KINDS,
)
PRINTERS: dict[str, Shown[Any]] = {kind: shown for table in _TABLES for kind, shown in table.items()}
