"""Sets comments, strings and the preprocessor apart from code, without moving any character."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate

from webref.model.source.symbols import Style

_KEYWORDS = """
    alignas alignof asm break case catch class co_await co_return co_yield concept const const_cast
    consteval constexpr constinit continue decltype default defined delete do dynamic_cast else enum
    explicit extern false final for friend goto if inline mutable namespace new noexcept nullptr operator
    override private protected public reinterpret_cast requires return sizeof static static_assert
    static_cast struct switch template this thread_local throw true try typedef typeid typename union using
    virtual volatile while __attribute__
"""
_TYPES = """
    auto bool char char16_t char32_t char8_t double float int long short signed unsigned void wchar_t size_t
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t
"""
WORD_STYLES: dict[str, Style] = {
    **dict.fromkeys(_KEYWORDS.split(), "keyword"),
    **dict.fromkeys(_TYPES.split(), "type"),
}

_TEXT = re.compile(
    r"""//(?:[^\n\\]+|\\\n?)* | /\*.*?(?:\*/|\Z)
    | "(?<=R")(?P<fence>[^\s()\\"]{0,16})\(.*?(?:\)(?P=fence)"|\Z)
    | "(?:[^"\\\n]+|\\.)*"? | '(?<![0-9a-fA-F]')(?:\\.[^'\n]{0,8}|[^'\\\n]{1,4})'""",
    re.DOTALL | re.VERBOSE,
)
_DIRECTIVE = re.compile(r"^[ \t]*(#[ \t]*(\w*))(?:[^\n\\]+|\\\n?)*", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Directive:
    word: str
    start: int  # of the `#`
    word_end: int
    end: int


@dataclass
class Source:
    """Offsets are the same in both texts."""

    path: str
    text: str
    code: str = ""  # with comments and the insides of strings blank
    pieces: list[tuple[int, int, Style]] = field(default_factory=list)  # the comments and strings
    directives: list[Directive] = field(default_factory=list)
    line_starts: list[int] = field(default_factory=list)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1


def read_source(path: str, text: str) -> Source:
    source = Source(path, text, line_starts=[0, *accumulate(len(line) + 1 for line in text.split("\n"))])

    def set_apart(match: re.Match[str]) -> str:
        start, end = match.span()
        is_comment = text[start] == "/"
        source.pieces.append((start, end, "comment" if is_comment else "string"))
        return " " * (end - start) if is_comment or end - start < 2 else f'"{" " * (end - start - 2)}"'

    source.code = _TEXT.sub(set_apart, text)
    source.directives = [Directive(m[2], *m.span(1), m.end()) for m in _DIRECTIVE.finditer(source.code)]
    return source
