"""Links to lines and to entries. Templates know them by the names in parts/common.html."""

from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from webref.model.urls import Located, Urls
from webref.store.memo import Memo
from webref.store.records import RecordName


class Links:
    """Pages repeat their links, and each other's, so the latest are kept."""

    def __init__(self, urls: Urls) -> None:
        self.urls = urls
        self._files, self._lines, self._entries = Memo(self._file), Memo(self._line), Memo(self._entry)
        self._records = Memo(self._record)

    def file(self, path: str) -> str:
        """Its address, escaped."""
        return self._files[path]

    def line(self, path: str, number: int) -> Markup:
        """The line that states a fact."""
        return self._lines[path, number]

    def place(self, at: Located) -> Markup:
        return self._lines[at.path, at.line]

    def named_lines(self, lines: Iterable[tuple[str, Located]]) -> Markup:
        targets = ((escape(name), escape(self.urls.place(at))) for name, at in lines)
        links = "".join(f'<a class="name" href="{target}">{name}</a> ' for name, target in targets)
        return Markup(f'<span class="names">{links}</span>')

    def entry(self, kind: str, unit: str, name: str) -> Markup:
        return self._entries[kind, unit, name]

    def entries(self, kind: str, unit: str, names: Iterable[str]) -> Markup:
        links = " ".join([*[self._entries[kind, unit, name] for name in names], ""])
        return Markup(f'<span class="names">{links}</span>')

    def record(self, record: RecordName) -> Markup:
        return self._records[record]

    def record_items(self, records: Iterable[RecordName], own_unit: str) -> Markup:
        """For a list, which names the unit of a record that another one has."""
        notes = Memo[str, str](lambda unit: "" if unit == own_unit else f" <small>{escape(unit)}</small>")
        return Markup("".join([f"<li>{self._record(each)}{notes[each.unit]}</li>" for each in records]))

    def value(self, pieces: Iterable[str | RecordName]) -> Markup:
        """Takes the result of `value_parts`."""
        drawn = [escape(piece) if isinstance(piece, str) else self._records[piece] for piece in pieces]
        return Markup(f'<code class="value">{"".join(drawn)}</code>')

    @staticmethod
    def anchor(identifier: str) -> Markup:
        """The link to a row or a section that has this id."""
        return Markup(f'<a class="anchor" href="#{quote(identifier)}" aria-label="Link to this">#</a>')

    def _file(self, path: str) -> str:
        return escape(self.urls.source(path))

    def _record(self, record: RecordName) -> Markup:
        target, style = escape(self.urls.record(record.unit, record.name)), " anonymous" * bool(record.label)
        return Markup(f'<a class="name{style}" href="{target}">{escape(record.label or record.name)}</a>')

    def _line(self, at: tuple[str, int]) -> Markup:
        title, target = escape(at[0]), escape(self.urls.source(*at))
        return Markup(
            f'<a class="place" href="{target}" title="{title}">{title.rpartition("/")[2]}:{at[1]}</a>'
        )

    def _entry(self, entry: tuple[str, str, str]) -> Markup:
        return Markup(f'<a class="name" href="{escape(self.urls.entry(*entry))}">{escape(entry[2])}</a>')
