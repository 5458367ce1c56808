"""Which tokens of a unit's files were edited.

Tokens are compared statement by statement, so a statement that only moved has no edit, and two records that
swap their values have one each. Comments and white space are no tokens.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, TypeAlias

from rapidfuzz import process
from rapidfuzz.distance import Indel

from webref.model.places import Place
from webref.parsing import syntax
from webref.parsing.lexer import COMMENT, END, tokenize
from webref.tracing.values import NO_EDITS, Edits, Role

# A statement's kind and name, after those of the multiclass around it.
_Owner: TypeAlias = tuple[str, ...]

_LIKENESS_OF_A_RENAMED = 0.7
_MOST_RENAMED = 500  # past this, pairing them all would take long, and would often be wrong


class _Word(NamedTuple):
    text: str
    path: str
    offset: int


class EditedTokens:
    """Those of one side: what only the new files have, or what only the old ones had."""

    def __init__(self, files: Mapping[str, syntax.ParsedFile]) -> None:
        self._files = files
        self._offsets: dict[str, list[int]] = defaultdict(list)
        # For a line that lost tokens and kept others, the line of the other side that has those.
        self.survivors: dict[Place, Place] = {}

    def within(self, path: str, start: int, end: int, role: Role = Role.VALUE) -> Edits:
        offsets = self._sorted.get(path)
        if not offsets or (first := bisect_left(offsets, start)) == len(offsets) or offsets[first] >= end:
            return NO_EDITS
        return frozenset((role, self._place(path, at)) for at in offsets[first : bisect_left(offsets, end)])

    def add(self, word: _Word) -> None:
        self._offsets[word.path].append(word.offset)

    def place(self, word: _Word) -> Place:
        return self._place(word.path, word.offset)

    def _place(self, path: str, offset: int) -> Place:
        return Place(path, self._files[path].position(offset)[0])

    @cached_property
    def _sorted(self) -> dict[str, list[int]]:
        return {path: sorted(offsets) for path, offsets in self._offsets.items()}


def edited_tokens(
    old: Mapping[str, syntax.ParsedFile], new: Mapping[str, syntax.ParsedFile]
) -> tuple[EditedTokens, EditedTokens]:
    same = {path for path in old.keys() & new.keys() if old[path].text == new[path].text}
    before, after = (_by_owner({p: file for p, file in side.items() if p not in same}) for side in (old, new))
    dropped, added = EditedTokens(old), EditedTokens(new)
    for had, has in _pairs(before, after):
        texts = [word.text for word in had], [word.text for word in has]
        if texts[0] == texts[1]:
            continue
        changes = Indel.editops(*texts)
        for change in changes:
            dropped.add(had[change.src_pos]) if change.tag == "delete" else added.add(has[change.dest_pos])
        losing = {dropped.place(had[change.src_pos]) for change in changes if change.tag == "delete"}
        for block in changes.as_matching_blocks() if losing else ():
            for at in range(block.size):
                if (place := dropped.place(had[block.a + at])) in losing:
                    dropped.survivors.setdefault(place, added.place(has[block.b + at]))
    return dropped, added


def _pairs(
    before: dict[_Owner, list[_Word]], after: dict[_Owner, list[_Word]]
) -> Iterator[tuple[list[_Word], list[_Word]]]:
    """A statement that only one side has pairs with the most alike of the other's, as it may be renamed."""
    gone = {owner: [word.text for word in words] for owner, words in before.items() if owner not in after}
    can_pair = len(gone) <= _MOST_RENAMED
    for owner, words in after.items():
        if owner not in before and can_pair:
            texts = [word.text for word in words]
            alike = process.extractOne(
                texts, gone, scorer=Indel.normalized_similarity, score_cutoff=_LIKENESS_OF_A_RENAMED
            )
            if alike:
                owner = alike[2]
                del gone[owner]
        yield before.get(owner, []), words
    yield from ((before[owner], []) for owner in gone)


def _by_owner(files: Mapping[str, syntax.ParsedFile]) -> dict[_Owner, list[_Word]]:
    found: dict[_Owner, list[_Word]] = defaultdict(list)
    for path, file in sorted(files.items()):
        tokens = [token for token in tokenize(file.text) if token.kind not in (COMMENT, END)]
        starts = [token.start for token in tokens]
        owners: list[_Owner] = [()] * len(tokens)
        for statement, enclosing in syntax.walk(file.statements):  # an inner one comes later, and wins
            around = [block.name.text for block in enclosing if isinstance(block, syntax.Multiclass)]
            first, last = bisect_left(starts, statement.start), bisect_left(starts, statement.end)
            owners[first:last] = [(*around, type(statement).__name__, _label(file, statement))] * (
                last - first
            )
        for owner, token in zip(owners, tokens, strict=True):
            # `0-3` is lexed as 0 and -3, but the parser's range ends at a 3 that starts after the dash.
            is_negative = token.text.startswith("-") and token.text != "-"
            found[owner].append(_Word(token.text, path, token.start + is_negative))
    return found


def _label(file: syntax.ParsedFile, statement: syntax.Statement) -> str:
    """A statement without a name goes by the first named one that it holds, or by its first parent."""
    if name := getattr(statement, "name", None):
        return "".join(file.source(name).split())
    if nested := syntax.nested_statements(statement):
        return f"around {_label(file, nested[0])}"
    return next((f"of {parent.name.text}" for parent in getattr(statement, "parents", ())), "")
