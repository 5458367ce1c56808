"""The words of a unit's assembly. Get them with `snapshot.cached(Vocabulary, unit)`."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from webref.decode.machine import Machine
from webref.model.instructions.instruction import OpcodeFact
from webref.store.snapshot import Snapshot

_FIRST_WORD = re.compile(r"(?:\{\w+\} ?)*([a-z_][\w.]{0,80})")
_MAX_REGISTERS = 100_000


class Vocabulary:
    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        self._snapshot, self._unit = snapshot, unit
        self._opcode = lru_cache(maxsize=1024)(lambda name: snapshot.facts.get(OpcodeFact, unit, name))

    def opcode(self, statement: str) -> OpcodeFact | None:
        """The one that it starts with. A suffix such as `.i32` or `_e64` need not be part of the name."""
        found = _FIRST_WORD.match(statement.lower())
        word = found[1] if found else ""
        while word and word not in self._mnemonics:
            shorter = word[: max(word.rfind("."), word.rfind("_"), 0)]
            word = shorter or next(filter(self._mnemonics.__contains__, self._stems(word)), "")
        return self._opcode(self._mnemonics[word]) if word else None

    def _stems(self, word: str) -> Iterator[str]:
        endings = self._snapshot.cached(Machine, self._unit).dialect.toolchain.endings
        return (word[:at] for at in range(len(word) - 1, 0, -1) if endings and endings.fullmatch(word, at))

    @cached_property
    def registers(self) -> frozenset[str]:
        """In lower case, and without a sigil."""
        named = self._snapshot.records.of_class(self._unit, "Register", 0, _MAX_REGISTERS)[0]
        records = self._snapshot.records.several(self._unit, [record.name for record in named]).values()
        names = (
            name for record in records for name in (record.string("AsmName"), *record.strings("AltNames"))
        )
        return frozenset(name.lower().lstrip("$%") for name in names if name)

    @cached_property
    def _mnemonics(self) -> dict[str, str]:
        """By each way to write them, such as X86's `addl`."""
        entries = self._snapshot.entries.all("opcode", self._unit)
        written = {alias: entry.name for entry in entries for alias in entry.aliases}
        return written | {entry.name: entry.name for entry in entries}
