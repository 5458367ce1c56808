"""What an export holds."""

import re
import runpy
import shutil
import zipfile
from pathlib import Path
from urllib.parse import quote

import pytest

from webref.export.file_names import file_names
from webref.export.keys import parameters_of, path_of
from webref.export.links import NOWHERE, ExportUrls
from webref.export.pages import PageWriter
from webref.export.plan import make_plan
from webref.export.selection import select

checker = runpy.run_path(str(Path(__file__).with_name("link_check.py")))
LinkCheck, unpack = checker["LinkCheck"], checker["unpack"]

RESERVED = {"con", "prn", "aux", "nul", "com1", "lpt1"}


def pages_of(site):
    """The HTML of each page, by its path below /S/ and its parameters."""
    for path, file in unpack(site, "files"):
        yield path, {}, (site / file).read_text(encoding="utf-8")
    for _, name in unpack(site, "shards"):
        shard = unpack(site, name)
        for key, numbers in shard["pages"]:
            yield path_of(key), parameters_of(key), "\n".join(shard["lines"][at] for at in numbers)


def assert_safe(names):
    assert len({name.lower() for name in names}) == len(names)
    for name in names:
        assert len(name) <= 110
        for part in name.split("/"):
            assert re.fullmatch(r"\w[\w.+~-]*(?<!\.)", part, re.ASCII), name
            assert part.partition(".")[0].lower() not in RESERVED


def test_no_link_or_anchor_is_broken(site):
    check = LinkCheck(site)
    assert check.problems == []
    assert check.page_count > 3_000


def test_the_link_check_finds_what_is_broken(export, mini, tmp_path):
    export(mini, tmp_path)
    (tmp_path / "feature" / "Mini-mul.html").unlink()
    source = tmp_path / "xref" / "Mini.td.html"
    source.write_text(source.read_text().replace('id="L35"', ""))
    with (tmp_path / "index.html").open("a") as home:
        home.write('<a href="page/view.html#?p=record/Mini/R9"><img src="https://example.org/x.png">')
    problems = "\n".join(LinkCheck(tmp_path).problems)
    assert "Mini-mul.html: no such file" in problems
    assert "#L35: no such anchor" in problems
    assert "R9: no such packed page" in problems
    assert "x.png: no such file" in problems


def test_every_entry_and_file_has_a_page(site, sample, sample_tree):
    paths = {path for path, _, _ in pages_of(site)}
    entries = sample.entries.all()
    assert len({entry.kind for entry in entries}) >= 12
    for entry in entries:
        family = "xref" if entry.kind == "file" else entry.kind
        assert {f"{family}/{entry.name}", f"{family}/{entry.unit}/{entry.name}"} & paths
    assert {f"xref/{file.relative_to(sample_tree)}" for file in sample_tree.glob("mini/**/*.*")} <= paths


def test_pages_read_as_the_servers_do(site, sample, client_of):
    def words(html):
        return re.sub(r"<[^>]*>", " ", html[html.index("<main") : html.index("</main>")]).split()

    client, compared = client_of(sample), set()
    for path, parameters, html in pages_of(site):
        family = path.partition("/")[0]
        # These say what needs the server; and a long page's later parts are longer in an export.
        differs = family in ("help", "processor") or ("start" in parameters and family != "xref")
        if not differs and not re.search(r"/(?:N|use)\d\d", path):
            served = client.get(f"/sample/{quote(path)}", query_string=parameters, follow_redirects=True)
            assert words(html) == words(served.text), (path, parameters)
            compared.add(family)
    assert compared >= {"record", "symbol", "xref", "opcode", "intrinsic", "opencl", "class", "encoding"}


def test_file_names_are_safe(site, contents):
    assert_safe(list(contents(site)))


def test_awkward_names_get_safe_files():
    names = [
        "Dim",
        "dim",
        "CON",
        "nul.h",
        "a/b",
        "a-b",
        "a:b",
        "a*b",
        "..",
        "x.",
        "é",
        "è",
        "x" * 300,
        "index",
        "",
    ]
    files = file_names(f"opencl/{name}" for name in names)
    assert len(files) == len(names) + 1
    assert_safe(list(files.values()))


def test_the_same_snapshot_gives_the_same_bytes(export, site, sample, contents, tmp_path):
    """Also from another place, and as an archive."""
    shutil.copytree(sample.folder, tmp_path / "index" / sample.name)
    moved = type(sample)(tmp_path / "index" / sample.name)
    export(moved, tmp_path / "site", "--zip")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["index", "site.zip"]
    with zipfile.ZipFile(tmp_path / "site.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == contents(site)
        assert {member.date_time for member in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_a_target_is_exported_with_intrinsics_and_opencl(export, sample, tmp_path):
    export(sample, tmp_path, "--target", "orbit")
    paths = {path for path, _, _ in pages_of(tmp_path)}
    units = {path.split("/")[1] for path in paths if path.startswith("record/")}
    assert units == {"Orbit", "Intrinsics", "OpenCL"}
    assert "xref/opcodes/Orbit.td" in paths
    assert "xref/mini/Mini.td" not in paths
    assert "BothWidths" not in unpack(tmp_path, "names")["names"]
    check = LinkCheck(tmp_path)
    assert check.problems == []
    folders = "".join(path.read_text() for path in (tmp_path / "xref").glob("*.html"))
    assert (">opcodes/</a>" in folders, ">mini/</a>" in folders) == (True, False)
    home, files = (tmp_path / "index.html").read_text(), unpack(tmp_path, "site")["files"]
    assert f">{len(files)} files</a>" in home
    assert f"other {sample.manifest.file_count - len(files)} files" in home
    assert "left-out.html" not in home


@pytest.mark.parametrize(("option", "cure"), [("--target", "Mini"), ("--snapshot", "mini")])
def test_an_unknown_name_is_refused(export, mini, tmp_path, option, cure):
    assert cure in export(mini, tmp_path / "site", option, "absent", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_name_without_a_page_is_not_linked(mini, tmp_path):
    writer = PageWriter(mini, make_plan(mini, select(mini, [])), tmp_path)
    urls = ExportUrls("mini", "../", linker=writer.linker)
    html = "".join(f'<a class="name" href="{urls.entry("feature", "Mini", name)}">' for name in ("mul", "no"))
    text = f'&lt;a href="{NOWHERE}"'
    kept = '<a class="name" href="../feature/Mini-mul.html"><a class="name">'
    assert writer.linker.without_dead_links(html + text) == kept + text
    assert writer.linker.pageless == {"feature/Mini/no"}
