"""Spells out the name of an opcode, an intrinsic or a builtin, part by part.

A glossary is a part of its target's file in `targets/`. Dots in a name are read as underscores, and
underscores part it.

    [glossary]
    prefix = '^llvm_amdgcn_'        how the intrinsics and builtins that it explains start
    [glossary.slots.size]           a table that a key can hold as <size>, or twice as <size1> and <size2>
    b = "bytes"                     <n> is any number
    [[glossary.families]]           for each part, the first family that knows it is taken
    names = '^v_cmp'                only for these names; by default for all
    is_leading = true               only for the part that names the operation, which is the first
    [glossary.families.words]
    "padd<size>" = "add <size>"     a key can span several parts; the longest wins, and then one without slots

A meaning that ends in a colon is a heading. A part that two keys of a family fit equally stays unexplained.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from msgspec import Struct

from webref.targets.known import TARGETS
from webref.targets.schema import Glossary, WordFamily

_SLOT = re.compile(r"<([a-z]+)(\d?)>")
_LONGEST_NAME = 200


class Part(Struct, frozen=True, gc=False):
    text: str
    meaning: str | None  # None where the glossary does not know it


class Reading(Struct, frozen=True):
    parts: tuple[Part, ...]

    @property
    def is_complete(self) -> bool:
        return all(part.meaning for part in self.parts)

    @property
    def text(self) -> str:
        """An unexplained part stands in quotes."""
        return ", ".join(part.meaning or f"“{part.text}”" for part in self.parts).replace(":,", ":")

    @property
    def words(self) -> str:
        return " ".join(part.meaning for part in self.parts if part.meaning)


@lru_cache(maxsize=1 << 10)  # one keystroke after another lists the same names
def read_name(target: str, name: str) -> Reading | None:
    """`target` matters only for an opcode. None where the operation itself is not known."""
    key = name.lower().replace(".", "_")
    for owner, glossary in _glossaries().items() if len(name) <= _LONGEST_NAME else ():
        prefix = glossary.prefix.match(key)
        if prefix or (target == owner and not key.startswith(("llvm_", "__"))):
            parts = tuple(glossary.parts(key, prefix.end() if prefix else 0))
            operation = next((part for part in parts if not (part.meaning or "").endswith(":")), None)
            return Reading(parts) if operation and operation.meaning else None
    return None


def spelled_out(target: str, name: str) -> str | None:
    reading = read_name(target, name)
    return reading.text if reading else None


class _Family:
    def __init__(self, written: WordFamily, slots: dict[str, dict[str, str]]) -> None:
        self.names = re.compile(written.names)
        self.is_leading = written.is_leading
        self._slots = slots
        self._plain = {key: meaning for key, meaning in written.words.items() if "<" not in key}
        self._rules = [
            (re.compile(_SLOT.sub(self._group, key) + "(?=_|$)"), meaning)
            for key, meaning in written.words.items()
            if "<" in key
        ]

    def part(self, rest: str) -> Part | None:
        """What it makes of the start of `rest`."""
        ends = [end.start() for end in re.finditer("_|$", rest)]
        plain = next((rest[:end] for end in reversed(ends) if rest[:end] in self._plain), "")
        fitting = [(found, meaning) for pattern, meaning in self._rules if (found := pattern.match(rest))]
        longest = max((found.end() for found, _ in fitting), default=0)
        if len(plain) >= longest:
            return Part(plain, self._plain[plain]) if plain else None
        meanings = {self._filled(meaning, found) for found, meaning in fitting if found.end() == longest}
        return Part(rest[:longest], meanings.pop() if len(meanings) == 1 else None)

    def _group(self, slot: re.Match[str]) -> str:
        """Intrinsics often part what a mnemonic joins, as in `pshuf.b`."""
        keys = [r"\d+"] if slot[1] == "n" else sorted(self._slots[slot[1]], key=len, reverse=True)
        joint = r"(?:_(?=[^_]))??" if slot.start() else ""
        return f"{joint}(?P<{slot[1]}{slot[2]}>{'|'.join(keys)})"

    def _filled(self, meaning: str, found: re.Match[str]) -> str:
        def value(slot: re.Match[str]) -> str:
            text = found[slot[1] + slot[2]]
            return text if slot[1] == "n" else self._slots[slot[1]][text]

        return " ".join(_SLOT.sub(value, meaning).split())


class _Glossary:
    def __init__(self, written: Glossary) -> None:
        self.prefix = re.compile(written.prefix)
        self._written = written

    @cached_property
    def _families(self) -> list[_Family]:
        """Their patterns are slow to compile, and a snapshot seldom has every target."""
        return [_Family(family, self._written.slots) for family in self._written.families]

    def parts(self, key: str, start: int) -> Iterator[Part]:
        families = [family for family in self._families if family.names.search(key)]
        rest = key[start:].strip("_")
        while rest:
            known = filter(None, (family.part(rest) for family in families))
            part = next(known, None) or Part(rest.partition("_")[0], None)
            yield part
            rest = rest[len(part.text) :].lstrip("_")
            if not (part.meaning or "").endswith(":"):
                families = [family for family in families if not family.is_leading]


@cache
def _glossaries() -> dict[str, _Glossary]:
    return {name: _Glossary(target.glossary) for name, target in TARGETS.items() if target.glossary}
