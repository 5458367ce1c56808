"""The page of each kind of entry, the lists of entries, and the pages that those lead to."""

from webref.model.kinds import LISTED_KINDS, UNITLESS_KINDS
from webref.queries.builtins.page import BuiltinPage, builtin_page
from webref.queries.c_intrinsics.page import CIntrinsicPage, c_intrinsic_page
from webref.queries.compiled.ir import IrPage, ir_page
from webref.queries.descriptions.manuals import ManualsPage, manuals_page
from webref.queries.instructions.opcode import OpcodePage, find_opcode, opcode_page
from webref.queries.instructions.parts import width_in_words
from webref.queries.intrinsics.page import IntrinsicPage, intrinsic_page
from webref.queries.listing import ListPage, list_page
from webref.queries.matrices.page import MatrixPage, matrix_page
from webref.queries.opencl.page import OpenclPage, opencl_page
from webref.queries.processors.feature import FeaturePage, feature_page
from webref.queries.processors.processor import ProcessorPage, processor_page
from webref.queries.records.classes import (
    RECORDS_SHOWN,
    ClassPage,
    MulticlassPage,
    class_page,
    multiclass_page,
)
from webref.queries.records.record import RecordPage, record_page
from webref.queries.tables.page import TablePage, table_page
from webref.queries.terms.page import TermPage, term_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)
pages.add_app_template_global(width_in_words)

_WITH_UNIT = ",".join(repr(kind) for kind in LISTED_KINDS if kind not in UNITLESS_KINDS)
_WITHOUT_UNIT = ",".join(repr(kind) for kind in LISTED_KINDS if kind in UNITLESS_KINDS)


@pages.page("/builtin/<name:name>", "pages/builtin.html")
def builtin(visit: Visit, name: str) -> BuiltinPage:
    return builtin_page(visit.snapshot, name)


@pages.page("/c-intrinsic/<name:name>", "pages/c_intrinsic.html")
def c_intrinsic(visit: Visit, name: str) -> CIntrinsicPage:
    return c_intrinsic_page(visit.snapshot, name)


@pages.page("/class/<unit>/<name:name>", "pages/class.html")
def one_class(visit: Visit, unit: str, name: str) -> ClassPage:
    return class_page(visit.snapshot, unit, name, visit.arguments.window(RECORDS_SHOWN))


@pages.page("/multiclass/<unit>/<name:name>", "pages/multiclass.html")
def multiclass(visit: Visit, unit: str, name: str) -> MulticlassPage:
    return multiclass_page(visit.snapshot, unit, name, visit.arguments.window(RECORDS_SHOWN))


@pages.page("/manuals", "pages/manuals.html")
def manuals(visit: Visit) -> ManualsPage:
    return manuals_page(visit.snapshot)


@pages.page("/matrix/<unit>/<name:name>", "pages/matrix.html")
def matrix(visit: Visit, unit: str, name: str) -> MatrixPage:
    opcode = find_opcode(visit.snapshot, unit, name)
    return matrix_page(visit.snapshot, opcode, *map(visit.arguments.text, ("cpu", "mode", "format")))


@pages.page("/opcode/<unit>/<name:name>", "pages/opcode.html")
def opcode(visit: Visit, unit: str, name: str) -> OpcodePage:
    return opcode_page(visit.snapshot, unit, name)


@pages.page("/intrinsic/<name:name>", "pages/intrinsic.html")
def intrinsic(visit: Visit, name: str) -> IntrinsicPage:
    return intrinsic_page(visit.snapshot, name)


@pages.page("/ir/<name:name>", "pages/ir.html")
def ir_instruction(visit: Visit, name: str) -> IrPage:
    return ir_page(visit.snapshot, name)


@pages.page("/opencl/<name:name>", "pages/opencl.html")
def opencl(visit: Visit, name: str) -> OpenclPage:
    return opencl_page(visit.snapshot, name)


@pages.page("/processor/<unit>/<name:name>", "pages/processor.html")
def processor(visit: Visit, unit: str, name: str) -> ProcessorPage:
    return processor_page(visit.snapshot, unit, name, visit.arguments.text("compare"))


@pages.page("/feature/<unit>/<name:name>", "pages/feature.html")
def feature(visit: Visit, unit: str, name: str) -> FeaturePage:
    return feature_page(visit.snapshot, unit, name)


@pages.page("/record/<unit>/<name:name>", "pages/record.html")
def record(visit: Visit, unit: str, name: str) -> RecordPage:
    return record_page(visit.snapshot, unit, name)


@pages.page("/table/<unit>/<name:name>", "pages/table.html")
def table(visit: Visit, unit: str, name: str) -> TablePage:
    return table_page(visit.snapshot, unit, name, visit.arguments)


@pages.page("/term/<name:name>", "pages/term.html")
def term(visit: Visit, name: str) -> TermPage:
    return term_page(visit.snapshot, name)


@pages.page(f"/<any({_WITHOUT_UNIT}):kind>/", "pages/list.html")
@pages.page(f"/<any({_WITH_UNIT}):kind>/<unit>/", "pages/list.html")
def listing(visit: Visit, kind: str, unit: str = "") -> ListPage:
    return list_page(visit.snapshot, kind, unit, visit.arguments)
