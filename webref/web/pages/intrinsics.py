"""An intrinsic."""

from webref.queries.intrinsics.page import IntrinsicPage, intrinsic_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/intrinsic/<name:name>", "pages/intrinsic.html")
def intrinsic(visit: Visit, name: str) -> IntrinsicPage:
    return intrinsic_page(visit.snapshot, name)
