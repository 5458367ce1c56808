"""An opcode."""

from webref.queries.instructions.opcode import OpcodePage, opcode_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/opcode/<unit>/<name:name>", "pages/opcode.html")
def opcode(visit: Visit, unit: str, name: str) -> OpcodePage:
    return opcode_page(visit.snapshot, unit, name)
