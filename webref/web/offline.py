"""Draws the server's pages without a request: the same views and templates, for the export."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, Environment, nodes
from jinja2.compiler import Frame
from markupsafe import Markup, escape
from werkzeug.exceptions import HTTPException

from webref.model.errors import NotFoundError
from webref.model.urls import Parameter, Urls
from webref.queries.arguments import Arguments
from webref.queries.page import EntryPage
from webref.store.index import Index
from webref.store.snapshot import Snapshot
from webref.web.app import create_app
from webref.web.macros import DirectCalls, remembering_overlay
from webref.web.pages.served import ALL_PAGES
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


_find_special = re.compile("[&<>'\"]").search


def _escape(value: object) -> str:
    """As Jinja's, which makes a new Markup of every piece. That is a tenth of an export's time."""
    if type(value) is Markup or (type(value) is str and not _find_special(value)):
        return value
    return str(value) if type(value) is int else escape(value)


class _Generator(DirectCalls):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import _escape as escape")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        """Python's own look-up, so a template reads a dict with brackets and tests no attribute's absence."""
        self.visit(node.node, frame)
        self.write(f".{node.attr}")


def _environment(served: Environment, constants: Mapping[str, object], **options: Any) -> Environment:
    environment = remembering_overlay(served, constants, auto_reload=False, **options)
    environment.code_generator_class = _Generator
    # In place of a ChainMap, which every import would walk.
    environment.make_globals = lambda d: environment.globals  # type: ignore[method-assign]
    return environment


class Renderer:
    def __init__(self, snapshot: Snapshot, urls: Urls) -> None:
        self._index, self._snapshot, self._urls = Index(snapshot.folder.parent), snapshot, urls
        app = create_app(self._index.folder)
        self._routes = app.url_map.bind("")
        self._views = {endpoint: view for pages in ALL_PAGES for endpoint, view in pages.views.items()}
        constants = {"snapshot": snapshot, "url": urls, "offline": True}
        frameless = ChoiceLoader([DictLoader({"base.html": _UNFRAMED}), app.create_global_jinja_loader()])
        self._framed = _environment(app.jinja_env, constants)
        self._unframed = _environment(app.jinja_env, constants, loader=frameless)

    def answer(self, path: str, parameters: Mapping[str, object]) -> Answer:
        try:
            endpoint, matched = self._routes.match(f"/{self._snapshot.name}/{path}")
        except HTTPException as error:
            raise NotFoundError(f"there is no page {path!r}") from error
        view, template = self._views[endpoint]
        parts = {key: value for key, value in matched.items() if key != "snapshot"}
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
        template = environment.get_template(answer.template)
        context = template.new_context({**environment.globals, **variables}, shared=True)
        drawn = Drawn("".join(template.root_render_func(context)), dict(context.vars), paged)
        context.vars.clear()  # its macros refer back to it, and collecting such cycles is slow
        return drawn
