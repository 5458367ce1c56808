"""Reads from `llvm-tblgen -gen-global-isel -warn-on-skipped-patterns` which patterns GlobalISel has.

Its output quotes each imported pattern. A warning names only the lines of the skipped one's record.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from webref.catalog.selection.matcher import Leaf
from webref.catalog.selection.origins import Origin, Statements, start_of
from webref.model.places import Place, Step
from webref.model.selection.patterns import Import

_RULE = re.compile(r"GIM_CheckOpcode\w*, /\*MI\*/0, (.*)|// (\S.*  =>  .*)")
_MESSAGE = re.compile(
    r"^(\S+):(\d+):\d+: (?:warning: (Skipped pattern: )?(.*)|note: instantiated from)", re.M
)
_DETAIL = re.compile(r"\((.*)\)$|SDNodeXForm (\S+)")
_TYPE_SET = re.compile(r":\{ \*:\[([^\]]*)\] \}")

IMPORTED = Import(True)
_IGNORED = Import(False, "Its record sets GISelShouldIgnore")
_BFLOAT = Import(False, "It has a bf16 type, and llvm-tblgen passes over those without a warning")
_UNEXPLAINED = Import(False, "llvm-tblgen gives no reason")


class Imports:
    def __init__(self, output: str, messages: str, statements: Statements) -> None:
        self._rules: dict[str, tuple[str, ...]] = {}
        opcodes: tuple[str, ...] = ()
        for check, rule in _RULE.findall(output):
            if rule:
                self._rules[rule] = opcodes
            else:
                opcodes = tuple(re.findall(r"::(\w+)", check))
        self._reasons: dict[Place, dict[frozenset[Place], set[str]]] = defaultdict(lambda: defaultdict(set))
        warnings: list[tuple[str, list[Place]]] = []
        for path, line, is_skip, text in _MESSAGE.findall(messages):
            if text:
                warnings.append((text if is_skip else "", []))
            if warnings:
                warnings[-1][1].append(statements.start(Place(path.removeprefix("./"), int(line))))
        for reason, chain in warnings:
            if reason:
                self._reasons[chain[0]][frozenset(chain)].add(reason)
        self._reasons_at = cache(self._find_reasons)
        self._passes_over_bfloat = False

    def learn_silence(self, found: Iterable[tuple[Leaf, Origin]]) -> None:
        """Some releases leave out every pattern with bf16, and do not say so."""
        own = [(leaf, origin) for leaf, origin in found if "bf16]" in leaf.source]
        self._passes_over_bfloat = not any(self._has(leaf) for leaf, _ in own) and any(
            not self._reasons_of(origin) and not _is_ignored(origin) for _, origin in own
        )

    def of(self, leaf: Leaf, origin: Origin, enumerators: Sequence[str]) -> Import:
        """`enumerators` are those of the nodes in its source, outermost first."""
        if _is_ignored(origin):
            return _IGNORED
        if self._has(leaf):
            return IMPORTED
        if self._passes_over_bfloat and "bf16]" in leaf.source:
            return _BFLOAT
        reasons = self._reasons_of(origin)
        if len(reasons) > 1:  # of other records of a `foreach`, or of other alternatives of a fragment
            reasons = {each for each in reasons if _may_be_about(each, leaf, enumerators)} or reasons
            by_node = {_detail(each): each for each in reasons}
            if len(by_node) == len(reasons) and set(by_node) <= set(enumerators):
                reasons = {by_node[min(by_node, key=enumerators.index)]}  # tblgen stops at the first
        if not reasons:
            return _UNEXPLAINED
        texts = sorted(_TYPE_SET.sub(r":\1", reason) for reason in reasons)
        return Import(False, texts[0] if len(texts) == 1 else f"One of several reasons ({'; '.join(texts)})")

    def generic_opcodes(self, leaf: Leaf) -> tuple[str, ...]:
        """Those that an imported pattern starts at."""
        return self._rules.get(_as_rule(leaf), ())

    def _has(self, leaf: Leaf) -> bool:
        return _as_rule(leaf) in self._rules

    def _reasons_of(self, origin: Origin) -> set[str]:
        return set().union(*(self._reasons_at(record.origin) for record in origin.records))

    def _find_reasons(self, steps: tuple[Step, ...]) -> set[str]:
        """tblgen's chain can lack steps."""
        starts = set(map(start_of, steps))
        chains = self._reasons.get(start_of(steps[-1]), {})
        return set().union(*(reasons for chain, reasons in chains.items() if chain <= starts))


def _as_rule(leaf: Leaf) -> str:
    return f"{leaf.source}  =>  {leaf.result}"


def _is_ignored(origin: Origin) -> bool:
    return bool(origin.records) and all(record.flag("GISelShouldIgnore") for record in origin.records)


def _detail(reason: str) -> str:
    found = _DETAIL.search(reason)
    return found[1] or found[2] or "" if found else ""


def _may_be_about(reason: str, leaf: Leaf, enumerators: Sequence[str]) -> bool:
    named = _detail(reason)
    if not named or (" " in named and "{" not in named):
        return True
    return (
        named in enumerators
        or re.search(rf"(?<!\w){re.escape(named)}|_{re.escape(named)}>", leaf.source + leaf.result)
        is not None
    )
