"""All that is known of each name of one header."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from msgspec import structs

from webref.compiler.batches import is_missed
from webref.compiler.clang.calls import UNKNOWN_TYPE
from webref.compiler.clang.compiling import CallCompiler, Outcome
from webref.compiler.clang.headers.comments import documentation
from webref.compiler.clang.headers.files import TABLE_INCLUDES, HeaderFiles
from webref.compiler.clang.headers.header import Declared, Header
from webref.compiler.clang.headers.lowering import Lowerings
from webref.compiler.clang.headers.reading import HeaderReader
from webref.compiler.findings import compiled_findings
from webref.compiler.targets.backend import Setup
from webref.model.intrinsics.c_intrinsics import C_INTRINSIC, CIntrinsic, Kin
from webref.model.intrinsics.calls import Declaration
from webref.model.intrinsics.compiled import Compilation, Compiled
from webref.model.intrinsics.requirements import parse_requirement, to_add, together, written
from webref.model.records.record import RecordSet
from webref.model.source.corpus import Unit

_MOST_TIMED = 4


class Members:
    def __init__(
        self,
        compiler: CallCompiler,
        header: Header,
        files: HeaderFiles,
        evaluate: Callable[[Unit], RecordSet],
    ) -> None:
        self._compiler, self._workshop, self._header, self._files = compiler, compiler.workshop, header, files
        tables = files.table_files
        unit = tables and Unit(
            name=header.table, root=tables[0], include_folders=TABLE_INCLUDES, files=tables
        )
        records = evaluate(unit) if unit else None
        self._reader = reader = HeaderReader(compiler, header, records)
        self._declared = reader.read(files.names)
        folder = files.differing_folder
        self._in_tree = reader.read(files.tree_names, folder) if folder else None
        self._origins = header.origins(records, list(self._declared.values())) if records else None
        self._included = cache(self._include)
        self._lowerings = Lowerings(
            reader, list(self._declared.values()), lambda each: self._included(each.file)
        )
        self._requirement = cache(self._simplify)
        self._flags = cache(self._spell_flags)

    def __iter__(self) -> Iterator[tuple[CIntrinsic, Kin]]:
        for name, declared in ((self._in_tree or {}) | self._declared).items():
            origin = self._origins.get(name) if self._origins else None
            family, kin = (origin and origin.kin) or self._header.kin(name)
            member = self._member(declared)
            member.family, member.origin = family, origin.place if origin else None
            if origin and origin.streaming_requires:
                member.streaming_requires = self._requirement(origin.streaming_requires)[0]
            yield member, kin

    def _member(self, declared: Declared) -> CIntrinsic:
        name, outcomes = declared.name, self._lowerings.outcomes(declared.name)
        best = min(outcomes, key=lambda outcome: outcome.shortfall, default=None)
        alike = self._lowerings.of_builtins(declared)
        asked = [each.call.requires for each in outcomes] or [each.requires for each in declared.overloads]
        requires, features, options = self._requirement(min(asked, key=len))
        compiled, processors = self._checked(name, tuple(self._compilations(declared, outcomes)))
        shown = (self._in_tree or {}).get(name)
        is_lacking = self._in_tree is not None and shown is None
        source = shown or declared
        return CIntrinsic(
            name=name,
            header=self._included(declared.file),
            is_implicit=self._header.is_implicit,
            declarations=tuple(self._declarations(declared)),
            is_macro=declared.is_macro,
            place=None if is_lacking else self._files.place(source.file, source.line),
            difference=self._difference(name),
            requires=self._header.widened(requires, name, [each.declaration for each in declared.overloads]),
            features=features,
            flags=self._flags(replace(best.setup if best else self._workshop.setups[0], features=options)),
            processors=processors,
            documentation=documentation(self._files.lines(source.file, bool(shown)), source.line)
            if source.file and not self._header.table
            else None,
            builtins=declared.builtins,
            intrinsics=tuple(
                dict.fromkeys(each for found in (*outcomes, *alike) for each in found.intrinsics)
            ),
            ir=best.ir if best else "",
            compiled=compiled,
            compiled_as=alike[0].call.name if alike and not outcomes else "",
            timed=self._timed(outcomes),
        )

    def _include(self, file: str) -> str:
        text = "\n".join(self._files.lines(file, file not in self._files.names)) if file else ""
        return self._header.included_for(file, text)

    def _declarations(self, declared: Declared) -> Iterator[Declaration]:
        """A macro's result defaults to void, which holds only if clang accepts the call."""
        is_accepted = any(outcome.ir for outcome in self._lowerings.outcomes(declared.name))
        for overload in declared.overloads:
            found = self._lowerings.declaration(declared.name, overload)
            if declared.is_macro:
                is_known = found.returns != UNKNOWN_TYPE and (is_accepted or found.returns != "void")
                returns = self._header.public_type(found.returns) if is_known else ""
                found = structs.replace(found, returns=returns)
            yield found

    def _compilations(self, declared: Declared, outcomes: Sequence[Outcome]) -> Iterator[Compilation]:
        for outcome in (each for each in outcomes if not is_missed(each.compilation.error)):
            instance = ", ".join(outcome.call.declaration.types) if len(declared.overloads) > 1 else ""
            yield structs.replace(outcome.compilation, instance=instance)

    def _difference(self, name: str) -> str:
        clang = f"clang {self._compiler.clang.tool.version}"
        if (
            self._origins is not None
            and name not in self._origins
            and not self._header.recordless.match(name)
        ):
            return f"{clang} declares it, but no record of the tree's {self._header.table} makes it."
        if self._in_tree is None:
            return ""
        own, other = self._declared.get(name), self._in_tree.get(name)
        if own is None:
            return f"The tree's header declares it, but that of {clang} does not, so it is not compiled."
        if other is None:
            return f"{clang} declares it, but the tree's header does not."
        if _types(own) == _types(other):
            return ""
        texts = "; ".join(overload.declaration.text(name) for overload in other.overloads[:3])
        return (
            f"This is what {clang} declares. The tree's header has {'a macro' if other.is_macro else texts}."
        )

    def _simplify(self, requires: str) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
        """The requirement without what its other parts imply; one way to meet it; and all to turn on."""
        machine, condition = self._workshop.machine, parse_requirement(requires)
        parts = condition.parts if condition.operator == "all_of" else (condition,)
        plain = self._compiler.fewest([part.feature for part in parts if part.feature])
        choices = (written(part) for part in parts if part.parts and not part.holds(machine.closure(plain)))
        permissions = self._compiler.language.permissions.intersection(plain)
        simple = together((*(name for name in plain if name not in permissions), *choices))
        features = self._compiler.fewest(to_add(parse_requirement(simple), ()) or ())
        return simple, features, (*features, *sorted(permissions))

    def _spell_flags(self, setup: Setup) -> tuple[str, ...]:
        language = self._compiler.language
        features = tuple(name for name in setup.features if name not in language.fixed_features)
        options = (
            self._compiler.target_options(replace(setup, features=features, switches=())) if features else []
        )
        return tuple(self._header.flags(language.advice(options)))

    def _checked(
        self, name: str, compiled: tuple[Compilation, ...]
    ) -> tuple[tuple[Compilation, ...], tuple[str, ...] | None]:
        """Where no feature turns it on, only its code tells which processors have it."""
        if self._workshop.backend.adds_features:
            return compiled, None
        findings = compiled_findings(self._workshop, C_INTRINSIC, name, compiled)
        return next((each.compilations, each.processors) for each in findings if isinstance(each, Compiled))

    def _timed(self, outcomes: Sequence[Outcome]) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Of its first declaration. The time of a function that it calls is not known."""
        own = [each.compilation for each in outcomes if each.call.declaration == outcomes[0].call.declaration]
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for code in (each for each in reversed(own) if not each.calls):
            for line in (line for line in code.instructions if line.mnemonic in code.operations):
                found[line.mnemonic].update(
                    dict.fromkeys(self._header.timed_records(line, code.instructions))
                )
        return tuple((mnemonic, tuple(records)) for mnemonic, records in found.items())[:_MOST_TIMED]


def _types(declared: Declared) -> set[tuple[str, ...]]:
    return {(each.declaration.returns, *each.declaration.types) for each in declared.overloads}
