"""Which processors have an instruction, which may have it, and why the others do not."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from webref.model.instructions.instruction import OpcodeFact
from webref.model.processors import Condition, Predicate, any_of, has
from webref.queries.instructions.absences import Explainer, Reason
from webref.queries.instructions.target import Need, ProcessorSet, Target

_MAX_NAMED = 8

Gates = tuple[tuple[str, ...], ...]
_ByName = Mapping[str, Collection[str]]  # processors


class Missing(Struct):
    """Processors that lack it for the same reason. See `Reason`."""

    processors: list[str]
    needs: tuple[str, ...]
    ruled_out_by: tuple[str, ...]
    spellings: tuple[str, ...]  # what these processors call it instead
    alias_of: tuple[str, ...] = ()  # the other instructions that its name stands for there

    @property
    def reason(self) -> str:
        claims = (
            ("only an alias of", self.alias_of),
            ("spelled", self.spellings),
            ("needs", self.needs),
            ("ruled out by", self.ruled_out_by),
        )
        return next((f"{verb} {' or '.join(names)}" for verb, names in claims if names), "")


class Absence(Struct):
    """A `Missing`, as pages draw it."""

    processors: ProcessorSet
    needs: tuple[Need, ...]
    spellings: tuple[str, ...]
    alias_of: tuple[str, ...] = ()


class Availability(Struct):
    processors: ProcessorSet  # those that are not ruled out
    only_cpp: list[Predicate]  # those that leave some of the processors undecided
    absences: list[Absence]
    predicates: dict[str, Predicate]
    unknown_processors: tuple[str, ...] = ()
    in_words: str = ""  # `processors`, by whole generations where that leaves none out
    unknown_in_words: str = ""
    missing: list[Missing] = []
    needs_indexing: bool = False  # a newer webref would decide more

    def reasons(self) -> dict[str, str]:
        """Why each of the other processors lacks it, in words."""
        return {name: reason for row in self.missing for reason in [row.reason] for name in row.processors}

    def doubt(self) -> str:
        """Why there are `unknown_processors`."""
        if self.needs_indexing:
            return "This snapshot does not say what its predicates' C++ asks for. Index it again to find out."
        names = [predicate.label or predicate.name for predicate in self.only_cpp if not predicate.note]
        listed = ", ".join(names[:_MAX_NAMED]) + " and others" * (len(names) > _MAX_NAMED)
        in_cpp = [f"{listed} {'is' if len(names) == 1 else 'are'} only C++."] if names else []
        return " ".join([*in_cpp, *(predicate.note for predicate in self.only_cpp if predicate.note)])


def availability(
    target: Target,
    processors: Collection[str],
    gates: Gates,
    spelled: _ByName,
    alias_of: _ByName | None = None,
) -> Availability:
    """`gates` are alternatives. `spelled` has the processors of each of the instruction's other names."""
    named = target.predicates_named(sorted({name for gate in gates for name in gate}))
    unknown = target.undecided(processors, gates)
    missing = list(_missing(target, processors, gates, spelled, alias_of or {}))
    return Availability(
        processors=target.set_of(processors),
        only_cpp=target.only_cpp([predicate.name for predicate in named]) if unknown else [],
        absences=[
            Absence(target.set_of(row.processors), _needs(row, named), row.spellings, row.alias_of)
            for row in missing
        ],
        predicates={predicate.name: predicate for predicate in named},
        unknown_processors=unknown,
        in_words=target.in_words(processors),
        unknown_in_words=target.in_words(unknown),
        missing=missing,
        needs_indexing=target.is_unresolved,
    )


def opcode_availability(target: Target, fact: OpcodeFact) -> Availability:
    spelled = processors_by_spelling(target, fact.records + fact.kin)
    spelled.pop(fact.name, None)
    return availability(target, fact.processors, fact.gates, spelled, fact.alias_of)


def processors_by_spelling(target: Target, names: Sequence[str]) -> dict[str, set[str]]:
    processors: dict[str, set[str]] = defaultdict(set)
    for form in map(target.forms.__getitem__, names):
        if form.mnemonic and form.kind == "real":
            processors[form.mnemonic].update(target.gate(form).processors)
    return dict(processors)


def _missing(
    target: Target, processors: Collection[str], gates: Gates, spelled: _ByName, alias_of: _ByName
) -> Iterator[Missing]:
    explainer = Explainer(target.holders, map(target.requirement, gates), processors)
    groups: dict[tuple[Reason, tuple[str, ...], tuple[str, ...]], list[str]] = defaultdict(list)
    for processor in target.processors if gates else ():
        if processor not in processors:
            spellings = tuple(name for name, users in spelled.items() if processor in users)
            meant = tuple(name for name, users in alias_of.items() if processor in users)
            reason = Reason() if spellings or meant else explainer.reason(processor)
            groups[reason, spellings, meant].append(processor)
    for (reason, spellings, meant), names in groups.items():
        yield Missing(names, *reason, spellings, meant)


def _needs(row: Missing, predicates: Sequence[Predicate]) -> tuple[Need, ...]:
    features = row.needs or row.ruled_out_by
    if not features:
        return ()
    wanted = any_of(map(has, features))
    condition = wanted if row.needs else Condition("not", (wanted,))
    # A predicate that asks for more than this is one form's, and would read as the whole opcode's.
    naming = (p.name for p in predicates if set(p.requirement.mentions()) == set(condition.mentions()))
    return (Need(condition, next(naming, "")),)
