"""A processor, and a feature."""

from webref.queries.processors.feature import FeaturePage, feature_page
from webref.queries.processors.processor import ProcessorPage, processor_page
from webref.web.routing import Pages
from webref.web.visit import Visit

pages = Pages(__name__)


@pages.page("/processor/<unit>/<name:name>", "pages/processor.html")
def processor(visit: Visit, unit: str, name: str) -> ProcessorPage:
    return processor_page(visit.snapshot, unit, name, visit.arguments.text("compare"))


@pages.page("/feature/<unit>/<name:name>", "pages/feature.html")
def feature(visit: Visit, unit: str, name: str) -> FeaturePage:
    return feature_page(visit.snapshot, unit, name)
