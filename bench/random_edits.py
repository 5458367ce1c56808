"""Seeded one-line edits to a target's .td files, and the diff's account of them beside llvm-tblgen's."""

import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bench.measuring import Row
from bench.workshop import Workshop, say
from webref.indexer.build import Build
from webref.indexer.passes import catalog, files, merging, tblgen
from webref.queries.arguments import MAX_NUMBER, Window
from webref.queries.diff.files import file_diff_page
from webref.queries.diff.page import whole_traces
from webref.sources.corpus import plan_corpus
from webref.sources.locate import open_source
from webref.sources.request import Request
from webref.store.snapshot import Snapshot

_TARGET = "llvm/lib/Target/MSP430"
_INCLUDES = "llvm/include"
_SEED = 4099
_WORD = re.compile(r'"[^"]*"|0b[01]+|0x[0-9a-fA-F]+|\w+')


class Mutation(NamedTuple):
    """The line at `at` gives way to `lines`: none, itself changed, or a new line and itself."""

    path: str
    at: int
    lines: tuple[str, ...]


@dataclass
class Tally:
    edits: int = 0  # that change a record
    changes: int = 0
    explained: int = 0
    idle: int = 0  # edits that are marked "changes no record"
    missed: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    falsely_idle: list[str] = field(default_factory=list)


def random_edits(shop: Workshop) -> Iterator[Row]:
    with tempfile.TemporaryDirectory(dir=shop.folder) as work:
        tally = msp430_trial(shop.corpus.tree.root, shop.corpus.tblgen.path, Path(work)).run(_SEED, 200)
    for line in (*tally.wrong, *tally.falsely_idle, *tally.missed):
        say(line)
    work = f"diff of {tally.edits} random edits"
    yield Row(work, "blamed on a wrong line", len(tally.wrong), "", 0)
    yield Row(work, f"falsely idle, of {tally.idle} so marked", len(tally.falsely_idle), "", 0)
    yield Row(work, "have their line", 100 - 100 * len(tally.missed) / tally.edits, "%", 95, is_floor=True)
    yield Row(
        work, f"of {tally.changes:,} changes, with a cause", 100 * tally.explained / tally.changes, "%", None
    )


def msp430_trial(llvm: Path, tool: Path, work: Path) -> "Trial":
    """Without the other targets' intrinsics, which would take nine tenths of each run."""
    tree = work / "tree"
    for file in (*(llvm / _TARGET).glob("*.td"), *(llvm / _INCLUDES).rglob("*.td")):
        copy = tree / file.relative_to(llvm)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(re.sub(r'include "llvm/IR/Intrinsics\w+\.td"', "", file.read_text()))
    return Trial(tree, f"{_TARGET}/MSP430.td", (_TARGET, _INCLUDES), tool)


