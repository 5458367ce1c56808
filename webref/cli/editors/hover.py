"""A gist as the text of a hover. What is quoted from the source never becomes markup."""

import re
from itertools import groupby

from webref.cli.terminal import printable
from webref.queries.editing.gist import Gist
from webref.queries.narrowing.verdict import Verdict

_MOST_SIGNATURES = 6
_LONGEST_PARAGRAPH = 1_200
_MARKUP = re.compile(r"[\\`*~$]|\][(:]|<[^\d\s]|<\S*@|&\S*;|(?<![^\W_])_|_(?![^\W_])|://")
_STARTS_A_BLOCK = re.compile(r"[#+=>-]|\d+[.)]\Z")


def hover_text(gist: Gist, *, is_markdown: bool) -> str:
    signatures = gist.signatures[:_MOST_SIGNATURES]
    if more := len(gist.signatures) - len(signatures):
        signatures.append(f"… and {more:,} more")
    code = printable("\n".join(signatures))
    paragraphs = [
        printable(_short(text)) for text in (*_availability(gist), *gist.paragraphs, str(gist.place or ""))
    ]
    name, what = printable(gist.name), printable(gist.what)
    if not is_markdown:
        return "\n\n".join(filter(None, (f"{name} ({what})", code, *paragraphs)))
    fence = _fence(code, 3)
    parts = (f"**{_escaped(name)}** ({_escaped(what)})", code and f"{fence}text\n{code}\n{fence}")
    return "\n\n".join(filter(None, (*parts, *map(_escaped, paragraphs))))


def _availability(gist: Gist) -> list[str]:
    """One sentence for the processors that fare alike, those that lack it first."""

    def fate(verdict: Verdict) -> tuple[str, str]:
        return verdict.state, verdict.reason

    groups = (list(alike) for _, alike in groupby(sorted(gist.verdicts, key=fate), fate))
    return [own[0].said_of([each.cpu for each in own]) for own in groups]


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_PARAGRAPH else text[:_LONGEST_PARAGRAPH].rpartition(" ")[0] + " …"


def _escaped(text: str) -> str:
    """A word that could be markup becomes code, as Neovim would show a backslash before it."""
    words = text.split(" ")
    return " ".join(
        _as_code(word) if _MARKUP.search(word) or (not at and _STARTS_A_BLOCK.match(word)) else word
        for at, word in enumerate(words)
    )


def _as_code(word: str) -> str:
    fence, padding = _fence(word, 1), " " * ("`" in word)
    return f"{fence}{padding}{word}{padding}{fence}"


def _fence(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
