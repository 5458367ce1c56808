"""A term that LLVM's manuals define."""

from webref.queries.terms.page import TermPage, term_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/term/<name:name>", "pages/term.html")
def term(visit: Visit, name: str) -> TermPage:
    return term_page(visit.snapshot, name)
