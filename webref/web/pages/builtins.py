"""A Clang builtin."""

from webref.queries.builtins.page import BuiltinPage, builtin_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/builtin/<name:name>", "pages/builtin.html")
def builtin(visit: Visit, name: str) -> BuiltinPage:
    return builtin_page(visit.snapshot, name)
