"""What a view knows of the request that it answers."""

from dataclasses import dataclass

from flask import current_app, g, request

from webref.model.urls import Urls
from webref.queries.arguments import Arguments
from webref.store.index import Index
from webref.store.snapshot import Snapshot

API_PREFIX = "/api/v1"


@dataclass(frozen=True)
class Visit:
    index: Index
    snapshot: Snapshot
    urls: Urls
    arguments: Arguments


def current_index() -> Index:
    index: Index = current_app.extensions["webref.index"]
    return index


def current_snapshot() -> Snapshot | None:
    """The snapshot that the URL names, once it has been opened."""
    snapshot: Snapshot | None = g.get("snapshot")
    return snapshot


def current_urls() -> Urls:
    urls = Urls(prefix=request.script_root and _quoted_root())
    snapshot = current_snapshot()
    return urls.of(snapshot.name) if snapshot else urls


def current_arguments() -> Arguments:
    return Arguments(request.args.to_dict(flat=False))


def wants_json() -> bool:
    return request.path == API_PREFIX or request.path.startswith(f"{API_PREFIX}/")


def page_segments() -> list[str]:
    """The path of the page asked for, or of the page whose JSON twin was."""
    path = request.path.removeprefix(API_PREFIX) if wants_json() else request.path
    return path.split("/")[1:]


def _quoted_root() -> str:
    return Urls().site(*request.script_root.split("/")[1:])
