"""An expanded record."""

from webref.queries.instructions.parts import width_in_words
from webref.queries.records.record import RecordPage, record_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)
pages.add_app_template_global(width_in_words)


@pages.page("/record/<unit>/<name:name>", "pages/record.html")
def record(visit: Visit, unit: str, name: str) -> RecordPage:
    return record_page(visit.snapshot, unit, name)
