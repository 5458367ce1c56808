"""Answers an editor on standard input and output."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from webref.cli.editors.hover import hover_text
from webref.cli.editors.places import file_of
from webref.cli.failures import cause_and_cure
from webref.model.errors import WebrefError
from webref.queries.editing.completion import offer_at
from webref.queries.editing.cursor import Cursor, cursor_at
from webref.queries.editing.files import OpenFile, Setting, check_setting, language_of, read_file
from webref.queries.editing.gist import Gist, gist_of
from webref.queries.editing.subjects import subject_at
from webref.store.index import Index
from webref.store.snapshot import Snapshot

T = TypeVar("T")
_Request = types.HoverParams | types.DefinitionParams | types.CompletionParams


class Session:
    """One editor's settings and open files."""

    def __init__(self, index: Index, given: dict[str, str]) -> None:
        self.server = LanguageServer("webref", version("webref"))
        self._index, self._given = index, given
        self._settings = given
        self._files: dict[str, tuple[object, OpenFile]] = {}
        self._told: set[str] = set()

    def initialize(self, params: types.InitializeParams) -> None:
        self._given = self._settings = self._given | _settings_in(params.initialization_options)

    def configure(self, params: types.DidChangeConfigurationParams) -> None:
        own = params.settings.get("webref") if isinstance(params.settings, dict) else None
        self._settings = self._given | _settings_in(own)

    def forget(self, params: types.DidCloseTextDocumentParams) -> None:
        self._files.pop(params.text_document.uri, None)

    def hover(self, params: types.HoverParams) -> types.Hover | None:
        def answer(snapshot: Snapshot, file: OpenFile, cursor: Cursor, _column: int) -> types.Hover | None:
            if (gist := _gist_at(snapshot, cursor)) is None:
                return None
            kind = types.MarkupKind.Markdown if self._takes_markdown() else types.MarkupKind.PlainText
            text = hover_text(gist, is_markdown=kind is types.MarkupKind.Markdown)
            span = self._range(file, params.position.line, cursor.start, cursor.start + len(cursor.word))
            return types.Hover(types.MarkupContent(kind, text), span)

        return self._answering(params, answer)

    def definition(self, params: types.DefinitionParams) -> types.Location | None:
        def answer(
            snapshot: Snapshot, _file: OpenFile, cursor: Cursor, _column: int
        ) -> types.Location | None:
            gist = _gist_at(snapshot, cursor)
            found = file_of(snapshot, gist.place, self._folders(params)) if gist and gist.place else None
            if found is None:
                return None
            start = types.Position(max(found[1] - 1, 0), 0)
            return types.Location(found[0].absolute().as_uri(), types.Range(start, start))

        return self._answering(params, answer)

    def completion(self, params: types.CompletionParams) -> types.CompletionList | None:
        def answer(
            snapshot: Snapshot, file: OpenFile, cursor: Cursor, column: int
        ) -> types.CompletionList | None:
            if (offer := offer_at(snapshot, cursor, column)) is None:
                return None
            span = self._range(file, params.position.line, offer.start, column)
            is_instruction = offer.kind in ("opcode", "record")
            kind = types.CompletionItemKind.Keyword if is_instruction else types.CompletionItemKind.Function
            items = [
                types.CompletionItem(name, kind=kind, detail=offer.kind, text_edit=types.TextEdit(span, name))
                for name in offer.names
            ]
            return types.CompletionList(is_incomplete=not offer.is_whole, items=items)

        return self._answering(params, answer)

    def _answering(
        self, params: _Request, answer: Callable[[Snapshot, OpenFile, Cursor, int], T]
    ) -> T | None:
        """Trouble with the index is told once, and not at every move of the mouse."""
        try:
            if not (opened := self._open(params.text_document.uri)):
                return None
            snapshot, file = opened
            if params.position.line >= len(file.lines):
                return None
            column = self._column(file.lines[params.position.line], params.position.character)
            cursor = cursor_at(file, params.position.line, column)
            return answer(snapshot, file, cursor, column) if cursor else None
        except WebrefError as error:
            self._tell(error)
            return None

    def _open(self, uri: str) -> tuple[Snapshot, OpenFile] | None:
        document = self.server.workspace.get_text_document(uri)
        if (language := language_of(document.path, document.language_id or "")) is None:
            return None
        snapshot = self._index.open(self._settings["snapshot"])
        setting = Setting(self._settings["target"], self._settings["cpu"])
        try:
            text = document.source
        except (OSError, UnicodeError):  # of a file that the editor has not opened
            return None
        key = snapshot.manifest.build_id, setting, language, text
        if uri not in self._files or self._files[uri][0] != key:
            try:
                check_setting(snapshot, setting)
            except WebrefError as error:
                self._tell(error)
            self._files[uri] = key, read_file(snapshot, language, text, setting)
        return snapshot, self._files[uri][1]

    def _tell(self, error: WebrefError) -> None:
        if (message := f"webref: {cause_and_cure(error)}") not in self._told:
            self._told.add(message)
            self.server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def _takes_markdown(self) -> bool:
        documents = self.server.client_capabilities.text_document
        formats = documents.hover.content_format if documents and documents.hover else None
        return types.MarkupKind.Markdown in (formats or ())

    def _folders(self, params: _Request) -> list[Path]:
        workspace = self.server.workspace
        uris = (params.text_document.uri.rpartition("/")[0], workspace.root_uri, *workspace.folders)
        return [Path(path) for uri in uris if uri and (path := to_fs_path(uri))]

    def _column(self, line: str, units: int) -> int:
        """An editor counts in UTF-16, unless it agreed on something else."""
        codec = self.server.workspace.position_codec
        return codec.position_from_client_units([line], types.Position(0, units)).character

    def _range(self, file: OpenFile, line: int, start: int, end: int) -> types.Range:
        count = self.server.workspace.position_codec.client_num_units
        return types.Range(*(types.Position(line, count(file.lines[line][:at])) for at in (start, end)))


def _gist_at(snapshot: Snapshot, cursor: Cursor) -> Gist | None:
    entry = subject_at(snapshot, cursor)
    return gist_of(snapshot, entry, cursor.machines) if entry else None


def _settings_in(given: object) -> dict[str, str]:
    values = given.items() if isinstance(given, dict) else ()
    return {key: value.strip() for key, value in values if isinstance(value, str) and value.strip()}


def serve(index: Index, snapshot: str, target: str, cpu: str) -> None:
    session = Session(index, {"snapshot": snapshot, "target": target, "cpu": cpu})
    handlers: dict[str, Callable[[Any], object]] = {
        types.INITIALIZE: session.initialize,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: session.configure,
        types.TEXT_DOCUMENT_DID_CLOSE: session.forget,
        types.TEXT_DOCUMENT_HOVER: session.hover,
        types.TEXT_DOCUMENT_DEFINITION: session.definition,
        types.TEXT_DOCUMENT_COMPLETION: session.completion,
    }
    options = {types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=["@", "."])}
    for method, handler in handlers.items():
        # pygls sets attributes on a handler, which a bound method cannot take.
        session.server.feature(method, options.get(method))(partial(handler))
    session.server.start_io()
