import json
import sys
import unicodedata

import pytest

from webref.cli.terminal import printable
from webref.web.invisible import with_escapes

EXACT = "pl\u202eain\U000e0041"
CONTROLS = [chr(n) for n in range(sys.maxunicode) if unicodedata.category(chr(n)) in ("Cf", "Zl", "Zp")]


def test_every_format_control_is_escaped_and_other_text_is_not():
    assert printable("".join(CONTROLS)).isascii()
    assert printable("é→中\t❤\ufe0f") == "é→中\t❤\ufe0f"


@pytest.mark.browser
def test_scripts_escape_the_same_characters(page, host):
    text = "".join(map(chr, [*range(0xA0, 0xD800), *range(0xE000, 0x20000), *range(0xE0000, 0xE1010)]))
    page.goto(host)
    assert page.evaluate("(text) => webref.withEscapes(text)", text) == printable(text)


def test_markup_stays_whole_and_what_forms_send_stays_exact():
    page = (
        '<title>@</title><a hx-select="a > b" title="@" id="@">@</a><input value="@"><textarea>@</textarea>'
    )
    assert with_escapes(page.replace("@", "\u200b")) == (
        r'<title>\u200b</title><a hx-select="a > b" title="\u200b" id="&#8203;">'
        r'<span class="escape">\u200b</span></a><input value="&#8203;"><textarea>&#8203;</textarea>'
    )


def test_the_terminal_gets_escapes_while_raw_and_json_stay_exact(releases, webref, client_of, api):
    diff = ("diff", "v1", "v2", "--index", releases[2].folder.parent)
    for form in ((), ("--markdown",)):
        assert r"pl\u202eain\U000e0041" in webref(*diff, *form).stdout
    printed = webref(*diff, "--json").stdout
    assert "\u202e" not in printed
    changed = {record["name"]: record["fields"] for record in json.loads(printed)["changed"]}
    assert changed["Trojan"]["Text"] == ['"plain"', f'"{EXACT}"']
    assert EXACT in client_of(releases[2]).get("/v2/raw/llvm/lib/Target/Toy/Long.td").text
    assert EXACT in api(releases[2], "xref/llvm/lib/Target/Toy/Long.td")["lines"][3]["text"]
