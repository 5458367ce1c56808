"""`#define`, `#ifdef`, `#ifndef`, `#else` and `#endif`: which spans of a file are skipped."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from webref.parsing.lexer import COMMENT, DIRECTIVE, STRING, Token, tokenize


class Preprocessed(Struct, frozen=True):
    inactive: tuple[tuple[int, int], ...]
    faults: tuple[tuple[int, str], ...]  # offsets and messages


@dataclass
class _Condition:
    opener: Token
    skipped_from: int | None  # set while this condition is the reason for skipping
    has_else: bool = False


def preprocess(text: str, macros: set[str], include: Callable[[Token], None] | None = None) -> Preprocessed:
    """Adds the file's macros to `macros`. Calls `include` with the string of each active `include`, at the
    moment when the included file's own directives would take effect."""
    state = _Preprocessor(macros)
    for token in _controls(text):
        if token.kind == DIRECTIVE:
            state.obey(token)
        elif include and not state.is_skipping:
            include(token)
    return state.finish(len(text))


@lru_cache(maxsize=256)
def _controls(text: str) -> tuple[Token, ...]:
    """The directives, and the strings that follow `include`."""
    tokens = [token for token in tokenize(text) if token.kind != COMMENT]
    return tuple(
        token
        for before, token in pairwise([tokens[-1], *tokens])
        if token.kind == DIRECTIVE or (token.kind == STRING and before.kind == "include")
    )


class _Preprocessor:
    def __init__(self, macros: set[str]) -> None:
        self.is_skipping = False
        self._macros = macros
        self._open: list[_Condition] = []
        self._inactive: list[tuple[int, int]] = []
        self._faults: list[tuple[int, str]] = []

    def obey(self, token: Token) -> None:
        directive, *macro = token.text.split()
        if directive == "#define":
            if not self.is_skipping:
                self._macros.update(macro)
        elif macro:
            self._open.append(_Condition(token, None))
            if (macro[0] in self._macros) != (directive == "#ifdef"):
                self._skip(token.end)
        elif not self._open:
            self._faults.append((token.start, f"{directive} has no #ifdef or #ifndef before it"))
        elif directive == "#endif":
            self._resume(self._open.pop(), token.start)
        else:
            self._switch(self._open[-1], token)

    def finish(self, end: int) -> Preprocessed:
        for condition in self._open:
            self._faults.append((condition.opener.start, f"{condition.opener.text} has no #endif"))
            self._resume(condition, end)
        return Preprocessed(tuple(self._inactive), tuple(self._faults))

    def _switch(self, condition: _Condition, token: Token) -> None:
        if condition.has_else:
            self._faults.append((token.start, f"{condition.opener.text} already has an #else"))
        elif condition.skipped_from is None:
            self._skip(token.end)
        else:
            self._resume(condition, token.start)
        condition.has_else = True

    def _skip(self, start: int) -> None:
        if not self.is_skipping:
            self._open[-1].skipped_from = start
            self.is_skipping = True

    def _resume(self, condition: _Condition, end: int) -> None:
        if condition.skipped_from is not None:
            self._inactive.append((condition.skipped_from, end))
            condition.skipped_from = None
            self.is_skipping = False
