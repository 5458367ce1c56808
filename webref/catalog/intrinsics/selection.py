"""The instructions that a target selects each intrinsic to: by tables, by patterns, or else through C++."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise

from webref.catalog.context import Context
from webref.catalog.instructions.patterns import Pattern, is_target_instruction, read_patterns
from webref.catalog.instructions.records import Instructions
from webref.catalog.intrinsics.lowering import Lowering
from webref.catalog.intrinsics.names import ir_names, unit_of
from webref.catalog.targets.known import target_hooks
from webref.model.facts import Finding, Link
from webref.model.intrinsics.intrinsic import (
    BY_CPP,
    BY_FOLD,
    BY_PATTERN,
    BY_TABLE,
    SELECTS,
    Choice,
    IntrinsicSelection,
)
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS

# Instructions' records, each with the line that leads to it.
Found = dict[str, Place]

_UNTELLING_WORD = re.compile(r".|[biuf]\d+")


def derive(context: Context) -> Iterator[Finding]:
    if context.unit.target is None or all(unit.name != INTRINSICS for unit in context.units):
        return
    unit, selector = context.unit.name, _Selector(context)
    # R600 shares AMDGPU's fragments, and so has patterns for intrinsics that are not its own.
    owners = cache(partial(unit_of, units=context.units))
    for record, name in context.shared(ir_names).items():
        owner = owners(context.records[record].string("TargetPrefix"))
        choices = selector.choices(record) if owner is None or owner.name == unit else ()
        mentions = selector.lowering.mentions.get(record, ())
        if choices or mentions:
            cases = selector.lowering.cases(record)
            yield IntrinsicSelection(
                unit=unit, name=name, choices=choices, lowering=cases, mentions=tuple(mentions)
            )
        for choice in choices:
            for instruction in choice.records[:1] if choice.how == BY_TABLE else choice.records:
                yield Link(
                    relation=SELECTS,
                    source_unit=INTRINSICS,
                    source=name,
                    target_unit=unit,
                    target=instruction,
                    place=choice.place,
                    note=choice.how,
                )


class _Selector:
    def __init__(self, context: Context) -> None:
        self.lowering = context.shared(Lowering)
        self._records = context.records
        self._hooks = context.shared(target_hooks)
        self._instructions = context.shared(Instructions)
        self._patterns: dict[tuple[str, bool], list[Pattern]] = defaultdict(list)
        for pattern in context.shared(read_patterns):
            for match in pattern.matches:
                self._patterns[match.operation, match.is_whole].append(pattern)
        self._nodes: dict[str, list[str]] = defaultdict(list)
        for node in self._records.of_class("SDNode"):
            self._nodes[node.string("Opcode")].append(node.name)
        self._mnemonics = cache(self._emitted_mnemonics)
        self._emitted = self._hooks.emitted_forms()
        self._forms: dict[str, list[str]] = defaultdict(list)
        for instruction in self._instructions:
            if instruction.base:
                self._forms[instruction.base].append(instruction.name)
        self._tabled: dict[str, Found] = defaultdict(dict)
        for intrinsic, base, place in self._hooks.tabled_intrinsics():
            self._tabled[intrinsic] |= dict.fromkeys(self._forms[base], place)

    def choices(self, intrinsic: str) -> tuple[Choice, ...]:
        """By the most certain way that gives any."""
        ways: tuple[tuple[str, Callable[[], Found]], ...] = (
            (BY_TABLE, lambda: self._tabled.get(intrinsic, {})),
            (BY_PATTERN, lambda: self._matched(intrinsic, intrinsic, is_whole=True)),
            (BY_CPP, lambda: self._lowered(intrinsic)),
            (BY_FOLD, lambda: self._matched(intrinsic, intrinsic, is_whole=False)),
        )
        for how, find in ways:
            found = find()
            if found and how != BY_TABLE:
                can_select = partial(self._instructions.can_select, intrinsic)
                found = {name: found[name] for name in found if can_select(self._instructions[name])}
            if found:
                return self._grouped(found, how)
        return ()

    def _matched(self, intrinsic: str, operation: str, is_whole: bool) -> Found:
        found: Found = {}
        for pattern in self._patterns.get((operation, is_whole), ()):
            first = pattern.record.origin[0]
            for name in _most_alike(intrinsic, pattern.instructions) or pattern.instructions[:1]:
                found.setdefault(self._emitted.get(name, name), Place(first.path, first.line))
        return found

    def _lowered(self, intrinsic: str) -> Found:
        """Of all that the C++ can create, what is named like the intrinsic, or else its own case's."""
        created = self.lowering.creates(intrinsic)
        if not created:
            return {}
        reached = {name: found for name in created if (found := self._reached(intrinsic, name))}
        cases = self.lowering.cases(intrinsic)
        own = [name for name in reached if any(case.holds(created[name]) for case in cases)]
        kept = _most_alike(intrinsic, list(reached)) or (own if len(own) == len(reached) else [])
        return {instruction: created[name] for name in reversed(kept) for instruction in reached[name]}

    def _reached(self, intrinsic: str, enumerator: str) -> list[str]:
        """The instructions that an opcode or a DAG node stands for. A generic node such as ISD::ADD stands
        for none, as it is only ever a part of the lowering."""
        scope, _, name = enumerator.partition("::")
        if scope != "ISD" and (nodes := self._nodes.get(enumerator)):
            return [found for node in nodes for found in self._matched(intrinsic, node, is_whole=True)]
        record = self._records.get(name)
        if record and is_target_instruction(record):
            return [name] if record.string("Namespace") == scope else []
        return self._forms.get(name, [])

    def _grouped(self, found: Found, how: str) -> tuple[Choice, ...]:
        groups: dict[str, list[str]] = defaultdict(list)
        for name in sorted(found):
            groups[next(iter(self._mnemonics(name)), name)].append(name)
        choices = []
        for key in sorted(groups):
            names = groups[key]
            mnemonics = list(dict.fromkeys(mnemonic for name in names for mnemonic in self._mnemonics(name)))
            first = mnemonics[0] if mnemonics else None
            choices.append(Choice(first, tuple(mnemonics[1:]), tuple(names), how, found[names[0]]))
        return tuple(choices)

    def _emitted_mnemonics(self, name: str) -> list[str]:
        """Those that it is emitted with. A pseudo's own can be one that no assembler knows."""
        instruction = self._instructions[name]
        emitted = {self._instructions[real].mnemonic for real in instruction.reals} or {instruction.mnemonic}
        own = instruction.mnemonic or ""
        return sorted(filter(None, emitted), key=lambda mnemonic: (not own.startswith(mnemonic), mnemonic))


def _most_alike(intrinsic: str, names: Sequence[str]) -> list[str]:
    """Those that share the most words with the intrinsic's name; the rest only put its operands in place."""
    parts = intrinsic.lower().split("_")[2:]
    words = [word for word in parts if not _UNTELLING_WORD.fullmatch(word)]
    words += [word + letter for word, letter in pairwise(parts) if len(letter) == 1]
    squeezed = {name: name.rpartition("::")[2].replace("_", "").lower() for name in names}
    shared = {name: sum(word in squeezed[name] for word in words) for name in names}
    most = max(shared.values(), default=0)
    return [name for name in names if most and shared[name] == most]
