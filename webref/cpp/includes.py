"""Which file an #include means, and which files each file sees."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from webref.cpp.lexer import Source
from webref.model.source.symbols import Include

_INCLUDED_NAME = re.compile(r'\s*["<]([^">\n]+)[">]')


class Includes:
    def __init__(self, paths: Collection[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths):
            self._by_name[posixpath.basename(path)].append(path)
        self.direct: dict[str, list[Include]] = {}

    def add(self, source: Source) -> None:
        self.direct[source.path] = list(self._read(source))

    def seen_from(self, path: str) -> set[str]:
        """The file itself, and all that it includes in any number of steps."""
        seen, waiting = {path}, [path]
        while waiting:
            fresh = [at.path for at in self.direct.get(waiting.pop(), ()) if at.path not in seen]
            seen.update(fresh)
            waiting += fresh
        return seen

    def _read(self, source: Source) -> Iterator[Include]:
        for directive in source.directives:
            name = directive.word == "include" and _INCLUDED_NAME.match(source.text, directive.word_end)
            if name and (path := self._find(name[1], source.path)):
                yield Include(*source.position(name.start(1)), len(name[1]), path)

    def _find(self, name: str, including: str) -> str | None:
        """The file beside the including one, else the nearest whose path ends so."""
        namesakes = self._by_name.get(posixpath.basename(name), [])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(including), name))
        if beside in namesakes:
            return beside
        fitting = [path for path in namesakes if f"/{path}".endswith(f"/{name}")]
        return max(fitting, key=lambda path: len(posixpath.commonprefix([path, including])), default=None)
