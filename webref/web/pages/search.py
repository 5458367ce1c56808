"""Search results, Lines Matching, the help page, and the browser's address bar."""

from contextlib import suppress

import msgspec
from flask import abort, after_this_request, redirect, request
from werkzeug.wrappers import Response

from webref.model.errors import BadInputError, NotFoundError
from webref.queries.arguments import Arguments
from webref.queries.explain.leads import explaining_unit
from webref.queries.search.elsewhere import answers_elsewhere
from webref.queries.search.failures import machine_parameters
from webref.queries.search.help import HelpPage, help_page
from webref.queries.search.lines import LinesPage, lines_page, query_text
from webref.queries.search.results import SearchPage, search_page, suggestions
from webref.search.syntax import parse
from webref.store.index import LATEST
from webref.web.forms import posted_fields
from webref.web.routing import Pages
from webref.web.templating import render
from webref.web.visit import Visit, current_arguments, current_index, wants_json

pages = Pages(__name__)

_SUGGESTIONS = 10


@pages.page("/search", "pages/search.html", takes_posts=True)
def search(visit: Visit) -> SearchPage:
    """A tool's whole output is too long for a URL. Its diagnosis is not, so the page is sent on to that."""
    arguments = visit.arguments
    if request.method == "POST":
        arguments = Arguments(posted_fields() | request.args.to_dict(flat=False))
        text = query_text(arguments)
        unit = "" if wants_json() else explaining_unit(visit.snapshot, text)
        if unit and "\n" in text:
            abort(redirect(visit.urls.page("explain", unit), 307))  # which keeps the form
        if not (unit or wants_json()):
            machine = machine_parameters(visit.snapshot, text)
            abort(redirect(visit.urls.page("search", anchor="", q=parse(text).text, **machine), 303))
    page = search_page(visit.snapshot, visit.urls, arguments, is_hurried=not wants_json())
    if not page.is_answered:
        page.elsewhere = answers_elsewhere(visit.index, visit.snapshot, visit.urls, page)
        after_this_request(_never_kept)
    return page


def _never_kept(response: Response) -> Response:
    """It depends on the other snapshots, which come and go."""
    response.headers.remove("ETag")
    response.headers["Cache-Control"] = "no-cache"
    return response


@pages.page("/more/<name:path>", "pages/search_lines.html")
def more(visit: Visit, path: str) -> LinesPage:
    return lines_page(visit.snapshot, path, visit.arguments)


@pages.page("/help", "pages/search_help.html")
def query_help(visit: Visit) -> HelpPage:
    return help_page(visit.snapshot)


@pages.get("/opensearch.xml")
def opensearch() -> Response:
    description = render("pages/opensearch.xml", origin=request.host_url.rstrip("/"))
    return Response(description, mimetype="application/opensearchdescription+xml")


@pages.get("/-/suggest")
def suggest() -> Response:
    """OpenSearch's suggestions. An address bar has no place for an error, so there are just none."""
    arguments = current_arguments()
    names: list[str] = []
    with suppress(BadInputError, NotFoundError):
        names = suggestions(current_index().open(LATEST), arguments, _SUGGESTIONS)
    body = msgspec.json.encode([request.args.get("q", ""), names])
    return Response(body, mimetype="application/x-suggestions+json")
