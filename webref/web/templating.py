"""What every template can use."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from flask import Flask, current_app, g
from flask.templating import Environment as FlaskEnvironment
from jinja2 import Environment, StrictUndefined, pass_environment
from jinja2.runtime import Context
from markupsafe import Markup
from msgspec import msgpack

from webref.model.errors import WebrefError
from webref.model.intrinsics.positions import ordinal
from webref.model.kinds import KIND_TITLES, UNITLESS_KINDS
from webref.model.urls import Parameter, Urls
from webref.queries.compiled.code import commands_by_source
from webref.queries.compiled.opcodes import destinations
from webref.queries.compiling.editing import edit_parameters
from webref.queries.instructions.target import target_of
from webref.queries.menu import menu_of, menu_unit
from webref.queries.processors.feature import has_feature_page
from webref.queries.processors.strip import processor_strip
from webref.queries.records.values import value_parts
from webref.queries.source.files import is_stored, upstream_url
from webref.queries.source.tests import SHOWN_TESTS
from webref.store.cache import CACHE
from webref.store.index import LATEST
from webref.store.snapshot import Snapshot
from webref.web.fragments import bits, source
from webref.web.invisible import with_escapes
from webref.web.visit import current_arguments, current_index, current_snapshot, current_urls, page_segments

_FUNCTIONS: tuple[Callable[..., object], ...] = (
    bits.bit_cells,
    bits.bit_numbers,
    bits.marked_syntax,
    commands_by_source,
    destinations,
    edit_parameters,
    has_feature_page,
    is_stored,
    menu_of,
    menu_unit,
    processor_strip,
    source.draw_excerpt,
    source.draw_lines,
    source.draw_matches,
    target_of,
    upstream_url,
    value_parts,
)

_drawn_for: ContextVar[Mapping[str, Any]] = ContextVar("drawn_for")


class _Context(Context):
    """A file of macros is loaded once and sees no page's variables, but it does see these two."""

    def resolve_or_missing(self, key: str) -> Any:
        return _drawn_for.get()[key] if key in ("snapshot", "url") else Context.resolve_or_missing(self, key)


class _Environment(FlaskEnvironment):
    context_class = _Context

    def make_globals(self, d: object) -> MutableMapping[str, Any]:
        """No template has globals of its own, and Jinja's chain of two maps costs a fifth of a small page."""
        return self.globals


@contextmanager
def drawing(snapshot: Snapshot | None, urls: Urls) -> Iterator[None]:
    """Within the block, templates know these as `snapshot` and `url`."""
    token = _drawn_for.set({"snapshot": snapshot, "url": urls})
    try:
        yield
    finally:
        _drawn_for.reset(token)


def configure_templates(app: Flask) -> None:
    options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_options = {**options, "cache_size": -1, "auto_reload": False}
    app.jinja_environment = _Environment
    environment = app.jinja_env
    environment.filters.update(number="{:,}".format, basename=_basename, counted=_counted, ordinal=ordinal)
    environment.globals.update({function.__name__: function for function in _FUNCTIONS})
    environment.globals.update(
        KIND_TITLES=KIND_TITLES, UNITLESS_KINDS=UNITLESS_KINDS, SHOWN_TESTS=SHOWN_TESTS
    )
    environment.globals.update(shared=_shared, shared_each=_shared_each, menu_panel=_menu_panel)
    environment.globals["offline"] = False  # true in the export
    environment.globals["exported_units"] = ()


def render(template: str, **variables: object) -> str:
    """Draws the answer to the current request."""
    urls, arguments, segments = current_urls(), current_arguments(), page_segments()

    def this_page(anchor: str = "", **changes: Parameter) -> str:
        """The page being drawn, with some parameters changed."""
        return urls.address(segments, {**arguments.given, **changes}, anchor)

    with drawing(current_snapshot(), urls):
        html = current_app.jinja_env.get_template(template).render(
            variables, arguments=arguments, this_page=this_page, segments=segments, entry=g.get("entry")
        )
    return with_escapes(html)


@pass_environment
def _shared(environment: Environment, macro: str, *values: object) -> Markup:
    """What a macro draws for those values, from the cache: thousands of records have the same parts.

    `macro` is a name, as `latency.section` for one in parts/latency.html. It is loaded without the page, so
    that its values, the snapshot and the links are all that it can depend on.
    """
    snapshot, urls = _drawn_for.get().values()
    packed = msgpack.encode(values)
    draw = partial(_call, snapshot, environment, urls, macro, *values)
    key = environment, urls, macro, packed
    return CACHE.get(snapshot.database, key, draw, lambda html: sys.getsizeof(html) + len(packed))


@pass_environment
def _shared_each(
    environment: Environment, macro: str, *values: Hashable, of: Iterable[Hashable], between: str = ""
) -> Markup:
    """As `shared`, for each of many small items, which the macro takes after the other values."""
    snapshot, urls = _drawn_for.get().values()
    return Markup(between.join(map(snapshot.memo(_call, environment, urls, macro, *values), of)))


@pass_environment
def _menu_panel(environment: Environment, names: Iterable[str], shown: tuple[str, ...]) -> Markup:
    """For the target that one of `names` stands for. A page outside any snapshot gets that of the latest."""
    snapshot, urls = _drawn_for.get().values()
    try:
        snapshot = snapshot or current_index().open(LATEST)
    except WebrefError:
        return Markup()
    with drawing(snapshot, urls.of(snapshot.name)):
        return _shared(environment, "menu.panel", menu_unit(snapshot, names, shown), shown)


def _call(_snapshot: Snapshot, environment: Environment, _urls: Urls, macro: str, *values: object) -> Markup:
    file, name = macro.split(".")
    return Markup(getattr(environment.get_template(f"parts/{file}.html").module, name)(*values))


def _basename(path: str) -> str:
    return path.rpartition("/")[2]


def _counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
