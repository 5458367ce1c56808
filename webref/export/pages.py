"""Draws an export's pages into files and shards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from webref.export import links
from webref.export.file_names import HOME
from webref.export.holdings import Holdings
from webref.export.keys import family_of, in_script_order, page_key, parameters_of, path_of
from webref.export.packs import ShardWriter
from webref.export.plan import Plan
from webref.model.errors import NotFoundError
from webref.queries.arguments import Arguments
from webref.queries.encodings.formats import FormatPage
from webref.queries.registers.register import registers_called
from webref.queries.source.files import upstream_url
from webref.store.snapshot import Snapshot
from webref.web.offline import Answer, Renderer

# Each part of a long page repeats its query and its heading, so the parts after the first are large.
_LATER_PART = 5_000


class PageWriter:
    def __init__(self, snapshot: Snapshot, plan: Plan, root: Path) -> None:
        self.snapshot, self.plan, self.root = snapshot, plan, root
        self.linker = links.Linker(plan, snapshot.name)
        self._urls = links.ExportUrls(snapshot.name, "../", linker=self.linker)
        self.renderer = Renderer(snapshot, self._urls, plan.selection.units)
        self.linker.canonical, self.linker.elsewhere = self._canonical, self._elsewhere

    def write_fixed_pages(self) -> None:
        """The home page, and those that only an export has."""
        at_root = Renderer(self.snapshot, replace(self._urls, prefix=""), self.plan.selection.units)
        self._write(HOME, at_root.draw(self._trimmed(at_root.answer("", {})), framed=True).html)
        for file in (links.SHELL, links.SEARCH, links.NEEDS_SERVER, links.LEFT_OUT):
            answer = Answer("page", Arguments(), self.plan.selection, f"offline/{Path(file).name}")
            self._write(file, self.renderer.draw(answer, framed=True).html)

    def write_files(self, paths: Sequence[str]) -> None:
        for path in paths:
            drawn = self.renderer.draw(self._trimmed(self.renderer.answer(path, {})), framed=True)
            self._write(self.plan.files[path], drawn.html)

    def write_shards(self, name: str, keys: Sequence[str]) -> list[tuple[str, str]]:
        shards = ShardWriter(self.root, name)
        for first in keys:
            for key, html in sorted(self._parts(first), key=lambda part: in_script_order(part[0])):
                shards.add(key, html)
        shards.flush()
        return shards.shards

    def _parts(self, first: str) -> Iterator[tuple[str, str]]:
        """A page, and the unplanned ones that its own controls lead to."""
        path, keys = path_of(first), [first]
        for key in keys:
            parameters: dict[str, object] = {**parameters_of(key)}
            if "start" in parameters and family_of(path) != "xref":
                parameters["n"] = _LATER_PART
            answer = self.renderer.answer(path, parameters)
            drawn = self.renderer.draw(answer, framed=False)
            yield key, self.linker.without_dead_links(drawn.html)
            others = [page_key(path, paged) for paged in drawn.paged]
            if key == first and isinstance(answer.page, FormatPage) and answer.page.opcode_map:
                others += (page_key(path, {"cpu": name}) for name in answer.page.processors)
            keys += (other for other in others if other not in keys and other not in self.linker.packed)

    def _trimmed(self, answer: Answer) -> Answer:
        return replace(answer, page=self._holdings.trimmed(answer.page))

    @cached_property
    def _holdings(self) -> Holdings:
        return Holdings(self.snapshot, self.plan.selection)

    def _canonical(self, path: str) -> str | None:
        family, _, rest = path.partition("/")
        if family == "record":  # by far the commonest, and too slow to ask the page for
            unit, _, name = rest.partition("/")
            found = self.snapshot.records.locate(unit, [name]).get(name)
            return f"record/{found.unit}/{name}" if found else None
        if family == "register" and (name := rest.partition("/")[2]):  # as for the thousands of wide tuples
            entries = registers_called(self.snapshot, name, rest.partition("/")[0])
            return next((f"register/{entry.unit}/{entry.name}" for entry in entries), None)
        try:
            return self.renderer.answer(path, {}).path
        except NotFoundError:
            return None

    def _elsewhere(self, path: str) -> str | None:
        file = None if path in self.plan.selection.paths else self.snapshot.files.get(path)
        if file is None or not self.snapshot.manifest.is_wider(file.id):
            return None
        return upstream_url(self.snapshot, path) or links.LEFT_OUT

    def _write(self, file: str, html: str) -> None:
        target = self.root / file
        target.parent.mkdir(exist_ok=True)
        target.write_bytes(self.linker.without_dead_links(html).encode())
