"""Which lines two versions of a file share. The diff's patch and its blame both go by this."""

from collections.abc import Sequence
from difflib import Match

from rapidfuzz.distance import Indel, Levenshtein

# Indel aligns lines best, but takes a bit of memory for each pair of them.
_MOST_PAIRS = 1 << 29


def matching_blocks(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    """As difflib's, by an alignment that is quick on the largest files."""
    numbers: dict[str, int] = {}
    sides = [[numbers.setdefault(line, len(numbers)) for line in side] for side in (old, new)]
    is_small = len(old) * len(new) <= _MOST_PAIRS
    edits = Indel.editops(*sides) if is_small else Levenshtein.editops(*sides, score_hint=64)
    return [Match(block.a, block.b, block.size) for block in edits.as_matching_blocks()]
