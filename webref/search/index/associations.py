"""Words that say what an entry does although they are not its own: most opcodes have no description."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from webref.model.facts import Entry, Named
from webref.model.intrinsics.calls import CALLS, WRAPS
from webref.model.intrinsics.compiled import BECOMES, INCLUDES, IrInstruction
from webref.model.intrinsics.intrinsic import EMITS, SELECTS, Argument, Passage, Quote
from webref.model.processors import FeatureFact
from webref.search.index.clues import Key
from webref.store.snapshot import Snapshot

_MOST_LINKED = 6  # those with the shortest names, which are the plainest
_MOST_OF_A_NARROW_FEATURE = 24  # opcodes
_LINES_ABOVE = 8
_COMMENT_CHARACTERS = 200
_COMMENT = re.compile(r"//+(?![=-]| ?(?:End|end|TODO|FIXME|XXX))(.*)")
_DETAIL_CHARACTERS = 2_000
_MARKUP = re.compile(r"<pre.*?</pre>|<[^>]*>|&\w+;", re.DOTALL)


class _Described(Named):
    """The part of an intrinsic's fact that is prose."""

    arguments: tuple[Argument, ...]
    passages: tuple[Passage, ...] = ()
    comments: tuple[Quote, ...] = ()


def linked_entries(snapshot: Snapshot, entries: Mapping[Key, Entry]) -> dict[Key, list[Key]]:
    """The same operation at other levels: its C intrinsic, builtin, intrinsic and opcode."""
    linked: defaultdict[Key, set[Key]] = defaultdict(set)
    for one, other in _pairs(snapshot, entries):
        linked[one].add(other)
        linked[other].add(one)
    return {key: sorted(own, key=lambda k: (len(k[2]), k))[:_MOST_LINKED] for key, own in linked.items()}


def comment_on(snapshot: Snapshot, opcode: Entry) -> str:
    """Beside the statement that defines its first record, or the nearest above it in the same paragraph."""
    origin = snapshot.records.origin(opcode.unit, opcode.variants[0]) if opcode.variants else ()
    if not (origin and (file := snapshot.files.get(origin[0].path))):
        return ""
    said: list[str] = []
    for line in reversed(snapshot.files.lines(file, max(origin[0].line - _LINES_ABOVE, 1), origin[0].line)):
        if found := _COMMENT.search(line):
            said.insert(0, found[1])
        elif said or not line.strip():
            break
    return " ".join(said)[:_COMMENT_CHARACTERS]


def features_in_words(snapshot: Snapshot) -> dict[Key, set[str]]:
    """For each opcode, the features that some form of it needs. A narrow feature also says what it is for."""
    said: defaultdict[Key, set[str]] = defaultdict(set)
    for feature in snapshot.facts.all(FeatureFact):
        opcodes = (*feature.opcodes, *feature.opcodes_in_part)
        purpose = (feature.description or "") * (len(opcodes) <= _MOST_OF_A_NARROW_FEATURE)
        for name in opcodes:
            said["opcode", feature.unit, name].update((feature.name, *feature.implies, purpose))
    return said


def details(snapshot: Snapshot) -> Iterator[tuple[Key, str]]:
    """What the manuals and the comments say of an intrinsic or an IR instruction, beyond its description."""
    for fact in snapshot.facts.all(IrInstruction):
        yield ("ir", fact.unit, fact.name), _prose([fact.passage] if fact.passage else [])
    for own in snapshot.facts.all_as("intrinsic", _Described):
        quotes = (*own.comments, *filter(None, (argument.note for argument in own.arguments)))
        said = (_prose(own.passages), *(quote.text for quote in quotes), *(a.name for a in own.arguments))
        yield ("intrinsic", own.unit, own.name), " ".join(said)


def _prose(passages: Iterable[Passage]) -> str:
    return " ".join(_MARKUP.sub(" ", own.html + own.more_html) for own in passages)[:_DETAIL_CHARACTERS]


def _pairs(snapshot: Snapshot, entries: Mapping[Key, Entry]) -> Iterator[tuple[Key, Key]]:
    """Links name an entry as KIND/NAME, by its name alone, or by one of its records."""
    named: dict[tuple[str, str], Key] = {}
    for key, entry in entries.items():
        if entry.kind == "opcode":
            named |= {(f"record/{name}", entry.unit): key for name in entry.variants}
        named[f"{entry.kind}/{entry.name}", entry.unit if entry.kind == "opcode" else ""] = key
    ends = {
        BECOMES: ("", "opcode/"),
        INCLUDES: ("", "opcode/"),
        SELECTS: ("intrinsic/", "record/"),
        EMITS: ("builtin/", "intrinsic/"),
        CALLS: ("", "intrinsic/"),
        WRAPS: ("", "builtin/"),
    }
    for relation, (source, target) in ends.items():
        links = snapshot.links.all(relation)
        # An opcode that is a part of many things' code is a helper, which they say nothing about.
        uses = Counter(link.target for link in links if relation == INCLUDES)
        for link in (link for link in links if uses[link.target] <= _MOST_LINKED):
            unit = link.target_unit if relation in (BECOMES, INCLUDES, SELECTS) else ""
            one, other = named.get((source + link.source, "")), named.get((target + link.target, unit))
            if one and other:
                yield one, other
