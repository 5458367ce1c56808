"""A searchable table or enum."""

from webref.queries.tables.page import TablePage, table_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/table/<unit>/<name:name>", "pages/table.html")
def table(visit: Visit, unit: str, name: str) -> TablePage:
    return table_page(visit.snapshot, unit, name, visit.arguments)
