"""Entries and lines across the snapshots of conftest.py's toy LLVM."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.accessibility import assert_fits_and_is_accessible
from webref.queries.diff.details import plain_signature
from webref.queries.diff.following import Lines, follow
from webref.queries.diff.history import history_page
from webref.store.index import Index

LONG = "xref/llvm/lib/Target/Toy/Long.td"


@pytest.mark.parametrize(
    ("path", "statuses", "milestones"),
    [
        ("opcode/Toy/peek", "missing present missing", "appears v2, gone v3"),
        ("opcode/Toy/add", "present changed changed", "oldest v1, changed v3"),
        ("record/Toy/Swapped", "present changed same", "oldest v1, changed v2"),
        ("record/Toy/R0", "present same same", "oldest v1, unchanged v3"),
        ("processor/Toy/large", "present same changed", "oldest v1, changed v3"),
        ("feature/Toy/div", "missing present same", "appears v2, unchanged v3"),
        ("class/Toy/Far", "present same changed", "oldest v1, changed v3"),
        ("multiclass/Toy/BothWidths", "present same changed", "oldest v1, changed v3"),
        ("encoding/Toy/TwoRegisters", "present same same", "oldest v1, unchanged v3"),
        ("table/Toy/WidthTable", "present changed changed", "oldest v1, changed v3"),
        ("intrinsic/llvm.toy.lane", "present missing missing", "oldest v1, gone v2"),
        ("builtin/__builtin_toy_inversef", "present changed same", "oldest v1, changed v2"),
        ("symbol/Late", "missing present present", "appears v2"),
    ],
)
def test_where_an_entry_appears_changes_and_is_gone(releases, client_of, path, statuses, milestones):
    client = client_of(releases[2])
    versions = client.get(f"/api/v1/-/versions/v2/{path}").json["versions"][::-1]
    assert [version["status"] for version in versions] == statuses.split()
    for version in versions:
        found = client.get(f"/{version['snapshot']}/{path}").status_code
        assert found == (404 if version["status"] == "missing" else 200)
    told = client.get(f"/api/v1/-/history/v2/{path}").json["milestones"]
    assert ", ".join(f"{each['event']} {each['snapshot']}" for each in told) == milestones


def test_a_snapshot_without_the_target_says_nothing_of_its_entries(releases, mini, tmp_path):
    for snapshot in (mini, releases[2]):
        (tmp_path / snapshot.name).symlink_to(snapshot.folder)
    for path in ("opcode/Toy/add", "builtin/__builtin_toy_swap", "intrinsic/llvm.trap"):
        history = history_page(Index(tmp_path), "v2", path.split("/"))
        assert ([version.is_indexed for version in history.versions], history.milestones) == (
            [True, False],
            [],
        )


def test_a_history_opens_few_of_many_snapshots(releases, tmp_path, monkeypatch):
    for name, minor in [("v1", 1), ("v2", 2), *((f"patch{number}", 3) for number in range(200))]:
        (tmp_path / name).symlink_to(releases[minor].folder)
    index, opened = Index(tmp_path), set()
    monkeypatch.setattr(index, "peek", lambda name: opened.add(name) or Index.peek(index, name))
    history = history_page(index, "patch50", ["opcode", "Toy", "glance"])
    assert [(each.event, each.snapshot, each.since) for each in history.milestones] == [
        ("appears", "patch50", "v2")
    ]
    assert (len(opened), history.total) == (13, 202)


def test_show_ends_with_the_history(releases, webref, tmp_path):
    shown = webref("show", "peek", "--snapshot", "v2", "--index", releases[2].folder.parent).stdout
    assert shown.endswith(
        "First appears in v2; v1 does not have it. Gone in v3; v2 is the last to have it.\n"
    )
    shutil.copytree(releases[2].folder, tmp_path / "v2")
    assert "First appears" not in webref("show", "peek", "--index", tmp_path).stdout


def test_a_diff_opens_with_what_came_and_went(releases, client_of, webref):
    diff = client_of(releases[2]).get("/api/v1/diff/v1/v2").json
    assert [(row["kind"], row["added"], row["removed"], row["changed"]) for row in diff["overview"]] == [
        ("processor", ["tiny"], ["small"], []),
        ("feature", ["div"], [], []),
        ("opcode", ["peek"], ["load"], []),
        ("intrinsic", ["llvm.toy.thread"], ["llvm.toy.lane"], ["llvm.toy.swap"]),
        ("builtin", ["__builtin_toy_barrier"], ["__builtin_toy_fence"], ["__builtin_toy_inversef"]),
    ]
    assert diff["signatures"][-1]["added"] == ["double __builtin_toy_inversef(double)"]
    assert client_of(releases[2]).get("/api/v1/diff/v1/v2?q=R0").json["overview"] == []
    report = webref("diff", "v1", "v2", "--markdown", "--index", releases[2].folder.parent).stdout
    opening = "#### What came and went (5)\n- `Processors, Toy`\n  - 1 new: `tiny`\n  - 1 removed: `small`\n"
    assert report.partition("\n\n")[2].startswith(opening)


def test_a_builtin_that_moves_to_a_td_list_keeps_its_signature():
    listed = "char const *f(unsigned long, __builtin_va_list &, long long **)"
    assert (
        plain_signature("char const* f(unsigned long int, __builtin_va_list_ref, long long int**)") == listed
    )
    assert plain_signature(listed) == listed


def switch(page, name):
    page.click("#snapshots summary")
    page.locator("#snapshots a.name", has_text=name).click()


@pytest.mark.browser
@pytest.mark.parametrize(
    "path",
    ["diff/v1/v2", "diff/v1/v2/file/llvm/lib/Target/Toy/Toy.td", "-/history/v2/opcode/Toy/add"],
)
def test_pages_that_span_snapshots_fit_and_are_accessible(page, host, path):
    assert_fits_and_is_accessible(page, f"{host}/{path}")


@pytest.mark.browser
def test_from_the_overview_to_an_entry_and_its_history(page, host):
    page.goto(f"{host}/diff/v1/v2")
    expect(page.locator("h2").first).to_contain_text("What came and went")
    page.locator(".overview").get_by_role("link", name="load").click()
    expect(page.locator(".history")).to_contain_text("Gone in v2; v1 is the last to have it.")
    page.goto(f"{host}/v2/record/Toy/Swapped#field-Traits")
    page.click("#snapshots summary")
    expect(page.locator("#snapshots li")).to_contain_text(["as in v2", "changed since v1", "v1"])
    page.locator("#snapshots a.name", has_text="v3").click()
    expect(page).to_have_url(f"{host}/v3/record/Toy/Swapped#field-Traits")


@pytest.mark.browser
def test_switching_follows_the_selected_lines_or_says_that_they_are_gone(page, host):
    page.goto(f"{host}/v2/{LONG}#L62-L63")
    switch(page, "v1")
    expect(page).to_have_url(f"{host}/v1/{LONG}#L60-L61")
    expect(page.locator(".selected .text")).to_have_text(["def Row60 : Far;", "def Row61 : Far;"])
    page.goto(f"{host}/v1/{LONG}#L98")
    page.click("#snapshots summary")
    expect(page.locator("#snapshots li")).to_have_count(3)
    page.click("#L100 .number")
    switch(page, "v3")
    expect(page.get_by_role("alert")).to_have_text("Line 100 of v1 is gone or changed in v3.")
    page.get_by_role("link", name="The nearest place").click()
    expect(page.locator(".selected .text")).to_have_text("def Another;")


@pytest.mark.browser
def test_the_menu_keeps_a_typed_search_and_offers_no_missing_symbol(page, host):
    page.goto(f"{host}/v2/symbol/Late")
    page.click("#snapshots summary")
    expect(page.locator("#snapshots li").last).to_contain_text("does not have this")
    page.fill("#search", "BothWidths")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#found .hit").first).to_have_text("BothWidths")
    page.click("#search")
    switch(page, "v1")
    expect(page).to_have_url(f"{host}/v1/search?q=BothWidths")


def test_moved_lines_are_followed_and_look_alikes_are_not():
    one, other = (["int one() {", "return 0;", "}"], ["int other() {", "a();", "b();", "return 0;", "}"])
    assert follow(one + other, other + one, Lines(2, 2))[0] == Lines(7, 7)
    assert follow(one + other, ["int third() {", *one[1:], "int x;", *other], Lines(2, 3))[0] is None


@given(
    st.lists(st.integers(0, 40), unique=True, min_size=1),
    st.lists(st.integers(0, 40), unique=True),
    st.data(),
)
def test_a_line_that_each_side_has_once_is_found_wherever_it_went(old, new, data):
    at = data.draw(st.integers(1, len(old)))
    found, _ = follow(list(map(str, old)), list(map(str, new)), Lines(at, at))
    assert found == (Lines(*[new.index(old[at - 1]) + 1] * 2) if old[at - 1] in new else None)


def test_a_processor_s_change_opens_only_its_records(releases, client_of):
    client = client_of(releases[3])
    assert "/diff/v2/v3?about=processor" in client.get("/-/versions/v3/processor/Toy/large").text
    whole, own = (
        client.get("/api/v1/diff/v2/v3", query_string=q).json for q in ({}, {"about": "processor/Toy/large"})
    )
    assert len(own["added"]) + len(own["changed"]) == 1 < len(whole["changed"])