class Trial:
    """Edits the files beside `root`, in place."""

    def __init__(self, tree: Path, root: str, includes: Sequence[str], tool: Path) -> None:
        self._tree, self._tool = tree, tool
        self._arguments = [root, *(f"-I{folder}" for folder in includes)]
        self._request = Request(str(tree), td=(root,), include_dirs=tuple(includes), tblgen=tool, quick=True)
        own = sorted((tree / root).parent.glob("*.td"))
        self._lines = {str(file.relative_to(tree)): file.read_text().split("\n") for file in own}
        self._code = [
            (path, at)
            for path, lines in self._lines.items()
            for at, line in enumerate(lines)
            if line.strip() and not line.strip().startswith("//")
        ]

    def run(self, seed: int, count: int) -> Tally:
        """Half of the patches have two edits, and half of those lie close together."""
        chance, tally, old = random.Random(seed), Tally(), self._snapshot("old")
        while tally.edits < count:
            patch = [self._mutation(chance, self._code)]
            if chance.random() < 0.5:
                path, index, _ = patch[0]
                close = [at for at in self._code if at[0] == path and abs(at[1] - index) < 8]
                patch.append(self._mutation(chance, chance.choice([close, self._code])))
            if len({each[:2] for each in patch}) == len(patch) and self._records(patch) is not None:
                self.judge(old, patch, tally)
        self._write([])
        return tally

    def judge(self, old: Snapshot, patch: Sequence[Mutation], tally: Tally) -> None:
        undone = [self._records([each for each in patch if each is not edit]) for edit in patch]
        records, new = self._records(patch), self._snapshot("new")
        if (traces := whole_traces(old, new)) is None:
            return
        blamed = {(line.path, line.line, line.is_removed) for line in traces.lines()}
        idle = {
            (path, line.line, run.sign == "-")
            for path in {edit.path for edit in patch}
            for hunk in file_diff_page(old, new, path, Window(0, MAX_NUMBER), traces).hunks
            for before, run in zip([None, *hunk.runs], hunk.runs, strict=False)
            if run.is_idle
            for run in ([before, run] if before and before.sign == "-" else [run])
            for line in run.lines
        }
        tally.changes += len(traces.blamed)
        tally.explained += sum(bool(each.places()) for each in traces.blamed.values())
        causes = set()
        for edit, without in zip(patch, undone, strict=True):
            lines, matters = self._places(edit, patch), without != records
            tally.idle += bool(lines & idle)
            if matters:
                causes |= lines
                tally.falsely_idle += [f"falsely idle: {edit} in {patch}"] * bool(lines & idle)
                tally.edits += 1
                tally.missed += [f"missed: {edit} in {patch}"] * lines.isdisjoint(blamed)
        tally.wrong += [f"wrong: {sorted(blamed - causes)} for {patch}"] * bool(blamed - causes)

    def _places(self, edit: Mutation, patch: Sequence[Mutation]) -> set[tuple[str, int, bool]]:
        """Its lines on both sides. Of equal neighbours, any may count as the one that came or went."""
        shift = sum(len(each.lines) - 1 for each in patch if each.path == edit.path and each.at < edit.at)
        sides = [(self._lines[edit.path], edit.at, True)] * (len(edit.lines) < 2)
        sides += [(self._edited(edit.path, patch), edit.at + shift, False)] * bool(edit.lines)
        return {
            (edit.path, near + 1, is_old)
            for lines, at, is_old in sides
            for near in range(max(at - 1, 0), min(at + 2, len(lines)))
            if lines[near] == lines[at]
        }

    def _mutation(self, chance: random.Random, among: Sequence[tuple[str, int]]) -> Mutation:
        """One that llvm-tblgen accepts. Its kind is drawn first, as most edits of some kinds are refused."""
        kind = chance.choice(["change", "change", "delete", "insert"])
        for _ in range(40):
            path, index = chance.choice(among)
            line, (other_path, other) = self._lines[path][index], chance.choice(self._code)
            lines = {
                "change": (_changed(line, self._lines[path], chance),),
                "delete": (),
                "insert": (_renamed(self._lines[other_path][other], chance), line),
            }[kind]
            if lines != (line,) and self._records([edit := Mutation(path, index, lines)]) is not None:
                return edit
        return self._mutation(chance, among)

    def _edited(self, path: str, patch: Sequence[Mutation]) -> list[str]:
        own = {each.at: each.lines for each in patch if each.path == path}
        return [new for at, line in enumerate(self._lines[path]) for new in own.get(at, (line,))]

    def _write(self, patch: Sequence[Mutation]) -> None:
        for path in self._lines:
            (self._tree / path).write_text("\n".join(self._edited(path, patch)))

    def _records(self, patch: Sequence[Mutation]) -> list[list[str]] | None:
        """As llvm-tblgen prints them, without their classes and in any order. None where it refuses."""
        self._write(patch)
        done = subprocess.run([self._tool, *self._arguments], cwd=self._tree, capture_output=True, text=True)
        defs = re.sub(r"\t// .*", "", done.stdout.partition("- Defs -")[2])
        return None if done.returncode else [sorted(each.split("\n")) for each in defs.split("\ndef ")]

    def _snapshot(self, name: str) -> Snapshot:
        """Only the passes that the diff reads, and in this process, which makes it five times as quick."""
        corpus = plan_corpus(open_source(self._request, say), self._request, say)
        work = self._tree.with_name(name)
        shutil.rmtree(work, ignore_errors=True)
        build, (unit,) = Build(corpus, corpus.fingerprint[:16], work, work), corpus.units
        build.folder.mkdir(parents=True)
        stores = [catalog.job(build, unit), *files.jobs(build)[0]]
        merge, _ = merging.jobs(build, [job.part for job in stores if job.part], name, "")
        for job in (*tblgen.jobs(build, unit), *stores, merge):
            job.run()
        return Snapshot(build.folder)


def _changed(line: str, lines: Sequence[str], chance: random.Random) -> str:
    """A number or a string becomes another; a name, one from the same file."""
    if not (words := list(_WORD.finditer(line))):
        return line
    word = chance.choice(words)
    text = word[0]
    if text.startswith('"'):
        other = f'"x{text[1:]}'
    elif text[0].isdigit():
        other = text[:-1] + ("1" if text[-1] == "0" else "0")
    else:
        names = sorted({name for each in lines for name in _WORD.findall(each) if name[0] == text[0]})
        other = chance.choice(names)
    return line[: word.start()] + other + line[word.end() :]


def _renamed(line: str, chance: random.Random) -> str:
    """A copy that can stand beside its original. The head of a block takes just the next statement."""
    line = re.sub(r"\b(defm?) (\w)", rf"\1 N{chance.randrange(1000)}\2", line)
    return re.sub(r"\bin\s*\{.*", "in", line)
