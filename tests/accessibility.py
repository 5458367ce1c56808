"""What must hold for every kind of page, in a browser."""

from axe_playwright_python.sync_playwright import Axe


def assert_fits_and_is_accessible(page, address):
    """On a phone in light colours, and on a wide screen in dark ones."""
    page.set_viewport_size({"width": 400, "height": 800})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400, "it is wider than a phone"
    assert not (found := _findings(page)), found
    page.set_viewport_size({"width": 2000, "height": 1000})
    page.emulate_media(color_scheme="dark")
    assert not (found := _findings(page, runOnly=["color-contrast", "link-in-text-block"])), found


def _findings(page, **options):
    found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"][:200])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]
