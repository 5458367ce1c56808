"""Compiles calls of a header's intrinsics. What they show holds for other names of the same builtin too."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import structs

from webref.compiler.clang.calls import Call
from webref.compiler.clang.compiling import Outcome
from webref.compiler.clang.general_form import in_general_form
from webref.compiler.clang.headers.header import Declared, Overload, Variant
from webref.compiler.clang.headers.reading import HeaderReader
from webref.compiler.targets.backend import Setup
from webref.model.intrinsics.calls import Declaration
from webref.model.intrinsics.requirements import parse_requirement, together


class Lowerings:
    """`included_for` gives the header that a call of a name includes."""

    def __init__(
        self, reader: HeaderReader, declared: Sequence[Declared], included_for: Callable[[Declared], str]
    ) -> None:
        self._reader, self._compiler = reader, reader.compiler
        self._outcomes: dict[str, list[Outcome]] = defaultdict(list)
        # By builtin, else by name; and by the declaration as it was read, with None for any.
        self._checked: dict[tuple[str, Declaration | None], Declaration] = {}
        self._of_builtin: dict[tuple[str, str], Outcome] = {}  # also by each of a declaration's likenesses
        groups: dict[tuple[Variant, int], list[tuple[Overload, Call]]] = defaultdict(list)
        for each, overload in reader.header.to_compile(declared):
            groups[overload.variant, overload.width].append(
                (overload, self._call(each, overload, included_for(each)))
            )
        for (variant, width), group in groups.items():
            self._compile(variant, width, *zip(*group, strict=True))

    def outcomes(self, name: str) -> list[Outcome]:
        return self._outcomes.get(name, [])

    def of_builtins(self, declared: Declared) -> list[Outcome]:
        """For each builtin that it is another name for, the compiled call whose types are most alike."""
        found: dict[str, Outcome] = {}
        for overload in declared.overloads:
            for likeness in self._reader.header.likenesses(overload.declaration):
                if outcome := self._of_builtin.get((overload.builtin, likeness)):
                    found.setdefault(overload.builtin, outcome)
        return list(found.values())

    def declaration(self, name: str, overload: Overload) -> Declaration:
        """With its constants, and with its result where that had to be asked for."""
        own, key = overload.declaration, overload.builtin or name
        if checked := self._checked.get((key, own)):
            return checked
        like = self._checked.get((overload.builtin, None))
        if (
            not like
            or len(like.parameters) != len(own.parameters)
            or not any(p.is_constant for p in like.parameters)
        ):
            return own
        pairs = zip(own.parameters, like.parameters, strict=True)
        return Declaration(
            own.returns, tuple(structs.replace(other, type=each.type) for each, other in pairs)
        )

    def _call(self, declared: Declared, overload: Overload, included: str) -> Call:
        header = self._reader.header
        # A macro can take a size_t, though its header does not declare that.
        sizes = (
            ["#include <stddef.h>"] if declared.is_macro and "size_t" in overload.declaration.types else []
        )
        call = Call(
            declared.name,
            overload.declaration,
            (*header.head(included), *sizes),
            requires=overload.requires,
            builtins=declared.builtins,
            prefix=header.prefix,
            attributes=header.attributes,
            options=header.options,
        )
        return self._compiler.language.prepared(call)

    def _compile(
        self, variant: Variant, width: int, overloads: Sequence[Overload], drafts: Sequence[Call]
    ) -> None:
        reader, compiler = self._reader, self._compiler
        calls = compiler.prober(reader.arguments(variant, reader.setups(variant)[width])).legal(drafts)
        if compiler.workshop.backend.adds_features:
            found = self._with_features(calls, overloads, self._attempts(variant)[width:])
        else:
            found = compiler.on_each_processor(calls)
        for overload, call, outcomes in zip(overloads, calls, found, strict=True):
            self._checked[overload.builtin or call.name, overload.declaration] = call.declaration
            if overload.builtin:
                self._checked[overload.builtin, None] = call.declaration
            self._outcomes[call.name] += outcomes
            for outcome in outcomes:
                if overload.builtin and outcome.compilation.error is None:
                    for likeness in reader.header.likenesses(overload.declaration):
                        self._of_builtin.setdefault((overload.builtin, likeness), outcome)

    def _with_features(
        self, calls: Sequence[Call], overloads: Sequence[Overload], setups: Sequence[Setup]
    ) -> list[list[Outcome]]:
        """A macro can compile with fewer features than it is meant for, as _mm_extract_epi32 does without
        SSE4.1. It then lacks its own instruction, so the code with those features comes first."""
        compiler = self._compiler
        outcomes = compiler.compile(calls, setups)
        better = in_general_form(compiler, calls, outcomes)
        changed = {at: call for at, call in enumerate(better) if call is not calls[at]}
        for at, outcome in zip(changed, compiler.compile(list(changed.values()), setups), strict=True):
            outcomes[at] = outcome
        fuller = {
            at: replace(each.call, requires=together((each.call.requires, overload.intended)))
            for at, (each, overload) in enumerate(zip(outcomes, overloads, strict=True))
            if each
            and each.answer
            and not parse_requirement(overload.intended).holds(compiler.workshop.features(each.setup))
        }
        found = [[each] if each else [] for each in outcomes]
        for at, outcome in zip(fuller, compiler.compile(list(fuller.values()), setups), strict=True):
            if outcome and outcome.answer and outcome.answer != found[at][0].answer:
                found[at].insert(0, outcome)
        return found

    def _attempts(self, variant: Variant) -> list[Setup]:
        """The baseline where it will do, and then the processors of the later variants."""
        reader, workshop = self._reader, self._compiler.workshop
        baseline = workshop.setups[0]
        setups = [setup for each in reader.header.from_variant(variant) for setup in reader.setups(each)]
        if parse_requirement(variant.requires).holds(workshop.features(baseline)):
            setups = [
                baseline,
                *(setup for setup in setups if not workshop.features(setup) < workshop.features(baseline)),
            ]
        return list(dict.fromkeys(setups))
