import functools
import os
import random
import shutil
import subprocess
from dataclasses import replace
from urllib.parse import quote

import pytest

from webref.export.pages import PageWriter
from webref.export.plan import Plan
from webref.export.search_data import write_definitions, write_names
from webref.export.search_rules import write_rules
from webref.export.selection import select
from webref.export.site import write_frame
from webref.export.text_data import write_text

WORDS = ["dim", "Dim", "DIM", "dim2", "_dim", "vdata", "x", "0", "café", "caf", "and", "if", "OR", "P", "a_b"]
GLUE = [" ", " ", ", ", ".", "$", "-", "::", "(", ")", "<", '"', "\t", "\f", "*"]


def scrambled(seed, line_count):
    generator = random.Random(seed)
    return "".join(
        "// "
        + "".join(generator.choice(WORDS) + generator.choice(GLUE) for _ in range(generator.randrange(3)))
        + "\n"
        for _ in range(line_count)
    )


@pytest.fixture(scope="session")
def tree(fixtures, tmp_path_factory):
    """The small target, and files as people have them."""
    folder = tmp_path_factory.mktemp("search") / "tree"
    shutil.copytree(fixtures / "mini", folder)
    (folder / "sub dir").mkdir()
    files = {
        "Plain.inc": (scrambled(1, 700) + "// Dim, dim-vdata\t if\n").encode(),
        "Windows.inc": b"\xef\xbb\xbfdim first\r\n"
        + scrambled(2, 256).replace("\n", "\r\n").encode()
        + b"dim last",
        "Latin.inc": b"// \xa9 dim \xe9\n// only_latin\n",
        "Empty.inc": b"",
        "Long.inc": f"{'pad ' * 100}needle{' pad' * 100}\n{'pad ' * 2000}needle <b>&amp;\n".encode(),
        "sub dir/é#.inc": "// İİİ needle “smart”\n".encode(),
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


@pytest.fixture(scope="session")
def small(build, tree):
    return build(tree, "--td", "Mini.td", name="small")


@pytest.fixture(scope="session")
def found_lines(api):
    """Every (path, line) of a query, through the results and each file's Lines Matching."""

    def find(snapshot, query):
        page = api(snapshot, "search", q=query, n=10_000)
        assert not page["truncated"]
        found = set()
        for file in page["files"]:
            lines = file["lines"]
            while len(lines) < file["count"]:
                start = 0 if lines is file["lines"] else len(lines)
                route = "more/" + quote(file["path"])
                more = api(snapshot, route, q=query, start=start, n=10_000)
                assert more["total"] == file["count"]
                lines = lines[:start] + more["lines"]
            found |= {(file["path"], line["line"]) for line in lines}
        assert len(found) == page["total_lines"]
        return found

    return find


@pytest.fixture(scope="session")
def grep():
    """The (path, line)s that the real grep finds below a folder."""

    def run(folder, *arguments):
        environment = {**os.environ, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(["grep", "-rnaZ", *arguments], cwd=folder, env=environment, capture_output=True)
        assert done.returncode < 2, done.stderr
        rows = (row.split(b"\0", 1) for row in done.stdout.split(b"\n")[:-1])
        return {(path.decode(), int(rest.partition(b":")[0])) for path, rest in rows}

    return run


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """exported(snapshot) is the address of its search page. Nothing else is exported, which saves minutes."""

    @functools.cache
    def export(snapshot):
        root = tmp_path_factory.mktemp("search")
        plan = Plan(select(snapshot, []), files={"": "index.html"}, packed=[], folded={})
        write_frame(root, plan)
        writer = PageWriter(snapshot, plan, root)
        for write in (PageWriter.write_fixed_pages, write_rules, write_text, write_definitions):
            write(writer)
        # The server also has the names of the common code, which an export has only with --all-files.
        write_names(PageWriter(snapshot, replace(plan, selection=select(snapshot, [], all_files=True)), root))
        return (root / "page" / "search.html").as_uri()

    return export


@pytest.fixture
def offline_search(page, exported):
    """offline_search(snapshot) is a tab on the exported search page, with its scripts loaded."""

    def load(snapshot):
        page.goto(exported(snapshot))
        page.get_by_text("Type a name").wait_for()
        return page

    return load
