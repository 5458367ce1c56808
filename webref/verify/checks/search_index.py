"""The search index's files, against the digests that were stored when it was published."""

from collections.abc import Iterator

from webref.store.digests import digest_file
from webref.verify.bench import Bench
from webref.verify.result import Result


def run(bench: Bench) -> Iterator[Result]:
    snapshot, result = bench.snapshot, Result("search index", "", "stored digests")
    cure = f"run `webref repair --snapshot {snapshot.name}`"
    if not snapshot.manifest.search_files:
        result.not_run = f"an older webref stored no digests; {cure}"
    for name, stored in snapshot.manifest.search_files.items():
        try:
            result.expect(digest_file(snapshot.search_folder / name) == stored, f"{name} is damaged; {cure}")
        except OSError as error:
            result.expect(False, f"{name} cannot be read ({error.strerror}); {cure}")
    yield result
