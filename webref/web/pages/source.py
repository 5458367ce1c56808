"""Folders, files and their exact bytes, and where a name is defined and used."""

from io import BytesIO

from flask import send_file
from werkzeug.wrappers import Response

from webref.queries.source.files import FilePage, FolderPage, find_file, source_page
from webref.queries.source.symbol import ProductsPage, SymbolPage, definition_page, products_page, symbol_page
from webref.queries.source.tests import CitingTestsPage, citing_tests_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)

_TEMPLATES = {FolderPage: "pages/folder.html", FilePage: "pages/file.html"}


@pages.page("/xref/", _TEMPLATES)
@pages.page("/xref/<name:path>", _TEMPLATES)
def xref(visit: Visit, path: str = "") -> FolderPage | FilePage:
    return source_page(visit.snapshot, path, visit.arguments)


@pages.page("/symbol/<name:name>", "pages/symbol.html")
def symbol(visit: Visit, name: str) -> SymbolPage:
    return symbol_page(visit.snapshot, name, visit.arguments)


@pages.page("/definition/<name:path>", "pages/symbol.html")
def definition(visit: Visit, path: str) -> SymbolPage:
    return definition_page(visit.snapshot, path, visit.arguments)


@pages.page("/made/<name:path>", "pages/products.html")
def products(visit: Visit, path: str) -> ProductsPage:
    return products_page(visit.snapshot, path, visit.arguments)


@pages.page("/tests/<kind>/<unit>/<name:name>", "pages/tests.html")
def tests(visit: Visit, kind: str, unit: str, name: str) -> CitingTestsPage:
    return citing_tests_page(visit.snapshot, kind, unit, name, visit.arguments)


@pages.page("/raw/<name:path>")
def raw(visit: Visit, path: str) -> Response:
    return Response(_contents(visit, path), mimetype="text/plain")


@pages.page("/download/<name:path>")
def download(visit: Visit, path: str) -> Response:
    name = "".join(filter(str.isprintable, path.rpartition("/")[2]))
    return send_file(BytesIO(_contents(visit, path)), "application/octet-stream", True, name)


def _contents(visit: Visit, path: str) -> bytes:
    return visit.snapshot.files.read(find_file(visit.snapshot, path).path) or b""
