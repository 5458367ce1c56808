"""The export's URL builder: every link is relative, and leads to a page that the export has."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from webref.export.keys import family_of, page_key, parameters_of, path_of
from webref.export.plan import Plan
from webref.model.urls import Parameter, Urls

# The pages that only an export has, each drawn from the template of its name in templates/offline/.
SHELL = "page/view.html"
SEARCH = "page/search.html"
NEEDS_SERVER = "page/needs-server.html"
LEFT_OUT = "page/left-out.html"
# Stands for the address of a page that not even the server has, until `without_dead_links` removes it.
NOWHERE = "about:nowhere"

_DEAD_LINK = re.compile(rf'(<a\b[^<>]*?)\shref="{NOWHERE}"')
_SERVED_FAMILIES = ("compile", "decode", "encode", "explain")
_BYTES_FAMILIES = ("raw", "download")
_PLAIN = re.compile(r"[\w.:/-]*", re.ASCII)

Parameters = Sequence[tuple[str, str]]


class Linker:
    def __init__(self, plan: Plan, snapshot_name: str) -> None:
        self._plan, self._snapshot_name = plan, snapshot_name
        self.packed = set(plan.packed)
        self.pageless: set[str] = set()  # the paths that were asked for, and that the snapshot has no page at
        # The path that the server would redirect to, or None where it has no such page.
        self.canonical: Callable[[str], str | None] = lambda path: None
        # Where a stored file that is not exported can be read; None for any other path.
        self.elsewhere: Callable[[str], str | None] = lambda path: None
        self.link = lru_cache(maxsize=50_000)(self._link)

    def _link(self, segments: tuple[str, ...], parameters: Parameters) -> str:
        """From the export's root."""
        if segments[:1] == ("static",):
            return "/".join(segments)
        path = "/".join(segments[1:])
        family = family_of(path)
        if not segments or segments[0] != self._snapshot_name or family in _SERVED_FAMILIES:
            return NEEDS_SERVER
        if family == "record" and not parameters and page_key(path) in self.packed:  # most links
            return f"{SHELL}#?p={_quoted(path)}"
        if family == "search":
            return SEARCH + _search(parameters)
        if family in _BYTES_FAMILIES and path.partition("/")[2] in self._plan.selection.paths:
            return SHELL + _search([("p", path)])
        named = dict(parameters, start="")
        if family == "symbol" and (unit := self._plan.folded.get(int(named.get("id", -1)))):
            return SHELL + _search([("p", f"record/{unit}/{segments[-1]}")]) + "#references"
        key = page_key(path, named if parameters else None)
        if family == "xref" and (address := self.elsewhere(path.partition("/")[2])):
            return address
        if family == "symbol" and key not in self.packed and self._plan.selection.symbol_names is not None:
            return LEFT_OUT
        found = path if self._has(key) else self.canonical(path)
        if found is None:
            self.pageless.add(path)
            return NOWHERE
        if not self._has(page_key(found, parameters_of(key))):
            return LEFT_OUT
        file = self._plan.files.get(found)
        return file + _search(parameters) if file else SHELL + _search([("p", found), *parameters])

    def without_dead_links(self, html: str) -> str:
        """Such a link stays as its text."""
        return _DEAD_LINK.sub(r"\1", html) if self.pageless else html

    def _has(self, key: str) -> bool:
        return key in self.packed or path_of(key) in self._plan.files


@dataclass(frozen=True, kw_only=True)
class ExportUrls(Urls):
    """`prefix` leads from the page to the export's root."""

    linker: Linker

    def address(self, segments: Sequence[str], query: Mapping[str, Parameter], anchor: str = "") -> str:
        link = self.linker.link(tuple(segments), _given(query) if query else ())
        if link == NOWHERE:
            return link
        is_anchored = anchor and link not in (NEEDS_SERVER, LEFT_OUT)
        link = link if link.startswith("https://") else self.prefix + link
        return f"{link}#{_quoted(anchor)}" if is_anchored else link


def _given(query: Mapping[str, Parameter]) -> Parameters:
    """Without `n`: the size of a page's parts is fixed once they are drawn."""
    given: list[tuple[str, str]] = []
    for name, value in query.items():
        if name == "n" or value is None or value == "":
            continue
        given += [(name, str(value))] if isinstance(value, str | int) else [(name, v) for v in value if v]
    return tuple(given)


def _search(parameters: Parameters) -> str:
    """In the anchor, where no host can drop it; static/offline/address.js puts it back."""
    query = "&".join([f"{_quoted(name)}={_quoted(text)}" for name, text in parameters])
    return query and f"#?{query}"


def _quoted(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else quote(text, safe=":/")
