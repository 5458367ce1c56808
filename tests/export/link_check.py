"""Checks every link and anchor of an export, also in its packed pages. It uses none of webref's code.

python tests/export/link_check.py DIR
"""

import base64
import html
import json
import posixpath
import re
import sys
import zlib
from collections import defaultdict
from functools import cache
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

SHELL = "page/view.html"
CHOOSERS = {"symbol": ["id"], "made": ["line"], "encoding": ["cpu"], "matrix": ["cpu", "mode", "format"]}

_LINK = re.compile(r' (?:href|src|action|data-panel)="([^"]*)"')
_ID = re.compile(r' id="([^"]*)"')
_TAG = re.compile(r'<(?!a [^>]*rel="external")[a-z][^>]*=[^>]*>')  # not the links to upstream
_LINES = re.compile(r"L(\d+)(?:-L(\d+))?")
_WINDOW = re.compile(r'data-total="(\d+)" data-size="(\d+)"')


def unpack(root, name):
    script = (root / "data" / f"{name}.js").read_text()
    return json.loads(zlib.decompress(base64.b64decode(script.split('"')[3])))


def pages(root):
    """Groups of pages: the folder that their links start from, their lines, and each one's line numbers."""
    rows = dict(unpack(root, "rows"))
    row_packs = {file: rows[path] for path, file in unpack(root, "files") if path in rows}
    for path in sorted(root.rglob("*.html")):
        file = path.relative_to(root).as_posix()
        more = unpack(root, row_packs[file])["html"] if file in row_packs else []
        yield posixpath.dirname(file), ["".join([path.read_text(encoding="utf-8"), *more])], [(file, [0])]
    for _, name in unpack(root, "shards"):
        shard = unpack(root, name)
        yield "page", shard["lines"], shard["pages"]


class LinkCheck:
    def __init__(self, root):
        self.files = {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}
        self.sources = {file["path"] for file in unpack(root, "site")["files"]}
        self.page_count = 0
        self.links = {}  # one page that has it, by the folder and the link
        self.ids = defaultdict(list)  # by page, the sets of its lines
        self.windows = {}  # by the first page of a source file: its lines, and how many a page has
        self.problems = []
        shared = cache(lambda ids: ids)
        for folder, lines, group in pages(root):
            tags = [" ".join(_TAG.findall(line)) for line in lines]
            ids = [shared(frozenset(map(html.unescape, _ID.findall(line)))) for line in tags]
            links = [set(_LINK.findall(line)) for line in tags]
            with_ids = {at for at, own in enumerate(ids) if own}
            relative = {at for at, own in enumerate(links) if any(link[:1] in "#?" for link in own)}
            seen = set()
            for page, numbers in group:
                self.page_count += 1
                self.ids[page] = [ids[at] for at in with_ids.intersection(numbers)]
                self._check_own(page, {link for at in relative.intersection(numbers) for link in links[at]})
                for at in set(numbers) - seen:
                    seen.add(at)
                    for link in links[at]:
                        self.links.setdefault((folder and "page", link), page)
                    if window := _WINDOW.search(tags[at]):
                        self.windows[page.partition("\0")[0]] = tuple(map(int, window.groups()))
        for (folder, link), page in self.links.items():
            if link[:1] not in "#?" and (problem := self._problem(folder, html.unescape(link))):
                self.problems.append(f"{page!r} links to {link}: {problem}")

    def _check_own(self, page, links):
        is_window = page.startswith("xref/") and "\0" in page
        anchors = {unquote(html.unescape(link[1:])) for link in links if link.startswith("#")} - {""}
        for anchor in anchors.difference(*self.ids[page]):
            if is_window:
                self.links.setdefault(("page", f"view.html#?p={page.split(chr(0))[0]}#{anchor}"), page)
            else:
                self.problems.append(f"{page!r} has no anchor {anchor}")
        self.problems += (f"{page!r} links to {link}: no file" for link in links if link.startswith("?"))

    def _problem(self, folder, link):
        parts = urlsplit(link.replace("#?", "?", 1))
        page = posixpath.normpath(posixpath.join(folder, unquote(parts.path)))
        if parts.scheme or page not in self.files:
            return "no such file"
        if urlsplit(link).query:
            return "some hosts would drop its query"
        if page == "page/left-out.html":  # it stands for every line of the files that --target left out
            return None
        anchor, path = unquote(parts.fragment), page
        if page == SHELL:
            given = {name: values[0] for name, values in parse_qs(parts.query).items()}
            path = given["p"]
            family, _, rest = path.partition("/")
            if family in ("raw", "download", "more"):
                return None if rest in self.sources else "no such source file"
            chosen = " ".join(given.get(name, "") for name in CHOOSERS.get(family, ())).strip()
            page = "\0".join([path, chosen, given.get("start", "")])
            if page not in self.ids:
                return "no such packed page"
        if (lines := _LINES.fullmatch(anchor)) and path in self.windows:
            total, size = self.windows[path]
            if int(lines[2] or 0) > total:
                return "the range ends after the file"
            anchor = f"L{lines[1]}"
            if size < total:
                page = f"{path}\0\0{(int(lines[1]) - 1) // size * size or ''}"
        return "no such anchor" if anchor and not any(anchor in ids for ids in self.ids[page]) else None


if __name__ == "__main__":
    check = LinkCheck(Path(sys.argv[1]))
    print(*check.problems, sep="\n")
    print(f"{check.page_count:,} pages, {len(check.links):,} distinct links, {len(check.problems):,} broken")
    sys.exit(bool(check.problems))
