"""From a test to what it names, and back."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct

from webref.model.errors import NotFoundError
from webref.model.places import Place
from webref.model.source.extent import tested_units
from webref.model.source.tests import TESTED_KINDS, CitingTests
from webref.queries.arguments import Arguments, Window
from webref.queries.source.lines import SourceLine
from webref.search.pasted.mentions import HEAD_CHARACTERS, Subject, Vocabulary
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot
from webref.store.symbols import Span
from webref.text.lines import CHUNK_LINES

SUBJECT_STYLE = "subject"
SHOWN_TESTS = 8  # on the page of what they test


class TestedBy(Struct):
    places: list[Place] = []
    dedicated: int = 0  # so many of the first have file names that are about it


class QuotedTest(Struct):
    path: str
    line: int
    text: str
    is_dedicated: bool


class CitingTestsPage(Struct):
    kind: str
    unit: str
    name: str
    tests: list[QuotedTest]
    total: int
    window: Window
    is_indexed: bool  # false in a quick snapshot, which has not read the tests


def tested_by(snapshot: Snapshot, kind: str, unit: str, name: str) -> TestedBy:
    fact = snapshot.facts.get(CitingTests, unit, f"{kind}/{name}")
    return TestedBy(fact.places, fact.dedicated) if fact else TestedBy()


def citing_tests_page(
    snapshot: Snapshot, kind: str, unit: str, name: str, arguments: Arguments
) -> CitingTestsPage:
    unit, window = snapshot.unit(unit).name, arguments.window()
    if kind not in TESTED_KINDS or snapshot.entries.get(kind, unit, name) is None:
        raise NotFoundError(f"{unit} has no opcode, intrinsic or builtin {name[:200]!r} of that kind", name)
    found = tested_by(snapshot, kind, unit, name)
    tests = [
        QuotedTest(place.path, place.line, _line_at(snapshot, place), at < found.dedicated)
        for at, place in enumerate(window.of(found.places), window.start)
    ]
    return CitingTestsPage(kind, unit, name, tests, len(found.places), window, not snapshot.manifest.quick)


def links_in_test(
    snapshot: Snapshot, file: SourceFile, lines: Sequence[SourceLine]
) -> tuple[list[Span], list[Subject]]:
    """A span's target is a position among the subjects."""
    head = "\n".join(snapshot.files.lines(file, 1, CHUNK_LINES))[:HEAD_CHARACTERS]
    vocabulary = snapshot.cached(_vocabulary, tested_units(snapshot.manifest.units, file.path, head))
    text = "\n".join(line.text for line in lines)
    starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
    subjects: dict[Subject, int] = {}
    spans: list[Span] = []
    for start, end, subject in (*vocabulary.mentions(file.path, head, text), *vocabulary.processors(text)):
        at, target = bisect_right(starts, start) - 1, subjects.setdefault(subject, len(subjects))
        spans.append((lines[at].line, start - starts[at] + 1, end - start, SUBJECT_STYLE, target))
    return spans, list(subjects)


def _vocabulary(snapshot: Snapshot, units: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(units, lambda _: snapshot.entries)


def _line_at(snapshot: Snapshot, place: Place) -> str:
    return " ".join(snapshot.files.text(place.path, place.line)[:400].split())
