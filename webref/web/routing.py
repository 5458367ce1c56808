"""Declares each page once, and serves it as HTML and as its JSON twin."""

from collections.abc import Callable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar

import msgspec
from flask import Blueprint, g, redirect, request
from werkzeug.routing import BaseConverter
from werkzeug.wrappers import Response

from webref.queries.page import EntryPage
from webref.store import pacing
from webref.store.index import RESERVED_NAMES
from webref.web import caching
from webref.web.templating import render
from webref.web.visit import (
    API_PREFIX,
    Visit,
    current_arguments,
    current_index,
    current_urls,
    page_segments,
    wants_json,
)

P = ParamSpec("P")
R = TypeVar("R")

# A template's name, or one for each type of result.
Template = str | Mapping[Any, str]


class NameConverter(BaseConverter):
    """Any text: a record's name can hold slashes and line breaks."""

    regex = r"[\s\S]+?"
    part_isolating = False
    weight = 200


class SnapshotConverter(BaseConverter):
    _others = "|".join(name.replace(".", r"\.") for name in RESERVED_NAMES[1:])
    regex = rf"(?!(?:{_others})(?:/|$))[A-Za-z0-9][A-Za-z0-9._-]*"


class Pages(Blueprint):
    """The routes of one module of web/pages, which web/pages/served.py lists.

    A view returns plain data, which the template gets as `page`; or a `Response`, which is sent as it is.
    """

    def __init__(self, module: str) -> None:
        super().__init__(module.rpartition(".")[2], module)
        self.views: dict[str, tuple[Callable[..., object], Template]] = {}  # by endpoint, for the export

    def page(
        self, rule: str, template: Template = "", takes_posts: bool = False
    ) -> Callable[[Callable[Concatenate[Visit, P], R]], Callable[Concatenate[Visit, P], R]]:
        """A page below /S. The view gets a `Visit`, then the rule's parts."""

        def register(view: Callable[Concatenate[Visit, P], R]) -> Callable[Concatenate[Visit, P], R]:
            whole = f"/<snapshot:snapshot>{rule}"
            self._add(whole, lambda **parts: _visit(view, template, parts), takes_posts)
            self.views[f"{self.name}.{_endpoint(whole)}"] = view, template
            return view

        return register

    def site_page(self, rule: str, template: Template = "") -> Callable[[Callable[P, R]], Callable[P, R]]:
        """A page outside any snapshot."""

        def register(view: Callable[P, R]) -> Callable[P, R]:
            call: Callable[..., R] = view
            self._add(rule, lambda **parts: _respond(call(**parts), template))
            return view

        return register

    def _add(self, rule: str, answer: Callable[..., Response], takes_posts: bool = False) -> None:
        methods = ["GET", "POST"] if takes_posts else ["GET"]
        for prefix in ("", API_PREFIX):
            self.add_url_rule(prefix + rule, _endpoint(prefix + rule), answer, methods=methods)


def _endpoint(rule: str) -> str:
    return rule.replace(".", "_")


def redirect_to(segments: list[str]) -> Response:
    """To another page with the same query, or to its JSON twin where that was asked for."""
    prefix = API_PREFIX.split("/")[1:] if wants_json() else []
    status = 307 if request.method == "POST" else 302  # after a 302, a browser drops the form
    response = redirect(current_urls().address([*prefix, *segments], current_arguments().given), status)
    response.cache_control.no_cache = True
    return response


def json_response(data: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(data), status, mimetype="application/json")


def _visit(view: Callable[..., object], template: Template, parts: dict[str, Any]) -> Response:
    index, asked = current_index(), parts.pop("snapshot")
    snapshot = g.snapshot = index.open(asked)
    if snapshot.name != asked:
        return redirect_to([snapshot.name, *page_segments()[1:]])
    if request.method != "POST" and (known := caching.not_modified(snapshot)):
        return known
    page = view(Visit(index, snapshot, current_urls(), current_arguments()), **parts)
    if isinstance(page, EntryPage):
        canonical = {"unit": page.unit, "name": page.name}
        if any(parts[key] != canonical[key] for key in parts.keys() & canonical):
            kind = page_segments()[1]
            return redirect_to([snapshot.name, kind, *(canonical[key] for key in canonical if key in parts)])
        g.entry = (page_segments()[1], page.unit, page.name)
    return caching.cacheable(_respond(page, template), snapshot)


def _respond(page: object, template: Template) -> Response:
    if isinstance(page, Response):
        return page
    pacing.check()  # drawing a long page is costly too, and reads little
    if wants_json():
        return json_response(page)
    name = template if isinstance(template, str) else template[type(page)]
    return Response(render(name, page=page), mimetype="text/html")
