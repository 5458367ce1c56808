"""A C intrinsic."""

from webref.queries.c_intrinsics.page import CIntrinsicPage, c_intrinsic_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/c-intrinsic/<name:name>", "pages/c_intrinsic.html")
def c_intrinsic(visit: Visit, name: str) -> CIntrinsicPage:
    return c_intrinsic_page(visit.snapshot, name)
