"""A class, and a multiclass."""

from webref.queries.records.classes import (
    RECORDS_SHOWN,
    ClassPage,
    MulticlassPage,
    class_page,
    multiclass_page,
)
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/class/<unit>/<name:name>", "pages/class.html")
def one_class(visit: Visit, unit: str, name: str) -> ClassPage:
    return class_page(visit.snapshot, unit, name, visit.arguments.window(RECORDS_SHOWN))


@pages.page("/multiclass/<unit>/<name:name>", "pages/multiclass.html")
def multiclass(visit: Visit, unit: str, name: str) -> MulticlassPage:
    return multiclass_page(visit.snapshot, unit, name, visit.arguments.window(RECORDS_SHOWN))
