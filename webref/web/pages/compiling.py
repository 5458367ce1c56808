"""Compiling a reader's own code."""

from dataclasses import replace

from flask import request
from msgspec import structs
from werkzeug.wrappers import Response

from webref.driver.job import LANGUAGES, LEVELS, SELECTORS
from webref.model.errors import BadInputError, ToolError
from webref.queries.arguments import Arguments
from webref.queries.compiled.code import command
from webref.queries.compiling.examples import sample_request, samples_for
from webref.queries.compiling.page import VISITOR, CompilePage, compile_page
from webref.queries.compiling.request import MAX_SOURCE_SIZE, TOO_LARGE, CompileRequest, choices_of
from webref.web.forms import posted_fields
from webref.web.hosts import is_local_visitor
from webref.web.routing import Pages, json_response
from webref.web.templating import render
from webref.web.visit import Visit, wants_json

pages = Pages(__name__)

_NAMES = {"languages": LANGUAGES, "levels": LEVELS, "selectors": SELECTORS}


@pages.page("/compile/<unit>", takes_posts=True)
def compile_code(visit: Visit, unit: str) -> Response:
    choices, asked, status = choices_of(visit.snapshot, unit), CompileRequest(""), 200
    try:
        given = (_posted() if request.method == "POST" else {}) | request.args.to_dict(flat=False)
        asked = _asked(given)
        if example := Arguments(given).text("example"):
            sample = sample_request(choices, example)
            asked = structs.replace(asked, source=sample.source, cpus=asked.cpus or sample.cpus)
        terms = replace(VISITOR, shows_folders=is_local_visitor())
        page = compile_page(visit.snapshot, unit, asked, terms, visit.urls, traces_ir=not wants_json())
    except (BadInputError, ToolError) as error:
        if wants_json():
            raise
        kept = asked if len(asked.source) <= 2 * MAX_SOURCE_SIZE else structs.replace(asked, source="")
        page = CompilePage(unit=choices.unit, request=kept, notices=[str(error)])
        status = 503 if isinstance(error, ToolError) else 400
    if wants_json():
        response = json_response(page)
    else:
        html = render(
            "pages/compile.html",
            page=page,
            choices=choices,
            samples=samples_for(choices),
            language=page.request.language if asked.language else "",
            command=command,
            limit=MAX_SOURCE_SIZE,
            too_large=TOO_LARGE,
            **_NAMES,
        )
        response = Response(html, status, mimetype="text/html")
    response.cache_control.no_cache = response.cache_control.no_store = True
    return response


def _posted() -> dict[str, list[str]]:
    try:
        return posted_fields()
    except BadInputError:  # whose limit is that of pasted machine code
        raise BadInputError(TOO_LARGE) from None


def _asked(given: dict[str, list[str]]) -> CompileRequest:
    arguments = Arguments(given)
    texts = {name: arguments.text(name) for name in ("level", "mode", "features", "selector", "triple")}
    return CompileRequest(
        given.get("source", [""])[0],  # not stripped, as blank lines count in the lines' numbers
        arguments.text("language"),
        tuple(arguments.texts("cpu")),
        fast_math=arguments.text("fast_math").lower() not in ("", "0", "false", "off"),
        shows_ir=arguments.text("view") == "ir",
        **texts,
    )
