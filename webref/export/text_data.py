"""The source files' exact bytes, in blocks, and the blocks in which each identifier occurs."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from webref.export import packs
from webref.export.pages import PageWriter
from webref.export.plan import entry_path
from webref.export.selection import ExportedPart
from webref.model.kinds import KINDS, Kind
from webref.model.source.corpus import Unit
from webref.queries.other_targets import hints_by_pattern
from webref.search.file_table import FileTable
from webref.search.filters import FILTERS, Filter
from webref.search.words import IDENTIFIER
from webref.store.snapshot import Snapshot
from webref.text.lines import decode_text

# A search loads whole blocks: smaller ones waste less, and compress worse.
_BLOCK_BYTES = 128 * 1024


class Piece(Struct, array_like=True):
    """Whole lines of a file."""

    block: int
    start: int
    size: int
    first_line: int
    line_count: int


class _Blocks:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._open = bytearray()
        self._words: set[str] = set()
        self.sizes: list[int] = []  # as written
        self.by_word: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, data: bytes) -> Iterator[Piece]:
        at, line = 0, 1
        while at < len(data):
            end = data.find(b"\n", at + _BLOCK_BYTES - len(self._open)) + 1 or len(data)
            run = data[at:end]
            count = run.count(b"\n") + (not run.endswith(b"\n"))
            yield Piece(len(self.sizes), len(self._open), len(run), line, count)
            self._open += run
            self._words.update(IDENTIFIER.findall(decode_text(run).lower()))
            if len(self._open) >= _BLOCK_BYTES:
                self.flush()
            at, line = end, line + count

    def flush(self) -> None:
        for word in self._words:
            self.by_word[word].append(len(self.sizes))
        self.sizes.append(packs.write_bytes(self._root, f"text-{len(self.sizes)}", bytes(self._open)))
        self._open, self._words = bytearray(), set()


def write_text(writer: PageWriter) -> None:
    """Also the pack `site`: the files, and what a query's filters can name."""
    snapshot, selection = writer.snapshot, writer.plan.selection
    units = [snapshot.unit(name) for name in selection.units]
    blocks = _Blocks(writer.root)
    by_id = {file.id: file for file in snapshot.files}
    exported = [file.id for file in by_id.values() if file.path in selection.paths]
    files = [
        {
            "id": file.id,
            "path": file.path,
            "pieces": list(blocks.add(snapshot.files.read(file.path) or b"")),
        }
        for file in map(by_id.__getitem__, snapshot.cached(FileTable).in_order(exported))
    ]
    blocks.flush()
    words = sorted(blocks.by_word)
    packs.write_json(writer.root, "words", {"words": words, "blocks": [blocks.by_word[w] for w in words]})
    site = {
        "files": files,
        "upstream": snapshot.manifest.provenance.upstream,
        "left_out": _left_out(snapshot, selection),
        "block_sizes": blocks.sizes,
        "units": [{"name": unit.name, "target": unit.target} for unit in units],
        "kinds": [_kind(name, kind) for name, kind in KINDS.items()],
        "hints": hints_by_pattern(snapshot),
        "filters": [_filter(kind(snapshot), units, exported) for kind in FILTERS.values()],
    }
    packs.write_json(writer.root, "site", site)


def _filter(own: Filter, units: list[Unit], files: list[int]) -> dict[str, object]:
    """All that static/offline/filters.js knows of it."""
    spellings = own.spellings(own.snapshot, units)
    values = {
        value: {
            "having": own.having(value),
            "unknown": own.unknown(value),
            "files": list(filter(own.file_test(value), files)) if own.judges_files else [],
        }
        for values in spellings.values()
        for value in values
    }
    said = ("name", "noun", "kinds", "judges_files", "doubted", "notes")
    return {name: getattr(own, name) for name in said} | {"spellings": spellings, "values": values}


def _left_out(snapshot: Snapshot, selection: ExportedPart) -> str:
    """For a search that finds nothing. Empty where the export has all of the snapshot."""
    manifest, notes = snapshot.manifest, []
    if others := [unit.name for unit in manifest.units if unit.name not in selection.units]:
        notes.append(f"This copy leaves out {', '.join(others)}.")
    held = (file for file in snapshot.files if file.path in selection.paths)
    if manifest.wider_files and not any(manifest.is_wider(file.id) for file in held):
        notes.append("LLVM's common code and the tests were left out; exporting with --all-files adds them.")
    return " ".join(notes)


def _kind(name: str, kind: Kind) -> dict[str, object]:
    return {
        "name": name,
        "title": kind.title,
        "family": entry_path(name, "", "").partition("/")[0],
        "has_unit": kind.has_unit,
        "is_reference": kind.is_reference,
        "is_operation": kind.standing == "operation",
    }
