"""Draws the server's pages without a request: the same views and templates, for the export."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, DictLoader
from werkzeug.exceptions import HTTPException

from webref.model.errors import NotFoundError
from webref.model.urls import Parameter, Urls
from webref.queries.arguments import Arguments
from webref.queries.page import EntryPage
from webref.store.index import Index
from webref.store.snapshot import Snapshot
from webref.web.app import create_app
from webref.web.invisible import with_escapes
from webref.web.pages.served import ALL_PAGES
from webref.web.templating import drawing
from webref.web.visit import Visit

STATIC_FOLDER = Path(__file__).parents[1] / "static"

# What static/offline/shell.js needs of a page: all but the frame that base.html puts around it.
_UNFRAMED = (
    "<title>{% block title %}{% endblock %}</title>\n{% block assets %}{% endblock %}\n\n"
    '<main class="{% block layout %}{% endblock %}">\n{% block content %}{% endblock %}\n</main>'
)


@dataclass(frozen=True)
class Answer:
    """A query's result. `path` is the page's below /S/, in its canonical spelling."""

    path: str
    arguments: Arguments
    page: Any
    template: str


@dataclass(frozen=True)
class Drawn:
    html: str
    macros: Mapping[str, Callable[..., str]]  # the template's own
    paged: list[Mapping[str, Parameter]]  # the parameters with which the page links to itself


class Renderer:
    def __init__(self, snapshot: Snapshot, urls: Urls, units: Iterable[str]) -> None:
        self._index, self._snapshot, self._urls = Index(snapshot.folder.parent), snapshot, urls
        app = create_app(self._index.folder)
        self._routes = app.url_map.bind("")
        self._views = {endpoint: view for pages in ALL_PAGES for endpoint, view in pages.views.items()}
        app.jinja_env.globals.update(offline=True, exported_units=tuple(units))
        self._framed = app.jinja_env
        frameless = ChoiceLoader([DictLoader({"base.html": _UNFRAMED}), app.create_global_jinja_loader()])
        self._unframed = app.jinja_env.overlay(loader=frameless)

    def answer(self, path: str, parameters: Mapping[str, object]) -> Answer:
        endpoint, parts = self._route(path)
        view, template = self._views[endpoint]
        arguments = Arguments({key: [str(value)] for key, value in parameters.items() if value is not None})
        page = view(Visit(self._index, self._snapshot, self._urls, arguments), **parts)
        if isinstance(page, EntryPage):
            canonical = (getattr(page, key) for key in ("unit", "name") if key in parts)
            path = "/".join([path.partition("/")[0], *canonical])
        return Answer(path, arguments, page, template if isinstance(template, str) else template[type(page)])

    def draw(self, answer: Answer, *, framed: bool) -> Drawn:
        """Without its frame, a page is only its title, its assets and its <main>."""
        environment = self._framed if framed else self._unframed
        segments = [self._snapshot.name, *answer.path.split("/")]
        paged: list[Mapping[str, Parameter]] = []

        def this_page(anchor: str = "", **changes: Parameter) -> str:
            paged.append({**answer.arguments.given, **changes})
            return self._urls.address(segments, paged[-1], anchor)

        variables = {
            "page": answer.page,
            "arguments": answer.arguments,
            "this_page": this_page,
            "segments": segments,
            "entry": None,
        }
        with drawing(self._snapshot, self._urls):
            drawn = environment.get_template(answer.template).make_module(variables)
        return Drawn(with_escapes(str(drawn)), vars(drawn), paged)

    def draw_each(self, macro: Callable[..., str], calls: Iterable[Iterable[object]]) -> list[str]:
        """Takes one of a drawn page's macros, and the arguments of each call."""
        with drawing(self._snapshot, self._urls):
            return [with_escapes(str(macro(*arguments))) for arguments in calls]

    def _route(self, path: str) -> tuple[str, dict[str, Any]]:
        try:
            endpoint, matched = self._routes.match(f"/{self._snapshot.name}/{path}")
        except HTTPException as error:
            raise NotFoundError(f"there is no page {path!r}") from error
        return endpoint, {key: value for key, value in matched.items() if key != "snapshot"}
