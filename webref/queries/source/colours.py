"""The colours of the files that webref does not parse itself, from Pygments, for the lines that are shown."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename, get_lexer_by_name

from webref.model.source.symbols import Style
from webref.queries.source.lines import SourceLine
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot
from webref.store.symbols import Span

LONGEST_COLOURED_LINE = 1_000  # a lexer's time can grow with the square of a line's length

_LINES_BEFORE = 64  # are read too, as a comment can have started there
# Where LLVM's use of a suffix is not the one that Pygments would guess.
_LEXERS = {
    **dict.fromkeys((".h", ".inc", ".def", ".hip", ".cu", ".clcpp", ".cppm", ".hlsl"), "cpp"),
    **dict.fromkeys((".s", ".asm"), "gas"),
    ".cl": "c",
    ".m": "objective-c",
    ".ll": "llvm",
    ".mir": "llvm-mir",
    ".mlir": "llvm",
    ".cfg": "python",
}
_STYLES: dict[token._TokenType, Style] = {
    token.Comment: "comment",
    token.Comment.Preproc: "directive",
    token.Comment.PreprocFile: "string",
    token.String: "string",
    token.Number: "number",
    token.Keyword: "keyword",
    token.Keyword.Type: "type",
    token.Operator.Word: "keyword",
    token.Generic.Heading: "keyword",
    token.Generic.Subheading: "keyword",
    token.Name.Label: "label",
    token.Name.Tag: "label",
    token.Name.Attribute: "directive",
    token.Name.Builtin: "type",
}


def colours(snapshot: Snapshot, file: SourceFile, lines: Sequence[SourceLine]) -> Iterator[Span]:
    """`lines` follow one another."""
    first = lines[0].line
    line = max(first - _LINES_BEFORE, 1)
    lexer = _lexer(_language(file.path, is_from_start=line == 1))
    if lexer is None:
        return
    texts = [*snapshot.files.lines(file, line, first - 1), *(own.text for own in lines)]
    text = "".join(f"{own}\n" if len(own) <= LONGEST_COLOURED_LINE else "\n" for own in texts)
    column = 1
    for _, kind, value in lexer.get_tokens_unprocessed(text):
        style = _style(kind)
        for at, piece in enumerate(value.split("\n")):
            if at:
                line, column = line + 1, 1
            if style and piece and line >= first:
                yield line, column, len(piece), style, 0
            column += len(piece)


def _language(path: str, *, is_from_start: bool) -> str:
    """A lexer's name, or a file's name that stands for one."""
    name = posixpath.basename(path)
    suffix = posixpath.splitext(name)[1].lower()
    if suffix == ".mir" and not is_from_start:
        return "llvm-mir-body"
    if suffix == ".txt" and "/MC/" in path:
        return "gas"
    return _LEXERS.get(suffix) or (f"/{name}" if suffix in ("", ".txt") else f"/file{suffix}")


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    if not language.startswith("/"):
        return get_lexer_by_name(language)
    found = find_lexer_class_for_filename(language)
    return found(handlecodeblocks=False) if found else None


@cache
def _style(kind: token._TokenType) -> Style | None:
    return next((_STYLES[outer] for outer in reversed(kind.split()) if outer in _STYLES), None)
