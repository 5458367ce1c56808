"""Finds the tests of each opcode, intrinsic and builtin."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from webref.indexer.build import Build
from webref.indexer.jobs import Job, storing
from webref.indexer.passes import catalog
from webref.model.places import Place
from webref.model.source.extent import TEST_SUITES, is_in_default, tested_units
from webref.model.source.tests import CitingTests
from webref.search.pasted.mentions import HEAD_CHARACTERS, Subject, Vocabulary
from webref.search.words import typed_words
from webref.store.database import Database, Writer
from webref.store.facts import Entries, write_findings
from webref.targets.known import TARGETS
from webref.text.lines import decode_text

# In the name of a test or of what it tests, these say nothing.
_FILLERS = frozenset({"llvm", "builtin", "builtins", "intrinsic", "intrinsics", "x86", "riscv"}).union(
    target.triple for target in TARGETS.values() if target.triple
)


def jobs(build: Build) -> list[Job]:
    job = storing("Read the tests", build.work / "tests", partial(_store, build), catalog.parts(build))
    return [job] if any(unit.target for unit in build.corpus.units) else []


def _store(build: Build, writer: Writer) -> None:
    citations: dict[Subject, list[tuple[int, int, Place]]] = defaultdict(list)
    for path, lines in _first_lines(build):
        title = _telling_words(posixpath.splitext(posixpath.basename(path))[0])
        for subject, line in lines.items():
            # A test that names little else is the likelier to be about it.
            citations[subject].append((-_dedication(title, subject.name), len(lines), Place(path, line)))
    write_findings(writer, (_fact(subject, sorted(own)) for subject, own in citations.items()))


def _first_lines(build: Build) -> Iterator[tuple[str, dict[Subject, int]]]:
    corpus = build.corpus
    targets = {unit.target for unit in corpus.units if unit.target}
    entries_of = cache(lambda unit: Entries(Database(catalog.part(build, unit))))
    vocabulary_of = cache(lambda units: Vocabulary(units, entries_of))
    for path in corpus.wider.digests:
        if not (path.startswith(TEST_SUITES) and is_in_default(targets, path)):
            continue
        text = decode_text(build.read(path) or b"")
        head = text[:HEAD_CHARACTERS]
        vocabulary = vocabulary_of(tested_units(corpus.units, path, head))
        lines: dict[Subject, int] = {}
        line, counted = 1, 0
        for start, _, subject in sorted(vocabulary.mentions(path, head, text, only_first=True)):
            line, counted = line + text.count("\n", counted, start), start
            lines.setdefault(vocabulary.opcodes.get(subject, subject), line)
        yield path, lines


def _dedication(title: frozenset[str], name: str) -> int:
    """2 where the file's name holds all of the name, as v_perm_b32.ll does; 1 for a part, as perm.ll."""
    words = _telling_words(name)
    return 0 if not (title and words) else 2 if words <= title else int(title <= words)


@cache
def _telling_words(name: str) -> frozenset[str]:
    return frozenset(typed_words(name)) - _FILLERS


def _fact(subject: Subject, ranked: list[tuple[int, int, Place]]) -> CitingTests:
    return CitingTests(
        unit=subject.unit,
        name=f"{subject.kind}/{subject.name}",
        places=[place for *_, place in ranked],
        dedicated=sum(rank < 0 for rank, *_ in ranked),
    )
