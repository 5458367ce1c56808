"""Compiles calls of a header's intrinsics. What they show holds for other names of the same builtin too."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import structs

from webref.compiler.clang.calls import Call
from webref.compiler.clang.compiling import Outcome
from webref.compiler.clang.headers.header import Declared, Overload, Variant
from webref.compiler.clang.headers.reading import HeaderReader
from webref.compiler.targets.backend import Setup
from webref.model.intrinsics.calls import Declaration
from webref.model.intrinsics.requirements import parse_requirement


class Lowerings:
    """`included_for` gives the header that a call of a name includes."""

    def __init__(
        self, reader: HeaderReader, declared: Sequence[Declared], included_for: Callable[[Declared], str]
    ) -> None:
        self._reader, self._compiler = reader, reader.compiler
        self._outcomes: dict[str, list[Outcome]] = defaultdict(list)
        # By builtin, else by name; and by the declaration as it was read, with None for any.
        self._checked: dict[tuple[str, Declaration | None], Declaration] = {}
        self._of_builtin: dict[str, Outcome] = {}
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
        """For each builtin that it is another name for, a compiled call."""
        builtins = dict.fromkeys(overload.builtin for overload in declared.overloads)
        return list(filter(None, map(self._of_builtin.get, builtins)))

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
        call = Call(
            declared.name,
            overload.declaration,
            header.head(included),
            requires=overload.requires,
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
            found = [
                [each] if each else [] for each in compiler.compile(calls, self._attempts(variant)[width:])
            ]
        else:
            found = compiler.on_each_processor(calls)
        for overload, call, outcomes in zip(overloads, calls, found, strict=True):
            self._checked[overload.builtin or call.name, overload.declaration] = call.declaration
            if overload.builtin:
                self._checked[overload.builtin, None] = call.declaration
            self._outcomes[call.name] += outcomes
            for outcome in outcomes:
                if overload.builtin and outcome.compilation.error is None:
                    self._of_builtin.setdefault(overload.builtin, outcome)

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
