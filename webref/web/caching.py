"""A build never changes, so its id validates every page of it that a browser or a proxy has kept."""

import hashlib
from functools import cache
from pathlib import Path

from flask import request
from werkzeug.wrappers import Response

from webref.store.snapshot import Snapshot

# Short, because indexing again under the same name may refresh a page's facts.
MAX_AGE_SECONDS = 60


@cache
def program_version() -> str:
    """Changes with webref's own files, so that an upgrade is not hidden by cached pages."""
    package = Path(__file__).parents[1]
    files = sorted(path for pattern in ("*.py", "*.html", "*.js", "*.css") for path in package.rglob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:8]


def not_modified(snapshot: Snapshot) -> Response | None:
    if request.if_none_match.contains_weak(_tag(snapshot)):
        return cacheable(Response(status=304), snapshot)
    return None


def cacheable(response: Response, snapshot: Snapshot) -> Response:
    """A response that has said `no-cache` depends on more than its snapshot, and is left alone."""
    if not response.cache_control.no_cache:
        response.set_etag(_tag(snapshot), weak=True)  # weak, as it stands for every compression
        response.cache_control.max_age = MAX_AGE_SECONDS
    return response


def _tag(snapshot: Snapshot) -> str:
    return f"{snapshot.manifest.build_id}-{program_version()}"
