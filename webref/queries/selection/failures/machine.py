"""The processor that a failure happened on, as far as the paste or the reader tells."""

import re
from dataclasses import dataclass

from webref.model.processors import SubtargetTable
from webref.search.pasted.shapes import PROCESSOR_OPTION, TRIPLE
from webref.targets.triples import processor_in

# -mtune gives no instructions.
_PROCESSOR = re.compile(rf"(?:{PROCESSOR_OPTION.pattern.replace('|tune', '')}|\bcpu:)([\w.-]*\w)")
_TRIPLE = re.compile(r"-(?:m?triple|target)[= ](\w+)")
_FEATURES = re.compile(r'(?:-mattr=|-target-feature |"target-features"=")([\w.,+-]+)')
_MOST_SWITCHES = 1_000  # Clang passes a few hundred


@dataclass(frozen=True)
class Machine:
    name: str
    modes: dict[str, frozenset[str]]  # its features in each way that it may have run; the default comes first
    switches: tuple[str, ...]  # as in -mattr


def processors_named(text: str) -> list[str]:
    """The last option counts, so that comes first."""
    named = [*map(processor_in, TRIPLE.findall(text)), *_PROCESSOR.findall(text)]
    return [name.lower() for name in reversed(named) if name]


def architecture_named(text: str) -> str:
    return next(iter(_TRIPLE.findall(text)), "").lower()


def machine_of(table: SubtargetTable, cpu: str, text: str) -> Machine:
    """With the features that the paste's command line adds and removes."""
    modes = table.processors[cpu].modes
    words = (word for listed in _FEATURES.findall(text) for word in listed.split(",") if word)
    switches = tuple(dict.fromkeys(word if word[0] in "+-" else f"+{word}" for word in words))
    switches = switches[:_MOST_SWITCHES]
    for switch in switches:
        feature, is_on = switch[1:], switch[0] == "+"
        if agreeing := {mode: held for mode, held in modes.items() if (feature in held) == is_on}:
            modes = agreeing
        elif is_on:
            added = {feature, *table.implies.get(feature, ())}
            modes = {mode: held | added for mode, held in modes.items()}
        else:
            removed = {feature, *(name for name, implied in table.implies.items() if feature in implied)}
            modes = {mode: held - removed for mode, held in modes.items()}
    return Machine(cpu, modes, switches)
