"""Failures as pages, or as `{"error": ...}` for the JSON twins."""

from flask import Flask
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from webref.model.errors import DamagedSnapshotError, NotFoundError, ToolError, WebrefError
from webref.queries.diff.versions import versions_page
from webref.store.pacing import BusyError
from webref.web.routing import json_response
from webref.web.templating import render
from webref.web.visit import current_index, page_segments, wants_json

_RETRY_AFTER_SECONDS = 5


def register_error_pages(app: Flask) -> None:
    app.register_error_handler(BusyError, _refuse)
    app.register_error_handler(WebrefError, _explain)
    app.register_error_handler(HTTPException, _explain_http)


def _explain(error: WebrefError) -> Response:
    is_servers_fault = isinstance(error, DamagedSnapshotError | ToolError)
    status = 404 if isinstance(error, NotFoundError) else 503 if is_servers_fault else 400
    return _answer(str(error), status, error if isinstance(error, NotFoundError) else None)


def _refuse(error: BusyError) -> Response:
    response = _answer(str(error), 503)
    response.retry_after = _RETRY_AFTER_SECONDS
    return response


def _explain_http(error: HTTPException) -> Response:
    status = error.code or 500
    message = "there is no such page" if status == 404 else error.name
    response = _answer(message, status)
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response


def _answer(message: str, status: int, missing: NotFoundError | None = None) -> Response:
    if wants_json():
        return json_response({"error": message}, status)
    name, *segments = page_segments()
    is_in_a_snapshot = missing and name not in ("diff", "-")
    try:
        elsewhere = versions_page(current_index(), name, segments) if is_in_a_snapshot else None
    except BusyError as busy:  # Flask has no handler for a handler's error
        return _refuse(busy)
    page = render("pages/error.html", message=message, status=status, missing=missing, elsewhere=elsewhere)
    return Response(page, status, mimetype="text/html")
