"""Encoding formats, the decoder and the assembler."""

from collections.abc import Callable
from typing import TypeVar

from flask import request
from werkzeug.wrappers import Response

from webref.model.errors import BadInputError, ToolError
from webref.pastes.text import MAX_PASTED_SIZE, TOO_LARGE
from webref.queries.arguments import Arguments, Window
from webref.queries.encodings.answers import Copies, DecodePage, RefusedPage
from webref.queries.encodings.decode import decode_page, refused_page
from webref.queries.encodings.encode import encode_page
from webref.queries.encodings.formats import FormatPage, format_page
from webref.queries.encodings.requests import COMPLETE, DecodeRequest, Detail, EncodeRequest
from webref.store.snapshot import Snapshot
from webref.web.forms import posted_fields
from webref.web.routing import Pages, json_response
from webref.web.templating import render
from webref.web.visit import Visit, wants_json

R = TypeVar("R", DecodeRequest, EncodeRequest)

pages = Pages(__name__)

_MOST_DRAWN = 200  # instructions; each has a diagram and all its other readings
_FOR_COPYING = Detail(compares=False, copies_all=True)


@pages.page("/encoding/<unit>/<name:name>", "pages/encoding.html")
def encoding(visit: Visit, unit: str, name: str) -> FormatPage:
    return format_page(
        visit.snapshot, unit, name, visit.arguments.text("cpu"), visit.arguments.text("features")
    )


@pages.page("/decode/<unit>", takes_posts=True)
def decode(visit: Visit, unit: str) -> Response:
    return _answer(visit, unit, DecodeRequest, decode_page)


@pages.page("/encode/<unit>", takes_posts=True)
def encode(visit: Visit, unit: str) -> Response:
    return _answer(visit, unit, EncodeRequest, encode_page)


def _answer(
    visit: Visit, unit: str, kind: type[R], query: Callable[[Snapshot, str, R, Window, Detail], DecodePage]
) -> Response:
    """The URL's parameters overrule a posted form's, so that a button can change one of them."""
    asked, (paste, *options) = kind(""), kind.__struct_fields__
    try:
        given = (posted_fields() if request.method == "POST" else {}) | request.args.to_dict(flat=False)
        arguments = Arguments(given)
        # Blank lines at the start count in the lines' numbers.
        asked = kind(given.get(paste, [""])[0].rstrip(), *map(arguments.text, options))
        window = arguments.window()
        if form := arguments.text("copy"):
            return _copied(query(visit.snapshot, unit, asked, Window(0, 0), _FOR_COPYING), form)
        if wants_json():
            page = query(visit.snapshot, unit, asked, window, COMPLETE)
        else:
            detail = Detail(folds_padding=True, compares=bool(arguments.text("compare")))
            page = query(
                visit.snapshot, unit, asked, Window(window.start, min(window.n, _MOST_DRAWN)), detail
            )
    except (BadInputError, ToolError) as error:
        if wants_json():
            raise
        shown = asked if len(asked.pasted) <= MAX_PASTED_SIZE else kind("")
        status = 503 if isinstance(error, ToolError) else 400
        response = _drawn(refused_page(visit.snapshot, unit, shown, str(error)), status)
        response.cache_control.no_cache = True
        return response
    response = json_response(page) if wants_json() else _drawn(page, 200)
    if request.method == "POST" or not page.is_complete:
        response.cache_control.no_cache = True
    return response


def _copied(page: DecodePage, form: str) -> Response:
    """Every instruction of the paste, as plain text."""
    if form not in Copies.__struct_fields__:
        raise BadInputError(f"copy is one of {', '.join(Copies.__struct_fields__)}")
    response = Response(getattr(page.copies, form, None) or "", mimetype="text/plain")
    response.cache_control.no_cache = True
    return response


def _drawn(page: DecodePage | RefusedPage, status: int) -> Response:
    instructions = page.instructions if isinstance(page, DecodePage) else []
    offsets = {(each.run, each.address): each.offset for each in instructions}
    html = render(
        "pages/machine_code.html", page=page, offsets=offsets, limit=MAX_PASTED_SIZE, too_large=TOO_LARGE
    )
    return Response(html, status, mimetype="text/html")
