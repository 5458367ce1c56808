"""The short form of a page, and the choice of its sections."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from webref.cli.transcript import HEAD, Block, Heading, Rows, Section, Words, section_name
from webref.model.errors import BadInputError

SHORT_PAGE = 4_500  # characters, without the spaces that align a table
_LONGEST_CELL = 240
_LONGEST_PARAGRAPH = 900
_MOST_CASE_WORDS = 700
# What a page that is too long does without, before it shortens anything else
_DETAILS = frozenset(
    ("variants", "syntax-by-generation", "twins", "tests", "c++", "module", "inherited-fields", "part-of")
)


@dataclass
class Cut:
    sections: list[Section]
    shortened: list[str] = field(default_factory=list)  # the names of sections
    left_out: list[str] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)  # titles that a shortened section has besides

    @property
    def case_words(self) -> str:
        """What the cases that were left out are made of: a hundred titles repeat few phrases."""
        phrases = dict.fromkeys(phrase for title in self.cases for phrase in title.split(", "))
        return _clipped("; ".join(phrases), _MOST_CASE_WORDS)


def chosen_sections(sections: Sequence[Section], wanted: Sequence[str]) -> list[Section]:
    """Each of `wanted` is a section's name, its start, or words of its title."""
    chosen = [section for name in wanted for section in _called(sections, name)]
    return [section for section in sections if any(section is each for each in chosen)]


def has_section(sections: Sequence[Section], wanted: str) -> bool:
    try:
        return bool(_called(sections, wanted))
    except BadInputError:
        return False


def _called(sections: Sequence[Section], wanted: str) -> list[Section]:
    name = section_name(wanted)
    named = [each for each in sections if each.name == name]
    named = named or [each for each in sections if name and each.name.startswith(name.removesuffix("s"))]
    if named:
        return named
    words = set(name.split("-"))
    cases = [each for each in sections if words <= set(section_name(each.title).split("-"))]
    if not name or not cases:
        names = ", ".join(dict.fromkeys(each.name for each in sections))
        raise BadInputError(f"this page has no section {wanted[:80]!r}; it has {names}")
    # The first of a name says what holds for all its cases, such as the compiler.
    return [next(each for each in sections if each.name == case.name) for case in cases] + cases


def shortened(sections: Sequence[Section], room: int = SHORT_PAGE) -> Cut:
    """The longest sections give way first, so a short one is always whole."""
    if sum(map(_size, _blocks(sections))) <= room:
        return Cut(list(sections))
    cut = Cut([], left_out=list(dict.fromkeys(each.name for each in sections if each.name in _DETAILS)))
    kept = [each for each in sections if each.name not in _DETAILS]
    sizes: Counter[str] = Counter()
    for section in kept:
        sizes[section.name] += sum(_size(_narrowed(block)) for block in section.blocks)
    share = _fair_share(list(sizes.values()), room)
    left = dict.fromkeys(sizes, share) | {HEAD: min(2 * share, room)}
    seen: Counter[str] = Counter()
    for section in kept:
        blocks = list(_fitting(section.blocks, left[section.name]))
        is_whole = blocks == section.blocks
        seen[section.name] += 1
        # Past its introduction and its first case, a section takes whole cases only.
        if seen[section.name] > 2 and (not is_whole or section.name in cut.shortened):
            cut.cases += filter(None, [section.title])
        else:
            cut.sections.append(replace(section, blocks=blocks))
            left[section.name] -= sum(map(_size, blocks))
        if not is_whole and section.name not in cut.shortened:
            cut.shortened.append(section.name)
    return cut


def _fair_share(sizes: list[int], room: int) -> int:
    """The most that each may take, where the smaller ones leave their rest to the larger."""
    for count, size in zip(range(len(sizes), 0, -1), sorted(sizes), strict=True):
        if size * count > room:
            return room // count
        room -= size
    return max(sizes, default=0)


def _fitting(blocks: Sequence[Block], room: int) -> Iterator[Block]:
    """Always something beyond the headings, and a mark where more follows."""
    has_content = False
    for block in map(_narrowed, blocks):
        if isinstance(block, Rows) and _size(block) > room:
            sizes = accumulate(map(_row_size, block.cells), initial=_row_size(block.headers))
            count = max(sum(size <= room for size in sizes) - 1, 1)
            yield block._replace(cells=block.cells[:count])
            if more := len(block.cells) - count:
                yield Words(f"… {more:,} more")
                return
        elif _size(block) > room and has_content:
            yield Words("…")
            return
        else:
            yield block
        has_content = has_content or not isinstance(block, Heading)
        room -= _size(block)


def _narrowed(block: Block) -> Block:
    if isinstance(block, Rows):
        return block._replace(cells=[tuple(_clipped(c, _LONGEST_CELL) for c in row) for row in block.cells])
    return block._replace(text=_clipped(block.text, _LONGEST_PARAGRAPH))


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else re.sub(r"\s+\S*\Z", "", text[:most]) + " …"


def _blocks(sections: Sequence[Section]) -> Iterator[Block]:
    return (block for section in sections for block in section.blocks)


def _size(block: Block) -> int:
    if isinstance(block, Rows):
        return sum(map(_row_size, (block.headers, *block.cells)))
    return len(block.text) + 1


def _row_size(row: Sequence[str]) -> int:
    return sum(len(cell) + 2 for cell in row)
