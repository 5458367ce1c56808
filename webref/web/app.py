"""Builds the Flask application."""

import os
from collections.abc import Iterable
from pathlib import Path

from flask import Flask, Response
from flask_compress import Compress
from werkzeug.middleware.proxy_fix import ProxyFix

from webref.model.errors import WebrefError
from webref.store.index import Index, index_folder
from webref.store.pacing import CostlyQueue
from webref.web import housekeeping
from webref.web.errors import register_error_pages
from webref.web.hosts import OwnSite
from webref.web.pages.served import ALL_PAGES
from webref.web.routing import NameConverter, SnapshotConverter
from webref.web.templating import configure_templates

_USUAL_THREADS = 4
_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(
    index: Path | None = None,
    *,
    behind_proxy: bool = False,
    threads: int | None = None,
    names: Iterable[str] = (),
) -> Flask:
    """Serves every snapshot in `index`, else in WEBREF_INDEX, else in ./index.

    With `behind_proxy` or WEBREF_BEHIND_PROXY=1, links follow the X-Forwarded headers of one proxy.
    `threads`, else WEBREF_THREADS, says how many the WSGI server runs in each process.
    On loopback it answers to loopback's names, to `names` and to those in WEBREF_ALLOWED_HOSTS.
    """
    behind_proxy = behind_proxy or os.environ.get("WEBREF_BEHIND_PROXY") == "1"
    app = Flask("webref", root_path=str(Path(__file__).parents[1]))
    app.extensions["webref.index"] = Index(index_folder(index).absolute())
    app.url_map.merge_slashes = False
    app.url_map.converters.update(name=NameConverter, snapshot=SnapshotConverter)
    app.config.update(COMPRESS_ALGORITHM=["zstd", "gzip"], COMPRESS_LEVEL=3, COMPRESS_MIN_SIZE=2048)
    configure_templates(app)
    for pages in ALL_PAGES:
        app.register_blueprint(pages)
    register_error_pages(app)
    app.before_request(OwnSite(names, behind_proxy=behind_proxy).refuse_others)
    costly = CostlyQueue(threads or _stated_threads())
    app.before_request(costly.begin_request)
    app.teardown_request(costly.end_request)
    app.before_request(housekeeping.keep_running)
    app.after_request(_secure)
    Compress(app)
    if behind_proxy:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_host=1, x_prefix=1)  # type: ignore[method-assign]
    return app


def _stated_threads() -> int:
    stated = os.environ.get("WEBREF_THREADS", "").strip() or str(_USUAL_THREADS)
    if not stated.isdecimal():
        raise WebrefError(f"WEBREF_THREADS is {stated!r}; set it to the number of threads in each process")
    return int(stated)


def _secure(response: Response) -> Response:
    response.headers.update(_SECURITY_HEADERS)
    return response
