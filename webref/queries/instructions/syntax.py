"""An opcode's syntaxes: as a person writes them, and as the records have them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct

from webref.model.instructions.instruction import OpcodeFact, Syntax, Token, WrittenSyntax, plain_syntax
from webref.model.processors import Condition
from webref.queries.instructions.parts import SyntaxRow
from webref.queries.instructions.target import Target
from webref.store.snapshot import Snapshot

K = TypeVar("K")

_ON_MEMORY = frozenset({"MayLoad", "MayStore"})


class WrittenRow(Struct):
    text: str
    tokens: tuple[Token, ...]
    record: str  # one that is written so
    processors: str  # a summary, where they are not the whole opcode's
    needs: Condition | None  # where the opcode's forms differ in that


class _Scope(NamedTuple):
    rank: tuple[bool, int]  # the most widely usable comes first
    processors: str
    needs: Condition | None


def syntax_rows(target: Target, names: Sequence[str], everyone: Sequence[str]) -> list[SyntaxRow]:
    """The records' own strings, the plainest first."""
    first: dict[str, Syntax] = {}
    alike: dict[str, list[str]] = defaultdict(list)
    for name in names:
        if syntax := target.syntax(target.forms[name]):
            first.setdefault(syntax.text, syntax)
            alike[syntax.text].append(name)
    scopes = _scopes(target, alike, everyone)
    ordered = sorted(first.values(), key=lambda each: (scopes[each.text].rank, len(each.text), each.text))
    return [SyntaxRow(each.text, each.dialect, each.place, *scopes[each.text][1:]) for each in ordered]


def written_rows(
    snapshot: Snapshot, target: Target, fact: OpcodeFact, names: Sequence[str]
) -> list[WrittenRow]:
    """The plainest first. An older snapshot has only the strings of the records in `names`."""
    if stored := snapshot.facts.get(WrittenSyntax, fact.unit, fact.name):
        alike = {form.tokens: list(form.records) for form in stored.forms}
    else:
        alike = defaultdict(list)
        for name in () if fact.is_alias else names:
            if syntax := target.syntax(target.forms[name]):
                alike[(Token(plain_syntax(syntax.text)),)].append(name)
    scopes = _scopes(target, alike, fact.processors)

    def plainness(row: WrittenRow) -> tuple[object, ...]:
        fixed_words = sum(len(re.findall(r"\w+", token.text)) for token in row.tokens if token.role == "text")
        is_on_memory = not _ON_MEMORY.isdisjoint(target.flags(target.forms[row.record]))
        return scopes[row.tokens].rank, is_on_memory, fixed_words, len(row.tokens), len(row.text), row.text

    rows = (
        WrittenRow("".join(map(str, tokens)), tokens, records[0], *scopes[tokens][1:])
        for tokens, records in alike.items()
    )
    return sorted(rows, key=plainness)


def _scopes(target: Target, alike: Mapping[K, Sequence[str]], everyone: Sequence[str]) -> dict[K, _Scope]:
    """For each group of records, its processors and features, where these are not the whole opcode's."""
    scopes = {}
    for key, names in alike.items():
        forms = [target.forms[name] for name in names]
        gates = [target.table.gates[gate] for gate in {form.gate for form in forms}]
        users = target.set_of({name for gate in gates for name in gate.processors})
        syntax, needs = target.syntax(forms[0]), target.needs(gate.predicates for gate in gates)
        note = users.summary if everyone and 0 < users.count != len(everyone) else ""
        scopes[key] = _Scope((bool(syntax and syntax.dialect), -users.count), note, needs)
    if len({scope.needs for scope in scopes.values()}) > 1:
        return scopes
    return {key: scope._replace(needs=None) for key, scope in scopes.items()}
