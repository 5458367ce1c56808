"""Every example of Help is typed into the server's search and into an export's, on real LLVM."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.llvm, pytest.mark.browser]

FURTHER = ["defs:v_fmac_f32", "defs:v_fma", "defs:no_such_name"]
SERVER_ONLY = ("/", "D3CD000A")  # a regular expression, and bytes to decode
SERVER_NEEDED = re.compile("need.? the server|use the decoder")
ANSWER = """() => ({
  first: document.querySelector("#found .entries .hit")?.textContent.trim(),
  hasLines: document.querySelector("#found .line.hit") !== null,
  problem: document.querySelector("#found [role=alert]")?.textContent,
})"""


def answer_to(page, query):
    page.fill("#search", query)
    page.wait_for_function("(q) => new URLSearchParams(location.search).get('q') === q", arg=query)
    return page.evaluate(ANSWER)


def test_each_has_the_same_answer_offline_as_on_the_server(page, llvm, api, serve, offline_search):
    examples = [example for form in api(llvm, "help")["forms"] for example in form["examples"]]
    online = offline_search(llvm).context.new_page()
    online.goto(f"{serve(llvm)}/search")
    faults = {}
    for query in examples + FURTHER:
        served, offline = answer_to(online, query), answer_to(page, query)
        is_sound = not served["problem"] and (served["first"] or served["hasLines"] or query in FURTHER)
        if query.startswith(SERVER_ONLY):
            is_alike = SERVER_NEEDED.search(page.inner_text("#found"))
        else:  # beside entries, an export loads no lines
            is_alike = (
                offline | {"hasLines": served["hasLines"]} == served if served["first"] else offline == served
            )
        if not (is_sound and is_alike):
            faults[query] = served, offline
    assert not faults, "\n".join(f"{query}: {both}" for query, both in faults.items())


def test_an_empty_answer_says_what_the_export_left_out(page, llvm, offline_search):
    answer_to(offline_search(llvm), "refs:no_such_name")
    expect(page.locator("#found")).to_contain_text("common code and the tests were left out")
