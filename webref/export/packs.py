"""Data as scripts, because from file:// a browser loads nothing else. static/offline/site.js reads them.

A pack is data/NAME.js, which calls `offline.receive` with its name and the Base64 of its zlib-compressed
contents: JSON, or the exact bytes of source files.
"""

import zlib
from base64 import b64encode
from collections import defaultdict
from itertools import count, islice
from pathlib import Path

import msgspec

FOLDER = "data"

# Of a shard before compression: small enough to unpack at once, large enough to share most lines.
_SHARD_CHARACTERS = 1_500_000
_CHARACTERS_OF_A_NUMBER = 4


def write_bytes(root: Path, name: str, data: bytes, level: int = zlib.Z_DEFAULT_COMPRESSION) -> int:
    """Gives the pack's size."""
    script = b'offline.receive("%s","%s");\n' % (name.encode(), b64encode(zlib.compress(data, level)))
    return (root / FOLDER / f"{name}.js").write_bytes(script)


def write_json(root: Path, name: str, data: object, level: int = zlib.Z_DEFAULT_COMPRESSION) -> None:
    write_bytes(root, name, msgspec.json.encode(data), level)


class ShardWriter:
    """Packs pages, given in the order of their keys. Neighbours have most lines of HTML in common, further
    apart than zlib can see, so a shard holds each distinct line once, and a page lists their numbers."""

    def __init__(self, root: Path, prefix: str) -> None:
        self._root, self._prefix = root, prefix
        self.shards: list[tuple[str, str]] = []  # the first key and the name of each
        self._start()

    def add(self, key: str, html: str) -> None:
        lines, known = html.split("\n"), len(self._lines)
        self._pages[key] = numbers = list(map(self._lines.__getitem__, lines))
        if fresh := len(self._lines) - known:
            self._size += sum(map(len, islice(reversed(self._lines), fresh)))
        self._size += _CHARACTERS_OF_A_NUMBER * len(numbers)
        if self._size > _SHARD_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        if self._pages:
            name = f"{self._prefix}-{len(self.shards)}"
            write_json(self._root, name, {"lines": list(self._lines), "pages": list(self._pages.items())})
            self.shards.append((next(iter(self._pages)), name))
            self._start()

    def _start(self) -> None:
        self._lines: dict[str, int] = defaultdict(count().__next__)
        self._pages: dict[str, list[int]] = {}
        self._size = 0
