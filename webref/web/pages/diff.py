"""Pages that span snapshots: the record diff, and one page's other versions."""

from flask import redirect
from werkzeug.wrappers import Response

from webref.queries.diff.details import marked_against, narrowed
from webref.queries.diff.files import FileDiffPage, file_diff_page, is_evaluated
from webref.queries.diff.following import FollowedPage, followed_page
from webref.queries.diff.history import HistoryPage, history_page
from webref.queries.diff.page import DiffPage, diff_page, whole_traces
from webref.queries.diff.versions import VersionsPage, versions_page
from webref.web.routing import Pages, redirect_to
from webref.web.visit import current_arguments, current_index, current_urls, wants_json

pages = Pages(__name__)
pages.add_app_template_global(marked_against)
pages.add_app_template_global(narrowed)
pages.add_app_template_global(lambda name: current_index().open(name), "opened")


@pages.site_page("/diff/<old>/<new>", "pages/diff.html")
def diff(old: str, new: str) -> DiffPage | Response:
    before, after = current_index().open(old), current_index().open(new)
    if (before.name, after.name) != (old, new):
        return redirect_to(["diff", before.name, after.name])
    arguments = current_arguments()
    return diff_page(before, after, arguments, arguments.window(2000 if wants_json() else 50))


@pages.site_page("/diff/<old>/<new>/file/<name:path>", "pages/file_diff.html")
def file_diff(old: str, new: str, path: str) -> FileDiffPage | Response:
    before, after = current_index().open(old), current_index().open(new)
    if (before.name, after.name) != (old, new):
        return redirect_to(["diff", before.name, after.name, "file", *path.split("/")])
    traces = whole_traces(before, after) if is_evaluated(path, before, after) else None
    return file_diff_page(
        before, after, path, current_arguments().window(2000 if wants_json() else 40), traces
    )


@pages.site_page("/diff/<old>/<new>/lines/<name:path>", "pages/gone_lines.html")
def lines(old: str, new: str, path: str) -> FollowedPage | Response:
    """A reader goes straight to the lines, if the other snapshot has them."""
    before, after = current_index().open(old), current_index().open(new)
    page = followed_page(before, after, path, current_arguments().text("selected"))
    if page.found is None or wants_json():
        return page
    return redirect(current_urls().of(page.new).source(path, page.found.first, page.found.last))


@pages.site_page("/-/history/<snapshot:current>/<name:page>", "pages/history.html")
def history(current: str, page: str) -> HistoryPage:
    return history_page(current_index(), current, page.split("/"))


@pages.site_page("/-/versions/<snapshot:current>/", "pages/versions.html")
@pages.site_page("/-/versions/<snapshot:current>/<name:page>", "pages/versions.html")
def versions(current: str, page: str = "") -> VersionsPage:
    return versions_page(current_index(), current, page.split("/"))
