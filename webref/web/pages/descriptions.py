"""The vendors' manuals, and the layouts of matrices."""

from webref.queries.descriptions.manuals import ManualsPage, manuals_page
from webref.queries.instructions.opcode import find_opcode
from webref.queries.matrices.page import MatrixPage, matrix_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/manuals", "pages/manuals.html")
def manuals(visit: Visit) -> ManualsPage:
    return manuals_page(visit.snapshot)


@pages.page("/matrix/<unit>/<name:name>", "pages/matrix.html")
def matrix(visit: Visit, unit: str, name: str) -> MatrixPage:
    opcode = find_opcode(visit.snapshot, unit, name)
    return matrix_page(visit.snapshot, opcode, *map(visit.arguments.text, ("cpu", "mode", "format")))
