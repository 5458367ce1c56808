"""The annotated listing of a reader's own code."""

from flask import request
from werkzeug.wrappers import Response

from webref.model.errors import BadInputError, ToolError
from webref.pastes.text import MAX_PASTED_SIZE
from webref.queries.arguments import Arguments
from webref.queries.explain.answers import ExplainRequest
from webref.queries.explain.page import empty_page, explain_page
from webref.web.forms import posted_form
from webref.web.routing import Pages, json_response
from webref.web.templating import render
from webref.web.visit import Visit, wants_json

pages = Pages(__name__)


@pages.page("/explain/<unit>", takes_posts=True)
def explain(visit: Visit, unit: str) -> Response:
    page, asked, error, status = empty_page(visit.snapshot, unit), ExplainRequest(), "", 200
    try:
        fields, files = posted_form() if request.method == "POST" else ({}, {})
        given = fields | request.args.to_dict(flat=False)
        text = given.get("text", given.get("q", [""]))[0]  # search sends its form on to here
        asked = ExplainRequest(text, *map(Arguments(given).text, ("cpu", "loop")))
        page = explain_page(visit.snapshot, unit, asked, files.get("file") or files.get("text"))
    except (BadInputError, ToolError) as refusal:
        if wants_json():
            raise
        error, status = str(refusal), 503 if isinstance(refusal, ToolError) else 400
    if wants_json():
        response = json_response(page)
    else:
        shown = asked if len(asked.text) <= MAX_PASTED_SIZE else ExplainRequest()
        response = Response(
            render("pages/explain.html", page=page, asked=shown, error=error), status, mimetype="text/html"
        )
    response.cache_control.no_cache = True  # the answer depends on the tools, which come and go
    return response
