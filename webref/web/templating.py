"""What every template can use."""

from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any

from flask import Flask, current_app, g
from jinja2 import BaseLoader, Environment, StrictUndefined, Template

from webref.model.kinds import KIND_TITLES, UNITLESS_KINDS
from webref.model.urls import Parameter, Urls
from webref.queries.compiled.code import commands_by_source
from webref.queries.compiled.opcodes import destinations
from webref.queries.records.values import value_parts
from webref.queries.source.files import upstream_url
from webref.queries.source.tests import SHOWN_TESTS
from webref.store.snapshot import Snapshot
from webref.web.fragments import bits, compiled, fields, processors, search, shared, source, uses, variants
from webref.web.fragments.links import Links
from webref.web.invisible import with_escapes
from webref.web.visit import current_arguments, current_snapshot, current_urls, page_segments

_FRAGMENTS: tuple[Callable[..., str], ...] = (
    bits.bit_cells,
    bits.bit_numbers,
    bits.marked_syntax,
    compiled.code_lines,
    fields.field_rows,
    processors.draw_strip,
    search.found_file,
    search.matched_lines,
    shared.shared_part,
    source.draw_excerpt,
    source.draw_lines,
    uses.file_uses,
    variants.variant_rows,
)


class Templates(BaseLoader):
    """Each snapshot has an environment of its own, and a template is compiled once for them all."""

    def __init__(self, sources: BaseLoader) -> None:
        self._sources = sources
        self._code: dict[str, CodeType] = {}

    def load(self, environment: Environment, name: str, globals: object = None) -> Template:
        """No template has globals of its own."""
        if name not in self._code:
            source, path, _ = self._sources.get_source(environment, name)
            self._code[name] = environment.compile(source, name, path)
        return Template.from_code(environment, self._code[name], environment.globals)


def configure_templates(app: Flask) -> None:
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.loader = Templates(app.create_global_jinja_loader())
    app.jinja_env.filters.update(number="{:,}".format, basename=_basename, counted=_counted)
    app.jinja_env.globals.update(KIND_TITLES=KIND_TITLES, value_parts=value_parts, upstream_url=upstream_url)
    app.jinja_env.globals.update(commands_by_source=commands_by_source, destinations=destinations)
    app.jinja_env.globals.update(UNITLESS_KINDS=UNITLESS_KINDS, SHOWN_TESTS=SHOWN_TESTS)
    app.jinja_env.globals.update({draw.__name__: draw for draw in _FRAGMENTS})
    app.jinja_env.globals["offline"] = False  # true in the export


def render(template: str, **variables: object) -> str:
    """Draws the answer to the current request."""
    snapshot, urls, arguments, segments = (
        current_snapshot(),
        current_urls(),
        current_arguments(),
        page_segments(),
    )

    def this_page(anchor: str = "", **changes: Parameter) -> str:
        """The page being drawn, with some parameters changed."""
        return urls.address(segments, {**arguments.given, **changes}, anchor)

    base = current_app.jinja_env
    environment = snapshot.cached(environment_for, base, urls) if snapshot else _outside_snapshots(base, urls)
    html = environment.get_template(template).render(
        variables, arguments=arguments, this_page=this_page, segments=segments, entry=g.get("entry")
    )
    return with_escapes(html)


def environment_for(
    snapshot: Snapshot | None, /, base: Environment, urls: Urls, **options: Any
) -> Environment:
    """With the snapshot and its links as globals, which a file of macros sees without a page's context."""
    environment = base.overlay(cache_size=-1, **options)  # the templates are few, and a plain dict is quicker
    environment.globals = {**base.globals, "snapshot": snapshot, "url": urls, "links": Links(urls)}
    return environment


@lru_cache(maxsize=4)  # prefixes that the site is mounted under
def _outside_snapshots(base: Environment, urls: Urls) -> Environment:
    return environment_for(None, base, urls)


def _basename(path: str) -> str:
    return path.rpartition("/")[2]


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
