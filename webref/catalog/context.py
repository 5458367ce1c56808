"""What a catalog module works from.

Each `derive(context) -> Iterable[Finding]` that findings.py lists runs once for every unit, and gives
nothing for a unit that it has no business with.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from webref.model.descriptions.passages import VendorManual
from webref.model.records.record import Record, RecordSet
from webref.model.source.corpus import Provenance, Tree, Unit
from webref.text.lines import decode_text

T = TypeVar("T")


@dataclass
class Context:
    unit: Unit
    records: RecordSet
    tree: Tree  # the source tree, with the unit's own generated files under gen/
    files: tuple[str, ...]  # the snapshot's browsable source files: the only ones that a page can link to
    units: tuple[Unit, ...]  # all of the snapshot's
    provenance: Provenance
    evaluate: Callable[[Unit], RecordSet]  # for small roots such as Clang's Builtins.td
    borrowed: frozenset[str] = frozenset()  # the records that belong to Intrinsics instead
    borrowed_files: frozenset[str] = frozenset()  # the files that do
    _shared: dict[Any, Any] = field(default_factory=dict)
    manuals: Sequence[VendorManual] = ()  # those that --manual gave for this unit
    find_tool: Callable[[str], Path | None] = lambda _: None  # in the build, or beside llvm-tblgen

    def owns(self, record: Record) -> bool:
        return record.name not in self.borrowed

    def text(self, path: str) -> str | None:
        data = self.tree.read(path)
        return None if data is None else decode_text(data)

    def shared(self, compute: Callable[["Context"], T]) -> T:
        """`compute(context)`, worked out once for all the modules that need it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        result: T = self._shared[compute]
        return result
