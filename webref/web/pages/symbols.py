"""Where a name is defined and used."""

from webref.queries.source.symbol import ProductsPage, SymbolPage, definition_page, products_page, symbol_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/symbol/<name:name>", "pages/symbol.html")
def symbol(visit: Visit, name: str) -> SymbolPage:
    return symbol_page(visit.snapshot, name, visit.arguments)


@pages.page("/definition/<name:path>", "pages/symbol.html")
def definition(visit: Visit, path: str) -> SymbolPage:
    return definition_page(visit.snapshot, path, visit.arguments)


@pages.page("/made/<name:path>", "pages/products.html")
def products(visit: Visit, path: str) -> ProductsPage:
    return products_page(visit.snapshot, path, visit.arguments)
