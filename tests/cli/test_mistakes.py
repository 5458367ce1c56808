"""An ordinary mistake gets one line with its cause and its cure, and exit status 2."""

import shlex
import socket

import pytest

MISTAKES = {
    "serach x": "Did you mean 'search'? See `webref --help`",
    "--index x list": "put options after the command",
    "index": "see `webref index --help`",
    "index mini": "is not an LLVM tree",
    "index mini/Mini.td": "give `mini --td Mini.td`",
    "index ./nowhere": "is no folder, tarball or release number",
    "index mini --td mini/Mini.td": "give --td Mini.td",
    "index mini --td Mini": "give --td Mini.td",
    "index mini --td Other.td": "give a path from SOURCE",
    "index mini --td ..=Mini.td": "give another with --td UNIT=Mini.td",
    "index mini --td Mini.td --target X86": "exclude each other",
    "index mini --td Mini.td --index mini/Mini.td/x": "check the path",
    "search --jsno add": "write --json",
    "search add --target=Mini": "write target:VALUE",
    "search '/a(/'": "put it in double quotes",
    "search add --snapshot other": "it has mini",
    "show ad": "the nearest names are add",
    "show LOAD --target X86": "it has Mini",
    "decode 123 --target Mini": "each byte takes two",
    "decode 1234 --target Mini --cpu larg": "the nearest names are large",
    "verify --check record": "choose from",
    "diff mini mini --json --markdown": "not both",
    "remove latest": "it has mini",
    "serve --port 99999": "not in the range",
    # The shell hands over a byte that is not UTF-8 as a surrogate.
    "show caf\udce9": "has no entry",
    "show LOAD --target \udce9": "it has Mini",
    "decode \udce9 --target Mini": "not hexadecimal",
    "index mini --td \udce9=Mini.td": "give another with --td",
}


def assert_refused(outcome, words):
    status, output, errors = outcome
    assert (status, output, errors.count("\n")) == (2, "", 1), errors
    assert errors.startswith("webref: ") and words in errors


@pytest.mark.parametrize("line", MISTAKES, ids=ascii)
def test_a_mistake_is_one_line(run, line):
    assert_refused(run(*shlex.split(line)), MISTAKES[line])


@pytest.mark.parametrize("name", ["latest", "API", "-x", "a/b", "..", "x" * 65, "é", ""])
def test_a_name_that_a_link_could_not_hold_is_refused(run, name):
    assert_refused(run("index", "mini", "--td", "Mini.td", "--name", name), repr(name))


def test_a_mistyped_index_folder_is_named_and_not_made(run, tmp_path):
    assert str(tmp_path / "indx") in run("list", "--index", tmp_path / "indx")[2]
    assert_refused(run("remove", "mini", "--index", tmp_path / "indx"), "no snapshot 'mini'")
    assert list(tmp_path.iterdir()) == []


def test_dashes_in_a_query_are_text(run):
    assert "Nothing matches --mcpu=gfx90a" in run("search", "--mcpu=gfx90a")[2]
    assert "Nothing matches --jsno" in run("search", "--", "--jsno")[2]
    assert "Mini.td:13:" in run("search", "refs:operation", "-half")[1]
    assert all("Usage:" in run(*words, "-h")[1] for words in ([], ["search"], ["index"]))


@pytest.mark.parametrize(("error", "said"), [(MemoryError, "out of memory"), (KeyError, "Traceback")])
def test_a_crash_is_not_taken_for_a_difference(run, monkeypatch, error, said):
    def crash(*_, **__):
        raise error

    monkeypatch.setattr("webref.queries.diff.page.diff_page", crash)
    status, _, errors = run("diff", "mini", "mini")
    assert (status, said in errors) == (2, True)


def test_a_port_that_is_taken_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(run("serve", "--port", taken.getsockname()[1]), "choose another --host or --port")
