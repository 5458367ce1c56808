"""The pages of instruction selection: a node, and a unit's patterns."""

from flask import has_request_context

from webref.queries.selection.node import NodePage, node_page
from webref.queries.selection.patterns import PatternsPage, patterns_page
from webref.queries.selection.rows import dag_pieces
from webref.web.routing import Pages
from webref.web.visit import Visit, wants_json

pages = Pages(__name__)
pages.add_app_template_global(dag_pieces)


@pages.page("/node/<unit>/<name:name>", "pages/node.html")
def node(visit: Visit, unit: str, name: str) -> NodePage:
    return node_page(visit.snapshot, unit, name, visit.arguments)


@pages.page("/patterns/<unit>", "pages/patterns.html")
def patterns(visit: Visit, unit: str) -> PatternsPage:
    return patterns_page(
        visit.snapshot, unit, visit.arguments, forgives=has_request_context() and not wants_json()
    )
