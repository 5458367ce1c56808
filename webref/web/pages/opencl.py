"""An OpenCL builtin."""

from webref.queries.opencl.page import OpenclPage, opencl_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/opencl/<name:name>", "pages/opencl.html")
def builtin(visit: Visit, name: str) -> OpenclPage:
    return opencl_page(visit.snapshot, name)
