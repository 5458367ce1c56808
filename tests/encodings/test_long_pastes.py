from io import BytesIO

import pytest

from webref.pastes.text import MAX_PASTED_SIZE

CODE = "0121\n" * 3


def padded(size):
    return CODE + "#" * (size - len(CODE))


def test_the_limit_is_taken_by_post_and_more_is_refused(toys, client_of):
    def post(text):
        return client_of(toys).post("/api/v1/t/decode/Little", data={"bytes": text})

    assert post(padded(MAX_PASTED_SIZE)).json["total"] == 3
    for size in (MAX_PASTED_SIZE + 1, 3 * MAX_PASTED_SIZE):
        assert "limit of 2 MB" in post(padded(size)).json["error"]


def test_an_uploaded_file_is_read_from_memory(toys, client_of, monkeypatch):
    monkeypatch.setattr("werkzeug.formparser.SpooledTemporaryFile", None)
    form = {"bytes": (BytesIO(padded(900_000).encode()), "listing.txt"), "n": "2"}
    assert len(client_of(toys).post("/api/v1/t/decode/Little", data=form).json["instructions"]) == 2


def test_a_target_without_an_assembler_links_to_none(toys, client_of):
    assert "/encode/" not in client_of(toys).get("/t/decode/Little").text


def test_latest_keeps_a_post(toys, client_of):
    response = client_of(toys).post("/latest/decode/Little", data={"bytes": CODE})
    assert (response.status_code, response.location) == (307, "/t/decode/Little")


def test_a_page_holds_its_paste_once(toys, client_of):
    def size(count):
        return len(client_of(toys).post("/t/decode/Little", data={"bytes": "2105 " * count}).text)

    assert size(5300) - size(300) < 1.01 * 5 * 5000


@pytest.mark.browser
def test_a_long_paste_is_posted_paged_copied_kept_and_never_left_stale(toys, serve, page):
    page.goto(f"{serve(toys)}/decode/Little")
    page.fill("#bytes", "2101 " * 200 + "2105 " * 300)
    page.get_by_role("button", name="Next").click()
    page.get_by_text("201–400 of 500").wait_for()
    assert "bytes=" not in page.url
    page.get_by_role("button", name="bytes", exact=True).click()
    page.get_by_text("Copied").wait_for()
    assert len(page.evaluate("navigator.clipboard.readText()").split("\n")) == 500
    page.reload()
    page.get_by_text("1–200 of 500").wait_for()
    page.route("**/decode/Little*", lambda route: route.fulfill(status=413))
    page.fill("#bytes", "2101")
    assert "limit of 2 MB" in page.get_by_role("alert").inner_text()
    assert page.locator(".decoded").count() == 0
