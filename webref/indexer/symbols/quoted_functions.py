"""TableGen names C++ functions in strings: a pattern's selector, a predicate's test, an operand's parser."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from webref.model.source.symbols import Occurrence, Symbol
from webref.store.symbols import Span

# Mixed case sets a function's name apart from a mnemonic or a word of a description.
_CAMEL_CASE = re.compile(r"(?<![\w$])[A-Z]?[a-z]+[A-Z0-9]\w*")


class QuotedFunctions:
    def __init__(self) -> None:
        self._keys: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)  # by unit and name

    def add(self, symbols: Iterable[Symbol], units: Sequence[str]) -> None:
        for symbol in symbols:
            is_constructor = symbol.scope.rpartition("::")[2] == symbol.name
            if symbol.kind in ("function", "method") and not (is_constructor or symbol.name.islower()):
                for unit in units:
                    self._keys[unit, symbol.name][symbol.key] = None

    def named_in(
        self, spans: Iterable[Span], lines: Sequence[str], units: Sequence[str]
    ) -> Iterator[Occurrence]:
        """Those of the nearest unit."""
        for line, column, length, style, _ in spans if units else ():
            if style != "string":
                continue
            for word in _CAMEL_CASE.finditer(lines[line - 1], column - 1, column - 1 + length):
                if keys := self._keys.get((units[0], word[0])):
                    yield Occurrence(
                        line, word.start() + 1, len(word[0]), "reference", tuple(keys), by_name=True
                    )
