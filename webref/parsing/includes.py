"""Finds the files that a TableGen file includes, without parsing it."""

import posixpath
import re
from collections.abc import Container, Iterable, Iterator

from webref.model.errors import WebrefError
from webref.model.source.corpus import Tree
from webref.text.lines import decode_text

_TOKEN = re.compile(
    r"""//[^\n]* | /\* | "(?:[^"\\\n]|\\.)*" | \[\{.*?(?:\}\]|\Z) | include(?<![\w$]include)(?![\w$])""",
    re.DOTALL | re.VERBOSE,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_CONDITION = re.compile(r"#ifn?def\b")


def include_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the name of each included file stands, without its quotes, whatever `#ifdef` says."""
    at = 0
    after_keyword = False
    while token := _TOKEN.search(text, at):
        follows_keyword = after_keyword and not text[at : token.start()].strip()
        at = _comment_end(text, token.end()) if token[0] == "/*" else token.end()
        if follows_keyword and token[0].startswith('"'):
            yield token.start() + 1, token.end() - 1
        after_keyword = token[0] == "include" or (follows_keyword and token[0].startswith("/"))


def _comment_end(text: str, at: int) -> int:
    depth = 1
    for edge in _COMMENT_EDGE.finditer(text, at):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    return len(text)


def _candidates(name: str, folders: Iterable[str]) -> Iterator[str]:
    return (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)


def resolve_include(name: str, folders: Iterable[str], files: Container[str]) -> str | None:
    """Which of a unit's files `include "name"` means."""
    return next((path for path in _candidates(name, folders) if path in files), None)


class IncludeGraph:
    """Reads each file once, however many units include it."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._names: dict[str, list[str] | None] = {}
        self._conditional: set[str] = set()

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and self._included_names(path) is not None

    def closure(self, root: str, folders: tuple[str, ...]) -> tuple[str, ...]:
        """The root, then all that it includes. A missing file is left for tblgen to report."""
        found = {root: None}
        stack = [(root, self._included_paths(root, folders))]
        while stack:
            path = next(stack[-1][1], None)
            if path is None:
                stack.pop()
            elif path in found:
                self._refuse_endless_cycle([entry[0] for entry in stack], path)
            else:
                found[path] = None
                stack.append((path, self._included_paths(path, folders)))
        return tuple(found)

    def _refuse_endless_cycle(self, chain: list[str], path: str) -> None:
        """Older tblgens follow such a cycle until memory runs out."""
        if path in chain and self._conditional.isdisjoint(chain[chain.index(path) :]):
            raise WebrefError(f"{path} includes itself, by way of {chain[-1]}; guard it with #ifndef")

    def _included_paths(self, path: str, folders: tuple[str, ...]) -> Iterator[str]:
        names = self._included_names(path) or ()
        return filter(None, (resolve_include(name, folders, self) for name in names))

    def _included_names(self, path: str) -> list[str] | None:
        if path not in self._names:
            data = None if path.startswith(("/", "../")) else self._tree.read(path)
            text = decode_text(data or b"")
            self._names[path] = None if data is None else [text[a:b] for a, b in include_spans(text)]
            if _CONDITION.search(text):
                self._conditional.add(path)
        return self._names[path]
