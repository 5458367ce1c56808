"""What printers print, kept as data, so that `show` can shorten it and the servers can send it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

HEAD = "head"  # the section that a page starts with
_END_OF_NAME = re.compile(r"  |[(,:]| (?:of|on|in|for|at) | \d")


class Heading(NamedTuple):
    text: str


class Words(NamedTuple):
    text: str


class Note(NamedTuple):
    text: str


class Rows(NamedTuple):
    cells: list[tuple[str, ...]]
    headers: tuple[str, ...] = ()


Block: TypeAlias = Heading | Words | Note | Rows


@dataclass
class Section:
    name: str  # several can share one, as the cases of "Compiles to" do
    title: str = ""
    blocks: list[Block] = field(default_factory=list)


class Transcript:
    def __init__(self) -> None:
        self._sections = [Section(HEAD)]

    @property
    def sections(self) -> list[Section]:
        return [section for section in self._sections if section.blocks]

    def start(self, name: str, title: str) -> None:
        self._sections.append(Section(name or section_name(_END_OF_NAME.split(title)[0]), title))

    def add(self, block: Block) -> None:
        self._sections[-1].blocks.append(block)


def section_name(words: str) -> str:
    return "-".join(re.findall(r"[\w+]+", words.lower().replace("'", "")))


_current: ContextVar[Transcript | None] = ContextVar("transcript", default=None)
current_transcript = _current.get


@contextmanager
def transcribing() -> Iterator[Transcript]:
    """Within it, the functions of `terminal` write here and print nothing."""
    transcript = Transcript()
    token = _current.set(transcript)
    try:
        yield transcript
    finally:
        _current.reset(token)
