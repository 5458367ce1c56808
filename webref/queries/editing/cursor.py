"""The word under an editor's cursor, and what its place in the line lets it be."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from webref.queries.editing.files import Machines, OpenFile

# `check` is the pattern of a FileCheck line, which can be any of assembly, IR and MIR.
Zone: TypeAlias = Literal["assembly", "ir", "mir", "c", "opencl", "check", "comment"]

_WORD = re.compile(r"(?:\b(?:[vsa]|ttmp|acc)\[\d+(?::\d+)?\])|[$%@]?[\w.]+")
_HYPHENATED = re.compile(r"\w[\w.-]*")
_CHECK = re.compile(
    r"\s*(?:;+|//+|#+)\s*(?!RUN:|COM:)([A-Z][\w-]*?)(?:-(?:NEXT|DAG|NOT|SAME|LABEL|COUNT-\d+))?:"
)
_COMMENTS = {"assembly": r";|//|^\s*#|\s#\s", "ir": ";", "mir": r";|^\s*#", "c": r"//|/\*|^\s*\*\s"}
_COMMENTS["opencl"] = _COMMENTS["c"]
_STRING_OR_COMMENT = {
    language: re.compile(rf'"(?:\\.|[^"\\])*"?|(?P<comment>{sign})') for language, sign in _COMMENTS.items()
}
_INLINE_ASSEMBLY = re.compile(r"\b(?:__)?asm(?:__)?\b")
_STATEMENT_END = re.compile(r"[;{}]\s*$")
_ESCAPED_BREAK = re.compile(r"\\[nt]|\\0[A9]|;")
# What can stand before a mnemonic: labels, a disassembly's address and bytes, FileCheck's patterns,
# the first half of a dual instruction, and prefixes.
_BEFORE_MNEMONIC = re.compile(
    r"(?:.*::)?(?:\s|[\w.$]+:|[0-9a-f]{2}\s|[0-9a-f]{4}\s|[0-9a-f]{8}\s"
    r"|\{\{.*?\}\}|@!?%?\w+\s|\{\w*\}?|(?:lock|rep\w{0,2})\s)*+"
)
_LONGEST_LINE = 5_000
_LONGEST_STATEMENT = 200  # lines


@dataclass(frozen=True)
class Cursor:
    zone: Zone
    machines: Machines
    word: str  # empty between words
    start: int  # the word's column
    hyphenated: str  # the longer word around it, as processors, features and attributes have hyphens
    before: str  # the statement up to the word
    after: str

    @property
    def is_at_mnemonic(self) -> bool:
        return self.zone in ("assembly", "check") and bool(_BEFORE_MNEMONIC.fullmatch(self.before))


def cursor_at(file: OpenFile, line: int, column: int) -> Cursor | None:
    """Both count from 0. The end of a word counts as in it."""
    if not 0 <= line < len(file.lines) or column > _LONGEST_LINE:
        return None
    text = file.lines[line][: 2 * _LONGEST_LINE].replace("\ufeff", " ")
    zone, machines, begins = _zone(file, line, text, column)
    if zone == "assembly" and begins:  # in a string, where `\n` parts the statements
        text = _ESCAPED_BREAK.sub(lambda found: "\n".rjust(len(found[0])), text)
        begins = max(begins, text.rfind("\n", 0, column) + 1)
    start, word = _around(_WORD, text, column)
    hyphenated = _around(_HYPHENATED, text, column)[1]
    return Cursor(zone, machines, word, start, hyphenated, text[begins:start], text[start + len(word) :])


def _around(pattern: re.Pattern[str], text: str, column: int) -> tuple[int, str]:
    touching = [found for found in pattern.finditer(text) if found.start() <= column <= found.end()]
    return (touching[-1].start(), touching[-1][0]) if touching else (column, "")


def _zone(file: OpenFile, line: int, text: str, column: int) -> tuple[Zone, Machines, int]:
    """With the column where it begins."""
    if (check := _CHECK.match(text)) and column >= check.end():
        return "check", file.by_check_prefix.get(check[1], file.machines), check.end()
    for found in _STRING_OR_COMMENT[file.language].finditer(text):
        if found.start() >= column:
            break
        if found["comment"] and "*/" not in text[found.end() : column]:
            return "comment", file.machines, found.end()
        if column < found.end() + (not found[0][1:].endswith('"')) and not found["comment"]:
            if file.language != "assembly" and _is_inline_assembly(file, line, found.start()):
                return "assembly", file.machines, found.start() + 1
            if file.language in ("c", "opencl"):
                return "comment", file.machines, found.start() + 1
    return file.language, file.machines, 0


def _is_inline_assembly(file: OpenFile, line: int, column: int) -> bool:
    """Whether the string that starts there is the text of an `asm`, and not one of its constraints."""
    statement = file.lines[line][:column]
    if file.language in ("c", "opencl"):
        for earlier in reversed(file.lines[max(line - _LONGEST_STATEMENT, 0) : line]):
            if _STATEMENT_END.search(earlier):
                break
            statement = f"{earlier}\n{statement}"
    *others, since = _INLINE_ASSEMBLY.split(re.sub(r'"(?:\\.|[^"\\\n])*"', "", statement))
    return bool(others) and not re.search("[:;,]", since)
