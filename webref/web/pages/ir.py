"""An instruction of LLVM IR."""

from webref.queries.compiled.ir import IrPage, ir_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/ir/<name:name>", "pages/ir.html")
def instruction(visit: Visit, name: str) -> IrPage:
    return ir_page(visit.snapshot, name)
