"""Encoding formats, and the decoder."""

from flask import Response

from webref.model.errors import BadInputError
from webref.queries.arguments import Window
from webref.queries.encodings.decode import DecodePage, DecodeRequest, decode_page, refused_page
from webref.queries.encodings.formats import FormatPage, format_page
from webref.web.routing import Pages
from webref.web.templating import render
from webref.web.visit import Visit, wants_json

pages = Pages(__name__)

_MOST_DRAWN = 200  # instructions; each has a diagram and all its other readings


@pages.page("/encoding/<unit>/<name:name>", "pages/encoding.html")
def encoding(visit: Visit, unit: str, name: str) -> FormatPage:
    return format_page(visit.snapshot, unit, name, visit.arguments.text("cpu"))


@pages.page("/decode/<unit>", "pages/decode.html")
def decode(visit: Visit, unit: str) -> DecodePage | Response:
    request = DecodeRequest(*map(visit.arguments.text, ("bytes", "cpu", "mode", "features")))
    asked = visit.arguments.window()
    window = asked if wants_json() else Window(asked.start, min(asked.n, _MOST_DRAWN))
    try:
        return decode_page(visit.snapshot, unit, request, window)
    except BadInputError as error:
        if wants_json():
            raise
        page = refused_page(visit.snapshot, unit, request, str(error))
        return Response(render("pages/decode.html", page=page), 400)
