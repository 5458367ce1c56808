"""Lines sampled from llvm/test, each with its subject as its place in the file and its words tell it."""

import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from webref.model.facts import Entry
from webref.store.snapshot import Snapshot

_LINES_FROM_A_FILE = 3
_CHECK = re.compile(
    r"\s*; *(?!RUN|REQ|FIXME|TODO|NOTE|\S*(?:NOT|LABEL))[A-Z][\w-]*:\s+"
    r"(?:(?:lock|rep\w*|notrack|\{\w+\});? +)*([a-z][\w.]*)(?:\s|$)"
)
_NOT_ASSEMBLY = re.compile(r"RUN:.*(?:\bopt\b|-stop-|-print-|-debug|-run-pass|2>|readobj|readelf|\bnot\b)")
_CALLED = re.compile(r"@(llvm\.[\w.]+)[()]")
_NOT_MIR = re.compile(r"\s*(?:[;#]|bb\.|successors:|liveins:|\}|---|\.\.\.|$)")


class Line(NamedTuple):
    text: str
    kind: str
    name: str  # as the line spells it, with its suffixes

    def exists_in(self, snapshot: Snapshot) -> bool:
        parts = self.name.split(".")
        starts = (".".join(parts[:length]) for length in range(2, len(parts) + 1))
        return self.kind != "intrinsic" or any(map(snapshot.entries.named, starts))

    def is_about(self, entry: Entry) -> bool:
        if entry.kind == "opencl":
            return f"@_Z{len(entry.name)}{entry.name}" in self.text
        if entry.kind != self.kind:
            return False
        if self.kind == "opcode":  # `addl` is `add`, and `vcmpltps` is `vcmpps`
            return self.name in entry.aliases or bool(
                re.match(".*".join(map(re.escape, entry.name)), self.name)
            )
        return entry.name == self.name or (
            self.kind == "intrinsic" and self.name.startswith(f"{entry.name}.")
        )


def sample(folder: Path, language: str, count: int, seed: int = 0) -> list[Line]:
    """From the tests below a folder, a few from each file."""
    suffix, read = LANGUAGES[language]
    draw, paths, lines = random.Random(seed), sorted(folder.rglob(f"*{suffix}")), list[Line]()
    while len(lines) < count:
        found = list(read(draw.choice(paths).read_text(encoding="utf-8", errors="replace")[:200_000]))[:-1]
        lines += draw.sample(found, min(len(found), _LINES_FROM_A_FILE))
    return lines[:count]


def _checks(text: str) -> Iterator[Line]:
    for line in () if _NOT_ASSEMBLY.search(text) else text.splitlines():
        if found := _CHECK.match(line):
            yield Line(line, "opcode", found[1])


def _ir(text: str) -> Iterator[Line]:
    for body in re.findall(r"^define .*\{\n((?:[^}].*\n)*?)\}", text, re.MULTILINE):
        for line in (line for line in _first_lines(body) if re.match(r"\s*[%a-z]", line)):
            words = re.sub(r"^\s*%\S+?\s*=|\b(?:must|no)?tail ", "", line).split()
            if words and words[0].isalpha() and not re.match("to|catch|cleanup|filter|label", words[0]):
                yield _call(line) or Line(line.strip("\n"), "ir", words[0])


def _first_lines(body: str) -> Iterator[str]:
    """Without those that only go on with a call's arguments, and so have no subject."""
    depth = 0
    for line in body.splitlines():
        if depth <= 0:
            yield line
        code = line.partition(";")[0]
        depth = max(depth, 0) + code.count("(") - code.count(")")


def _mir(text: str) -> Iterator[Line]:
    for body in re.findall(r"^body: +\|\n((?:(?:\s.*)?\n)*)", text, re.MULTILINE):
        for line in (line for line in body.splitlines() if not _NOT_MIR.match(line)):
            words = re.sub(r"^[^A-Z]*?[%$][^=]* = ", "", line).split()
            if name := next((word for word in words if not word.islower()), None):
                yield _call(line) or Line(line, "record", name)


def _call(line: str) -> Line | None:
    called = _CALLED.search(line)
    return Line(line.strip("\n"), "intrinsic", called[1]) if called else None


LANGUAGES: dict[str, tuple[str, Callable[[str], Iterator[Line]]]] = {
    "FileCheck": (".ll", _checks),
    "IR": (".ll", _ir),
    "MIR": (".mir", _mir),
}
