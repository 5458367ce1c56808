"""Options, passes and pipelines."""

from webref.queries.codegen.option import OptionPage, option_page
from webref.queries.codegen.passes import PassPage, pass_page
from webref.queries.codegen.pipeline import PipelinePage, pipeline_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/option/<name:name>", "pages/option.html")
def option(visit: Visit, name: str) -> OptionPage:
    return option_page(visit.snapshot, name)


@pages.page("/pass/<name:name>", "pages/pass.html")
def one_pass(visit: Visit, name: str) -> PassPage:
    return pass_page(visit.snapshot, name)


@pages.page("/pipeline/<unit>", "pages/pipeline.html")
def pipeline(visit: Visit, unit: str) -> PipelinePage:
    return pipeline_page(visit.snapshot, unit)
