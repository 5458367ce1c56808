"""Input at and past the limits, in a process whose memory and CPU time are capped."""

import json
import os
import resource
import subprocess
import sys
from urllib.parse import urlencode

import pytest

from webref.parsing import unit_syntax, value_parser
from webref.pastes import text as pasted_text
from webref.queries import arguments
from webref.queries.source import files as source
from webref.search import patterns, syntax
from webref.search.entries import matching
from webref.search.text import definitions as search_definitions
from webref.search.text import lines as search_lines

# A route, its parameter, the most that is answered, and the least that is refused.
EDGES = [
    ("search", "q", "a" * 4000, "a" * 4001),
    ("search", "q", "a " * 400, "a " * 401),
    ("search", "q", "a" + " -b" * 50, "a" + " -b" * 51),
    ("search", "q", "/(a+)+$/ " * 10, "/(a+)+$/ " * 11),
    ("search", "q", "/" + "(" * 1500 + "a" + ")" * 1500 + "/", "/(a{1000}){1000}/"),
    ("xref/Mini.td", "n", "10000", "10001"),
    ("opcode/Mini/", "q", "a" * 500, "a" * 501),
    ("table/Mini/WidthTable", "q", " ".join(map(str, range(20))), " ".join(map(str, range(21)))),
    ("decode/Mini", "bytes", "2140 ".ljust(2 << 20, "#"), "2140 ".ljust(2 << 20, "#") + "#"),
]
VISIT = """
import json, sys
from webref.web.app import create_app
client = create_app().test_client()
print(json.dumps([client.get(url).status_code for url in json.load(sys.stdin)]))
"""


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (120,) * 2)


def test_input_at_a_limit_is_answered_and_past_it_refused(mini, pytestconfig):
    urls = [f"/mini/{route}?{urlencode({key: text})}" for route, key, *texts in EDGES for text in texts]
    statuses = subprocess.check_output(
        [sys.executable, "-c", VISIT],
        input=json.dumps(urls).encode(),
        cwd=pytestconfig.rootpath,
        env={**os.environ, "WEBREF_INDEX": str(mini.folder.parent)},
        preexec_fn=capped,
    )
    assert json.loads(statuses) == [200, 400] * len(EDGES)


def test_a_deeply_nested_file_is_indexed_with_a_notice(webref, tmp_path):
    (tmp_path / "Deep.td").write_text(f"def A {{ int N = {'!add(1, ' * 500}0{')' * 500}; }}\n")
    done = webref("index", tmp_path, "--td", "Deep.td", "--index", tmp_path / "index", preexec_fn=capped)
    assert (done.returncode, "nested more than 100 levels deep" in done.stderr) == (0, True), done.stderr
    shown = webref("show", "A", "--json", "--index", tmp_path / "index").stdout
    assert json.loads(shown)["fields"]["N"]["value"] == "500"


@pytest.mark.parametrize(
    "statement",
    [
        f"A query | {syntax.MAX_LENGTH:,} characters and {syntax.MAX_TERMS} terms",
        f"{syntax.MAX_EXCLUDED} exclusions and {syntax.MAX_PATTERNS} regular expressions",
        f"A regular expression | {patterns.MAX_REGEX_SIZE:,} of",
        f"pattern fits | {search_definitions.MAX_NAMES:,} |",
        f"finds at most {matching.MAX_PATTERN_ROWS:,} names",
        f"asked for | {arguments.MAX_COUNT:,} |",
        f"in a URL | {arguments.MAX_NUMBER:,} |",
        f"| {pasted_text.MAX_PASTED_SIZE:,} characters",
        f"{search_lines.TEXT_CHARACTERS:,} in JSON",
        f"whole up to {source.WHOLE_FILE_LINES:,} lines, else {source.WINDOW_LINES}",
        f"includes | {unit_syntax.MAX_INCLUDE_DEPTH} deep, and {unit_syntax.MAX_INCLUSIONS:,}",
        f"Past {value_parser.MAX_NESTING} levels",
    ],
)
def test_the_manual_states_the_limits_that_users_meet(pytestconfig, statement):
    assert statement in (pytestconfig.rootpath / "docs" / "limits.md").read_text(encoding="utf-8")
