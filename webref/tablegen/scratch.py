"""The copy of a unit that tblgen evaluates.

tblgen's dump names a file by its base name alone, and every target includes two files called Target.td. In
the copy each file has a name of its own. Its text is the decoded one, so CRLF and a BOM make no difference.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from webref.model.errors import WebrefError
from webref.parsing.lexer import COMMENT, STRING
from webref.parsing.unit_syntax import MAX_INCLUDE_DEPTH, Inclusion

_SCRATCH_NAME = re.compile(r"(?:\./)?(webref-scratch-\d+\.td)")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Scratch:
    """Writes `root` and all that it includes into `folder`, with the edits made."""

    def __init__(self, root: Inclusion, edits: Mapping[Inclusion, Sequence[Edit]], folder: Path) -> None:
        self.paths: dict[str, str] = {}  # the real path of each file of the copy
        self._edits = edits
        self._folder = folder
        self._names: dict[tuple[str, str], str] = {}
        self.root = self._write(root)

    def with_real_paths(self, message: str) -> str:
        return _SCRATCH_NAME.sub(lambda name: self.paths.get(name[1], name[0]), message)

    def _write(self, inclusion: Inclusion) -> str:
        edits = [*self._edits.get(inclusion, ()), *self._include_edits(inclusion)]
        text = _edited(inclusion.file.text, edits)
        name = self._names.setdefault((inclusion.path, text), f"webref-scratch-{len(self._names)}.td")
        if name not in self.paths:
            self.paths[name] = inclusion.path
            # tblgen refuses a final `#endif` that no newline follows.
            (self._folder / name).write_bytes(f"{text}\n".encode())
        return name

    def _include_edits(self, inclusion: Inclusion) -> Iterable[Edit]:
        file = inclusion.file
        for keyword, string in pairwise(token for token in file.marked if token.kind != COMMENT):
            if keyword.kind != "include" or string.kind != STRING:
                continue
            if child := inclusion.children.get(string.start):
                yield Edit(string.start, string.end, f'"{self._write(child)}"')
            elif not any(start <= string.start < end for start, end in file.inactive):
                # Left in the copy, an absolute name would take tblgen outside the source.
                raise WebrefError(
                    f"{inclusion.path}:{file.position(keyword.start)[0]}: could not find include file "
                    f"{string.text}; it must lie inside SOURCE, at most {MAX_INCLUDE_DEPTH} includes deep, "
                    "and with --td in a folder given with -I"
                )


def _edited(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    at = 0
    for edit in sorted(edits):
        pieces += text[at : edit.start], edit.text
        at = edit.end
    return "".join([*pieces, text[at:]])
