"""The comment above a definition in a header, with Doxygen's commands taken out."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent

from webref.model.intrinsics.c_intrinsics import Block, Documentation

_COMMENT = re.compile(r"\s*(?:///?|/\*\*(?!\*)|\*(?!/))(.*)")
_END_OF_BLOCK = re.compile(r"\s*\*/")
_CODE = re.compile(r"\\(code|verbatim)(?:\{.*?\})?(.*?)\\end\1", re.DOTALL)
_SECTION = re.compile(r"\\(param(?:\[[a-z, ]+\])? +\w+|returns?\b:?)")
_DIRECTIVE = re.compile(r"\\headerfile *<[^>]*>|clang-format o(?:n|ff)")
_MARKUP = re.compile(r"\\(?:[abcep]|em|brief|see|li|note|deprecated)\s+|</?(?:c|b|i|tt|ul|li)>")
_LINES_OF_A_HEADING = 3  # that can stand before the line with a function's name


def documentation(lines: Sequence[str], number: int) -> Documentation | None:
    """Of the definition whose name is on that line, counted from 1."""
    text = _DIRECTIVE.sub("", "\n".join(_comment_above(lines, number - 1)))
    general, *sections = _SECTION.split(text)
    parameters: dict[str, tuple[Block, ...]] = {}
    returns: tuple[Block, ...] = ()
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title.startswith("param"):
            parameters[title.split()[-1]] = _blocks(body)
        else:
            returns = _blocks(body)
    blocks = _blocks(general)
    return Documentation(blocks, parameters, returns) if blocks else None


def _comment_above(lines: Sequence[str], at: int) -> list[str]:
    if not lines[at].lstrip().startswith("#"):
        first = max(at - _LINES_OF_A_HEADING, 0)
        while at > first and _is_heading(lines[at - 1]):
            at -= 1
    # Doxygen lets a blank line or a condition stand between a comment and its subject.
    if at > 1 and re.fullmatch(r"\s*(?:#\s*if.*)?", lines[at - 1]) and lines[at - 2].startswith("///"):
        at -= 1
    is_block = at > 0 and _END_OF_BLOCK.match(lines[at - 1]) is not None
    found: list[str] = []
    for above in range(at - 1 - is_block, -1, -1):
        if not (comment := _COMMENT.match(lines[above])):
            return [] if is_block else found[::-1]
        found.append(comment[1])
        if lines[above].lstrip().startswith("/**"):
            break
    return found[::-1]


def _is_heading(line: str) -> bool:
    return re.fullmatch(r"\s*\w[^;{}]*", line) is not None


def _blocks(text: str) -> tuple[Block, ...]:
    blocks: list[Block] = []
    pieces = _CODE.split(text)
    for prose, code in zip(pieces[::3], [*pieces[2::3], ""], strict=True):
        blocks += map(Block, _paragraphs(prose))
        if code.strip():
            blocks.append(Block(dedent(code).strip("\n").rstrip(), is_code=True))
    return tuple(blocks)


def _paragraphs(prose: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", prose):
        lines = (" ".join(_MARKUP.sub("", line).split()) for line in re.split(r"\\n\b|<br>", paragraph))
        if text := "\n".join(filter(None, lines)):
            yield re.sub(r"(?<=\w) ([.,])(?=\s|$)", r"\1", text)
