"""The one URL builder. The export overrides `address`, so the same templates give it relative links."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol, Self, TypeAlias
from urllib.parse import quote, quote_plus

from webref.model.kinds import UNITLESS_KINDS

Parameter: TypeAlias = str | int | Sequence[str] | None


class Located(Protocol):
    @property
    def path(self) -> str: ...
    @property
    def line(self) -> int: ...


# A page has up to thousands of links, made of few distinct parts.
@lru_cache(maxsize=1 << 14)
def _escape(part: str) -> str:
    return quote(part, safe="")


def _values(parameter: Parameter) -> Sequence[str]:
    if isinstance(parameter, int):
        return (str(parameter),)
    texts = (parameter,) if isinstance(parameter, str) else parameter or ()
    return [quote_plus(text, safe=":/") for text in texts if text]


@dataclass(frozen=True)
class Urls:
    """Links into one snapshot. `prefix` is where the site is mounted, without a final slash."""

    snapshot: str = ""
    prefix: str = ""

    def address(self, segments: Sequence[str], query: Mapping[str, Parameter], anchor: str = "") -> str:
        """Every link ends here. `segments` are unescaped and start at the site's root."""
        link = f"{self.prefix}/{'/'.join(map(_escape, segments))}"
        if pairs := query and [f"{_escape(key)}={text}" for key in query for text in _values(query[key])]:
            link += "?" + "&".join(pairs)
        return f"{link}#{_escape(anchor)}" if anchor else link

    def of(self, snapshot: str) -> Self:
        return replace(self, snapshot=snapshot)

    def site(self, *segments: str, **query: Parameter) -> str:
        """A page outside any snapshot; with no segments, the list of snapshots."""
        return self.address(segments, query)

    def static(self, name: str) -> str:
        return self.address(("static", *name.split("/")), {})

    def page(self, *segments: str, anchor: str = "", **query: Parameter) -> str:
        """Any page of the snapshot."""
        return self.address((self.snapshot, *segments), query, anchor)

    def home(self) -> str:
        return self.page("")

    def search(self, text: str) -> str:
        return self.page("search", q=text)

    def more(self, path: str, text: str) -> str:
        return self.page("more", *path.split("/"), q=text)

    def source(self, path: str, line: int = 0, last_line: int = 0) -> str:
        """A folder, a file, a line or a range of lines."""
        anchor = f"L{line}-L{last_line}" if last_line > line else f"L{line}" if line else ""
        return self.page("xref", *path.split("/"), anchor=anchor)

    def place(self, place: Located) -> str:
        return self.source(place.path, place.line)

    def raw(self, path: str) -> str:
        return self.page("raw", *path.split("/"))

    def download(self, path: str) -> str:
        return self.page("download", *path.split("/"))

    def entry(self, kind: str, unit: str, name: str, /, anchor: str = "", **query: Parameter) -> str:
        """The page of a record, an opcode or any other kind of entry."""
        if kind == "file":
            return self.source(name)
        segments = (kind, name) if kind in UNITLESS_KINDS else (kind, unit, name)
        return self.address((self.snapshot, *segments), query, anchor)

    def listing(self, kind: str, unit: str = "", /, **query: Parameter) -> str:
        """The list of a kind's entries."""
        return self.entry(kind, unit, "", "", **query)

    def record(self, unit: str, name: str, field: str = "") -> str:
        return self.entry("record", unit, name, anchor=f"field-{field}" if field else "")

    def decode(self, unit: str, data: str = "", cpu: str | None = None) -> str:
        return self.page("decode", unit, bytes=data, cpu=cpu)

    def encode(self, unit: str, text: str = "", cpu: str | None = None) -> str:
        return self.page("encode", unit, text=text, cpu=cpu)

    def diff(self, old: str, new: str, **query: Parameter) -> str:
        return self.address(("diff", old, new), query)
