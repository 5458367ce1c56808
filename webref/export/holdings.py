"""The pages that list and count what a snapshot holds, cut down to what the export holds."""

from collections import Counter
from pathlib import PurePosixPath

from msgspec.structs import replace

from webref.export.selection import ExportedPart
from webref.queries.home import HomePage
from webref.queries.source.files import FolderPage
from webref.store.snapshot import Snapshot

_ROOT = "."


class Holdings:
    def __init__(self, snapshot: Snapshot, selection: ExportedPart) -> None:
        self._units = selection.units
        self._files, self._lines = Counter[str](), Counter[str]()  # by the path of a file or a folder
        for file in snapshot.files:
            if file.path in selection.paths:
                for path in (file.path, *map(str, PurePosixPath(file.path).parents)):
                    self._files[path] += 1
                    self._lines[path] += file.line_count

    def trimmed(self, page: object) -> object:
        """Any other kind of page stays as it is."""
        files, lines = self._files, self._lines
        if isinstance(page, FolderPage):
            held = (child for child in page.children if files[child.path])
            counted = [replace(own, file_count=files[own.path], line_count=lines[own.path]) for own in held]
            return replace(page, children=counted)
        if isinstance(page, HomePage):
            summary = replace(
                page.snapshot, units=list(self._units), file_count=files[_ROOT], line_count=lines[_ROOT]
            )
            units = [unit for unit in page.units if unit.name in self._units]
            return replace(page, snapshot=summary, units=units)
        return page
