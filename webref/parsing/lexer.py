"""TableGen text to tokens. Any text is accepted, and the tokens join back into it."""

import re
from functools import lru_cache

from msgspec import Struct

# The kind of a keyword or of punctuation is its own text. These are the other kinds.
NAME = "NAME"
INTEGER = "INTEGER"
STRING = "STRING"
CODE = "CODE"  # [{ ... }]
DAG_NAME = "DAG_NAME"  # $src0
OPERATOR = "OPERATOR"  # !add
COMMENT = "COMMENT"
DIRECTIVE = "DIRECTIVE"  # `#ifdef NAME`, `#endif`
INVALID = "INVALID"
END = "END"

KEYWORDS = frozenset(
    {"assert", "bit", "bits", "class", "code", "dag", "def", "defm", "defset", "deftype", "defvar", "dump"}
    | {"else", "false", "field", "foreach", "if", "in", "include", "int", "let", "list", "multiclass"}
    | {"string", "then", "true"}
)
PUNCTUATION = frozenset({*"-+[]{}()<>:;,.=?#", "..."})
_OWN_KINDS = {text: text for text in KEYWORDS | PUNCTUATION}

# Names can start with digits (`2d`), except where they read as a hexadecimal or binary number.
_TOKEN = re.compile(
    r"""([ \t\r\n\f\v\0]*+)(?:
      (?P<NAME>[A-Za-z_]\w*+|(?!0x[0-9a-fA-F]|0b[01])\d++[A-Za-z_]\w*+)
    | (?P<CODE>\[\{.*?\}\])
    | (?P<PUNCTUATION>[]{}()<>:;,=?]|\[(?!\{)|\.\.\.|\.|[-+](?!\d))
    | (?P<INTEGER>0x[0-9a-fA-F]++|0b[01]++|[-+]?\d++)
    | (?P<STRING>"(?:[^"\\\n]++|\\[^\n])*+")
    | (?P<DAG_NAME>\$[A-Za-z_]\w*+)
    | (?P<OPERATOR>![A-Za-z]\w*+)
    | (?P<COMMENT>//[^\n]*+)
    | (?P<BLOCK>/\*)
    | (?P<DIRECTIVE>\#(?:(?:ifdef|ifndef|define)[ \t]++[A-Za-z_]\w*+|(?:else|endif)(?=[\s/]|\Z)))
    | (?P<PASTE>\#)
    | (?P<END>\Z)
    | (?P<INVALID>\[\{.*+|"[^\n]*+|[^\0-\x7f]++|.)
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_COMMENT_BRACKET = re.compile(r"/\*|\*/")


class Token(Struct, frozen=True, gc=False):
    kind: str
    text: str
    start: int
    space: str = ""  # the white space before it

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(maxsize=8)
def tokenize(text: str) -> tuple[Token, ...]:
    """For a whole file, which several readers ask for in turn."""
    return scan(text)


def scan(text: str) -> tuple[Token, ...]:
    """All the tokens, comments included, and then END."""
    tokens: list[Token] = []
    while not tokens or tokens[-1].kind != END:
        _scan(text, tokens)
    return tuple(tokens)


def _scan(text: str, tokens: list[Token]) -> None:
    """Adds tokens up to the first one whose end the regular expression cannot find alone."""
    for match in _TOKEN.finditer(text, tokens[-1].end if tokens else 0):
        kind = match.lastgroup or INVALID
        space, word = match.group(1, kind)
        start = match.end(1)
        if kind == "BLOCK":
            tokens.append(_block_comment(text, start, space))
            return
        if kind == DIRECTIVE and not _starts_line(tokens, space):
            tokens.append(Token("#", "#", start, space))
            return
        tokens.append(Token(_OWN_KINDS.get(word, kind), word, start, space))
        if kind == END:
            return


def _block_comment(text: str, start: int, space: str) -> Token:
    depth = 0
    for bracket in _COMMENT_BRACKET.finditer(text, start):
        depth += 1 if bracket[0] == "/*" else -1
        if depth == 0:
            return Token(COMMENT, text[start : bracket.end()], start, space)
    return Token(INVALID, text[start:], start, space)


def _starts_line(before: list[Token], space: str) -> bool:
    """Only white space and comments may stand before a directive on its line."""
    for token in reversed(before):
        if "\n" in space:
            return True
        if token.kind != COMMENT:
            return False
        space = token.space
    return True
