"""How names, prose and source text are cut into words, the same when indexing and when searching."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from webref.search.rules import ENDING, FILLERS, WORD

IDENTIFIER = re.compile(r"\w+")

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")


@dataclass(frozen=True)
class Fragment:
    """Word characters that every match holds, in lower case, and whether they start and end a word."""

    text: str
    starts: bool
    ends: bool
    spelling: str | None = None  # of a whole word whose case counts


class Text:
    """Whole lines."""

    def __init__(self, exact: str) -> None:
        self.exact = exact

    @cached_property
    def lower(self) -> str:
        return folded(self.exact)

    @cached_property
    def encoded(self) -> bytes:
        return self.exact.encode()


def folded(text: str) -> str:
    """Lower case that keeps each character's position, and does not depend on its neighbours."""
    return text.replace("İ", "I").replace("Σ", "σ").lower()


def typed_words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case: a query's case never changes its words."""
    return WORD.findall(text.lower())


def name_parts(name: str) -> list[str]:
    """`AMDGPUDimProps_gfx10` has the parts amdgpu, dim, props and gfx10."""
    return typed_words(_HUMP.sub(" ", name))


def name_key(name: str) -> str:
    """A name without its case and its separators."""
    return "".join(typed_words(name))


@lru_cache(maxsize=1 << 12)  # indexing asks for the same few words a million times
def stem(word: str) -> str:
    """Just enough that shift, shifts, shifted and shifting meet."""
    return ENDING.sub("", word)


def prose_stems(text: str) -> list[str]:
    return [stem(word) for word in typed_words(text) if word not in FILLERS]


def lines_with(lines: bytes, text: str, limit: int) -> list[str]:
    """`lines` is a word list that starts and ends with a line feed, which is the quickest form to scan.

    A line feed in `text` stands for the start or the end of a word.
    """
    found: list[str] = []
    wanted, end = text.encode(), 0
    while len(found) < limit and (at := lines.find(wanted, end)) >= 0:
        end = lines.find(b"\n", at + 1)
        found.append(lines[lines.rfind(b"\n", 0, at + 1) + 1 : end].decode())
    return found


def as_lines(words: Iterable[str]) -> bytes:
    return "\n".join(["", *words, ""]).encode()
