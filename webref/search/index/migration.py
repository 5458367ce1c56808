"""Opens a search folder of version 1 as one of today's, without writing anything.

Its text is one shard, `text`, whose terms have no spellings. Its table of names lacks so much that it is
made again from the SQLite file, in memory. Its snapshot has no digests.
"""

from contextlib import closing, suppress
from pathlib import Path
from string import ascii_lowercase

from webref.model.errors import DamagedSnapshotError
from webref.search.index.name_rows import name_rows
from webref.search.index.name_table import NameTable, names_in_memory
from webref.search.index.postings import Postings
from webref.search.index.text_index import FIELD, WORDS, TextIndex
from webref.search.words import Fragment
from webref.store.snapshot import Snapshot

_TEXT = "text"
_MOST_TERMS = 10_000


class _CaselessIndex(TextIndex):
    def tells_case(self, fragment: Fragment) -> bool:
        return False


def unmarked_version(folder: Path) -> int:
    """Of a folder from before the file `version`."""
    return 1 if (folder / _TEXT).exists() else 2


def text_shards(snapshot: Snapshot) -> list[TextIndex]:
    return [_CaselessIndex(snapshot, snapshot.search_folder / _TEXT, range(snapshot.manifest.file_count))]


def names(snapshot: Snapshot) -> NameTable:
    return names_in_memory(name_rows(snapshot, snapshot.entries.all()))


def can_be_read(folder: Path) -> bool:
    """In place of the stored sizes. A file that is cut short loses its last list of postings first."""
    with suppress(DamagedSnapshotError), closing(Postings(folder / _TEXT, folder.parent.name)) as postings:
        postings.table(WORDS)
        for letter in reversed(ascii_lowercase):
            terms = reversed(postings.terms_starting(FIELD, letter, _MOST_TERMS))
            if any(len(postings.documents(FIELD, term)) > 1 for term in terms):  # a list of one is elsewhere
                break
        return True
    return False
