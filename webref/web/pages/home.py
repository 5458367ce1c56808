"""The front pages, and the site's small fixed answers."""

from flask import redirect
from werkzeug.wrappers import Response

from webref.queries.home import FrontPage, HomePage, front_page, home_page
from webref.web.routing import Pages, json_response
from webref.web.visit import Visit, current_index, current_urls

pages = Pages(__name__)


@pages.site_page("/", "pages/index.html")
def snapshots() -> FrontPage:
    return front_page(current_index())


@pages.page("/", "pages/home.html")
def home(visit: Visit) -> HomePage:
    return home_page(visit.snapshot)


@pages.site_page("/healthz")
def health() -> Response:
    return json_response({"status": "ok"})


@pages.site_page("/favicon.ico")
def favicon() -> Response:
    return redirect(current_urls().static("icon.svg"))


@pages.site_page("/robots.txt")
def robots() -> Response:
    # A crawler would never finish, but link previews must still be allowed to read single pages.
    return Response("User-agent: *\nDisallow: /*?\nCrawl-delay: 1\n", mimetype="text/plain")
