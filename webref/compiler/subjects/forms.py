"""The ways to call one of a target's intrinsics that are worth a try, the likeliest first."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product, zip_longest

from webref.catalog.intrinsics.types import Instance
from webref.compiler.signatures import Signature, label
from webref.compiler.subjects.tested_calls import TestedCall
from webref.compiler.targets.backend import Backend
from webref.model.intrinsics.compiled import TypedPattern

_MOST_COMBINATIONS = 256
_MOST_GUESSES = 8


@dataclass(eq=False)
class Form:
    """An intrinsic with its types chosen."""

    signature: Signature
    instance: Instance
    instructions: list[str] = field(default_factory=list)  # that patterns give it with these types
    constants: dict[int, str] = field(default_factory=dict)  # from a test
    is_tested: bool = False  # with these types; a pattern's are only inferred

    @property
    def label(self) -> str:
        return label(self.instance)

    def modules(self, backend: Backend) -> list[str]:
        """With a test's immediates but no flag set, then with plain ones. Some back ends want a constant
        where the record does not say so, which the last modules give them."""
        signature, parameters = self.signature, self.signature.parameters(self.instance)
        rules = backend.rules(signature.name, signature.results(self.instance), parameters, signature.rule)
        integers = [at for at, found in enumerate(parameters) if found.kind == "integer" and found.bits > 1]
        immediates = [at for at in range(len(parameters)) if signature.properties.is_constant(at)]
        choices = (
            {at: value for at, value in self.constants.items() if at in immediates and at in integers},
            {at: "1" for at in integers if at in immediates},
            self.constants,
            dict.fromkeys(integers[-1:], "1"),
        )
        varied = (
            replace(rule, arguments=_merged(values, rule.arguments, len(parameters)))
            for values in choices
            for rule in rules
        )
        return list(dict.fromkeys(signature.module(self.instance, rule) for rule in varied))


def _merged(values: dict[int, str], ruled: dict[int, str], count: int) -> dict[int, str]:
    """A rule's value wins, though it may count its position from the end."""
    return {at: value for at, value in values.items() if at - count not in ruled} | ruled


def known_forms(
    signature: Signature, backend: Backend, patterns: Sequence[TypedPattern], calls: Sequence[TestedCall]
) -> list[Form]:
    """Those that patterns select or that tests call. Kinds of operand take turns, so that the first few
    hold both a vector's and a scalar's form."""
    forms: dict[str, Form] = {}

    def with_types(chosen: Sequence[str]) -> list[Form]:
        instances = map(
            signature.instance, backend.completed_types(signature.name, signature.choices, chosen)
        )
        return [forms.setdefault(found.suffix, Form(signature, found)) for found in instances if found]

    for pattern in patterns:
        for instance in _pattern_instances(signature, backend, pattern.types):
            for form in with_types([found.suffix for found in instance.chosen]):
                form.instructions += pattern.instructions
    for call in calls:
        for position, form in enumerate(with_types(call.chosen)):
            form.constants = form.constants or call.constants
            form.is_tested |= position == 0
    kinds: dict[object, list[Form]] = defaultdict(list)
    for form in sorted(forms.values(), key=lambda form: (not form.is_tested, _rarity(form))):
        form.constants = form.constants or (calls[0].constants if calls else {})
        chosen = form.instance.chosen
        repeats = () if form.is_tested else tuple(map(chosen.index, chosen))
        kinds[tuple((found.kind, found.scalar.kind) for found in chosen), repeats].append(form)
    in_turns = (form for turn in zip_longest(*kinds.values()) for form in turn if form)
    return sorted(in_turns, key=lambda form: not form.is_tested)


def guessed_forms(signature: Signature, backend: Backend, calls: Sequence[TestedCall]) -> list[Form]:
    """The catalog's example, and the target's usual types."""
    options = [backend.usual_types(signature.name, choice) for choice in signature.choices]
    positions = sorted(islice(product(*map(range, map(len, options))), _MOST_COMBINATIONS), key=_unevenness)
    usual = ([types[at] for types, at in zip(options, chosen, strict=True)] for chosen in positions)
    example = [signature.example_types]
    ordered = (*usual, *example) if backend.knows_types_better(signature.name) else (*example, *usual)
    guesses = (
        each
        for chosen in ordered
        for each in backend.completed_types(signature.name, signature.choices, chosen)
    )
    instances = {found.suffix: found for found in map(signature.instance, guesses) if found}
    constants = calls[0].constants if calls else {}
    return [
        Form(signature, found, constants=constants) for found in islice(instances.values(), _MOST_GUESSES)
    ]


def _unevenness(positions: tuple[int, ...]) -> tuple[int, int]:
    return len(set(positions) - {0}), sum(positions)


def _rarity(form: Form) -> tuple[bool, int, int]:
    """Elements of 32 bits come first, in a scalar or in a vector of about 128 bits."""
    lead = next(iter(form.instance.chosen), None)
    if lead is None:
        return False, 0, 0
    others = sum(found.scalar.bits not in (0, 32) for found in form.instance.chosen)
    return lead.scalar.bits not in (0, 32), others, lead.count and abs(lead.count * lead.scalar.bits - 128)


def _pattern_instances(signature: Signature, backend: Backend, named: Sequence[str]) -> list[Instance]:
    """Those that have the most of the types that a pattern names, and in their order. Where that leaves a
    choice, the two extremes. Patterns name no pointers, and some no integer for a length."""
    unnamed = {"iPTRAny"} if any(re.search(r"i(?!1$)\d+$", name) for name in named) else {"iPTRAny", "iAny"}
    options = [
        (*named, *backend.usual_types(signature.name, choice)[:1]) if choice in unnamed else named
        for choice in signature.choices
    ]
    by_score: dict[tuple[int, bool], list[Instance]] = defaultdict(list)
    for instance in filter(None, map(signature.instance, islice(product(*options), _MOST_COMBINATIONS))):
        used = list(dict.fromkeys(found.suffix for found in instance.types if found.suffix in named))
        by_score[len(used), used == [name for name in named if name in used]].append(instance)
    best = by_score[max(by_score)] if by_score else []
    return list(dict.fromkeys(best[-1:] + best[:1]))
