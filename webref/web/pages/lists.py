"""The filterable list of each kind of entry."""

from webref.model.kinds import LISTED_KINDS, UNITLESS_KINDS
from webref.queries.listing import ListPage, list_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)

_WITH_UNIT = ",".join(repr(kind) for kind in LISTED_KINDS if kind not in UNITLESS_KINDS)
_WITHOUT_UNIT = ",".join(repr(kind) for kind in LISTED_KINDS if kind in UNITLESS_KINDS)


@pages.page(f"/<any({_WITHOUT_UNIT}):kind>/", "pages/list.html")
@pages.page(f"/<any({_WITH_UNIT}):kind>/<unit>/", "pages/list.html")
def listing(visit: Visit, kind: str, unit: str = "") -> ListPage:
    return list_page(visit.snapshot, kind, unit, visit.arguments)
