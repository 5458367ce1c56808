"""The search index's files, against the digests that were stored when it was published."""

from collections.abc import Iterator

from webref.search.index.folder import holds_plain_files, looks_whole
from webref.store.digests import digest_file
from webref.verify.bench import Bench
from webref.verify.result import Result


def run(bench: Bench) -> Iterator[Result]:
    snapshot, result = bench.snapshot, Result("search index", "", "stored digests")
    folder, stored = snapshot.search_folder, snapshot.manifest.search_files
    cure = f"run `webref repair --snapshot {snapshot.name}`"
    for name, digest in stored.items() if holds_plain_files(folder) else ():
        try:
            result.expect(digest_file(folder / name) == digest, f"{name} is damaged; {cure}")
        except OSError as error:
            result.expect(False, f"{name} cannot be read ({error.strerror}); {cure}")
    if not result.checked:
        result.expect(looks_whole(folder, stored), f"it is missing or damaged; {cure}")
    yield result
