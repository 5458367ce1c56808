"""One run of the indexer as its jobs see it: the corpus, and where each product lies."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import DecodeError

from webref.indexer import reuse
from webref.model.errors import WebrefError
from webref.model.places import GENERATED_FOLDER
from webref.model.records.record import RecordSet
from webref.model.source.corpus import Generated, Unit
from webref.search.file_table import search_order
from webref.sources.corpus import Corpus
from webref.sources.tools import Compilers
from webref.store.database import DATABASE_FILE
from webref.store.snapshot import search_folder
from webref.tablegen.packing import unpack_records

_EVALUATING_CODE = (
    "parsing/*.py",
    "tablegen/*.py",
    "model/records/*.py",
    "model/places.py",
    "text/lines.py",
)


@dataclass(frozen=True)
class Build:
    """Also a `model.corpus.Tree`: the source tree, with gen/ as far as it has been generated."""

    corpus: Corpus
    build_id: str
    work: Path
    reusable: Path
    compilers: Compilers = field(default_factory=Compilers)
    headers: Mapping[str, Path] = field(default_factory=dict)  # Clang's, by their paths in the snapshot

    @property
    def folder(self) -> Path:
        """What is published."""
        return self.work / "snapshot"

    @property
    def database(self) -> Path:
        return self.folder / DATABASE_FILE

    @property
    def search_folder(self) -> Path:
        return search_folder(self.folder, self.build_id)

    def evaluation_file(self, unit: Unit) -> Path:
        return self._reusable_file(unit, unit.root, reuse.code_digest(*_EVALUATING_CODE))

    def generated_file(self, unit: Unit, generated: Generated) -> Path:
        return self._reusable_file(unit, generated)

    def generated_files(self, *units: Unit) -> list[Path]:
        return [self.generated_file(unit, output) for unit in units for output in unit.generated]

    def records(self, unit: Unit) -> RecordSet:
        file = self.evaluation_file(unit)
        try:
            return unpack_records(reuse.load(file))
        except DecodeError as error:
            raise WebrefError(f"{file} holds no records; delete it, and index again") from error

    def read(self, path: str) -> bytes | None:
        for unit in self.corpus.units:
            for generated in unit.generated:
                if generated.path == path:
                    return reuse.load(self.generated_file(unit, generated))
        if path.startswith(GENERATED_FOLDER) and path in self.headers:
            return self.headers[path].read_bytes()
        return self.corpus.read(path)

    def walk(self, folder: str) -> list[str]:
        return self.corpus.tree.walk(folder)

    def paths(self) -> list[str]:
        """Every file of the snapshot, in the order of search. A file's id is its position here."""
        generated = (output.path for unit in self.corpus.units for output in unit.generated)
        wider = self.corpus.wider.digests
        paths = {*self.corpus.files, *wider, *generated, *self.headers}
        return sorted(paths, key=lambda path: search_order(path, is_wider=path in wider))

    def contents(self, files: slice) -> Iterator[tuple[str, bytes]]:
        return ((path, self.read(path) or b"") for path in self.paths()[files])

    def _reusable_file(self, unit: Unit, *details: object) -> Path:
        files = ((path, self.corpus.digests[path]) for path in unit.files)
        return self.reusable / reuse.digest(
            [self.corpus.provenance.tblgen_digest, unit.include_folders, *files, *details]
        )
