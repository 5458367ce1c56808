"""Has clang read a header, once for each set of features that makes it declare other names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from webref.catalog.builtins.signatures import split_prototype
from webref.compiler.clang.c_types import prototype_of, with_standard_names
from webref.compiler.clang.calls import UNKNOWN_TYPE
from webref.compiler.clang.compiling import CallCompiler, raw_features
from webref.compiler.clang.headers import macros
from webref.compiler.clang.headers.functions import DUMPING, Function, read_functions
from webref.compiler.clang.headers.header import Declared, Header, Overload, Variant
from webref.compiler.clang.headers.macros import Macro
from webref.compiler.targets.backend import Setup
from webref.model.intrinsics.calls import Declaration, Parameter
from webref.model.intrinsics.intrinsic import Builtin, feature_names
from webref.model.intrinsics.requirements import together
from webref.model.records.record import RecordSet
from webref.store.facts import Facts

_DEEPEST_CALL = 8
_COUNTER = re.compile(r"(?<=\d)_\d+$")  # that a generator adds to keep nested macros' names apart
_CALLED = re.compile(r"\b(?!__builtin_bit_cast)([A-Za-z_]\w*) ?\(")


class _Sighting(NamedTuple):
    name: str
    overload: Overload
    triple: str


class HeaderReader:
    def __init__(self, compiler: CallCompiler, header: Header, records: RecordSet | None) -> None:
        self.compiler, self.header, self.records = compiler, header, records
        self._workshop = workshop = compiler.workshop
        self.builtins = {each.name: each for each in Facts(workshop.catalog).all(Builtin, workshop.unit.name)}
        self._checking = raw_features(header.checking_features(workshop.machine, records))

    def setups(self, variant: Variant) -> list[Setup]:
        """For each width. A GPU's features come with the processor, so the latest has the most."""
        backend = self._workshop.backend
        usual = self._workshop.setups[0 if backend.adds_features else -1]
        own = backend.setup(variant.cpu) if variant.cpu in self._workshop.machine.processors else usual
        return [own, *(self.compiler.language.other_setups(own) if self.header.has_widths else ())]

    def arguments(self, variant: Variant, setup: Setup) -> tuple[str, ...]:
        requires = self.compiler.language.requirement(variant.requires)
        featured = self.compiler.with_features(setup, requires) or setup
        return *self.compiler.arguments(featured, self.header.options), *self._checking

    def read(self, files: Sequence[str], folder: Path | None = None) -> dict[str, Declared]:
        """The public names in those files. `folder` holds headers to read in place of clang's own."""
        found: dict[str, Declared] = {}
        sightings: dict[tuple[object, ...], list[_Sighting]] = defaultdict(list)
        for variant in self.header.variants:
            for width, setup in enumerate(self.setups(variant)):
                for each in _Reading(self, variant, setup, folder).declared(files):
                    found.setdefault(each.name, replace(each, overloads=[]))
                    for overload in each.overloads:
                        # Where each width has its own definition, the usual one stands for both.
                        types = () if self.header.has_widths else overload.declaration.types
                        sightings[each.name, *types].append(
                            _Sighting(each.name, replace(overload, width=width), setup.triple)
                        )
        for seen in sightings.values():
            found[seen[0].name].overloads.append(self._gated(seen))
        found |= {each.name: each for each in self._undeclared()}
        for overloads in (each.overloads for each in found.values() if len(each.overloads) > 1):
            overloads.insert(0, overloads.pop(overloads.index(min(overloads, key=self.header.oddity))))
        return found

    def _gated(self, seen: Sequence[_Sighting]) -> Overload:
        """With what it takes to have the header declare it."""
        machine, first = self._workshop.machine, seen[0]
        ways = {each.overload.variant.requires: None for each in seen}
        implied = {way: machine.closure(feature_names(way)) for way in ways}
        least = (way for way in ways if not any(implied[other] < implied[way] for other in ways))
        width = "64bit" if "64" in first.triple else "32bit"
        is_bound = self.header.has_widths and all(each.triple == first.triple for each in seen)
        widths = [width] if is_bound and width in machine.features else []
        parts = ("|".join(least), first.overload.requires, self.header.requirement(first.name), *widths)
        return replace(first.overload, requires=together(parts))

    def _undeclared(self) -> Iterator[Declared]:
        spelled = cache(self.compiler.language.requirement)
        for each in self.header.undeclared(self.records, self._dump) if self.records else ():
            for overload in each.overloads:
                overload.requires = spelled(overload.requires)
            yield each

    def _dump(self, variant: Variant, lines: Sequence[str]) -> str:
        arguments = [
            word.replace("-xc", "-xc++") for word in self.arguments(variant, self.setups(variant)[0])
        ]
        source = "\n".join((*self.header.head(self.header.name), *lines))
        return with_standard_names(self.compiler.clang.ask([*arguments, *DUMPING], source).stdout)


class _Reading:
    """A header as one set of options makes it."""

    def __init__(self, reader: HeaderReader, variant: Variant, setup: Setup, folder: Path | None) -> None:
        self._reader, self._header, self._variant, self._folder = reader, reader.header, variant, folder
        self._arguments = (*reader.arguments(variant, setup), *([f"-I{folder}"] if folder else []))
        self._functions: dict[str, list[Function]] = defaultdict(list)
        for function in read_functions(self._header.with_valid_types(self._ask(DUMPING))):
            self._functions[function.name].append(function)
        self._macros = macros.read_macros(self._ask(macros.LISTING))
        self._reached = cache(self._reach)

    def declared(self, files: Sequence[str]) -> Iterator[Declared]:
        def is_wanted(each: Function | Macro) -> bool:
            return _base_name(each.file) in files and not self._header.private.match(each.name)

        found: dict[str, Declared] = {}
        for name, functions in self._functions.items():
            if own := list(filter(is_wanted, functions)):
                found[name] = self._of_functions(own)
        wanted = list(filter(is_wanted, self._macros.values()))
        called = [macro for macro in wanted if macro.parameters is not None and "..." not in macro.parameters]
        expansions = macros.read_expansions(self._ask(macros.EXPANDING, list(macros.uses(called))))
        usual = self._usual_targets()
        for macro, expansion in zip(called, expansions, strict=False):
            found.setdefault(macro.name, self._of_macro(macro, expansion, usual.get(macro.file, "")))
        for macro in wanted:
            if macro.parameters is None and (other := found.get(macro.text.strip())):
                file = _base_name(macro.file)
                found[macro.name] = replace(other, name=macro.name, is_macro=True, file=file, line=macro.line)
        return iter(found.values())

    def _ask(self, action: Sequence[str], lines: Sequence[str] = ()) -> str:
        source = "\n".join((*self._header.head(self._header.name), *lines, ""))
        run = self._reader.compiler.clang.ask([*self._arguments, *action], source, is_kept=not self._folder)
        return with_standard_names(run.stdout)

    def _of_functions(self, functions: Sequence[Function]) -> Declared:
        """A definition replaces an earlier declaration of the same types."""
        latest = {function.declaration.types: function for function in functions}.values()
        overloads: list[Overload] = []
        builtins: list[str] = []
        for function in latest:
            reached, requires = self._needs(function.callees or (function.builtin,), function.target)
            overloads.append(Overload(function.declaration, requires, self._variant, function.builtin))
            builtins += reached
        first = next(iter(latest))
        return Declared(
            name=first.name,
            overloads=overloads,
            builtins=tuple(dict.fromkeys(builtins)),
            file=_base_name(first.file),
            line=first.line,
        )

    def _of_macro(self, macro: Macro, expansion: str, usual_target: str) -> Declared:
        stated = split_prototype(self._reader.compiler.language.prototypes.get(macro.name, ""))
        parameters = []
        for position, name in enumerate(macro.parameters or ()):
            inferred = macros.parameter_type(expansion, position, self._parameter_type)
            inferred = stated.parameters[position] if stated else inferred
            type_name = inferred or self._header.untyped_parameter(macro.name, position)
            parameters.append(Parameter(self._header.public_type(type_name), _COUNTER.sub("", name)))
        builtins, requires = self._needs(_CALLED.findall(expansion))
        intended = self._reader.compiler.language.requirement(usual_target)
        declaration = Declaration(stated.result if stated else UNKNOWN_TYPE, tuple(parameters))
        overload = Overload(declaration, requires or intended, self._variant, intended=intended)
        file = _base_name(macro.file)
        return Declared(
            name=macro.name,
            overloads=[overload],
            builtins=builtins,
            file=file,
            line=macro.line,
            is_macro=True,
        )

    def _parameter_type(self, callee: str, position: int) -> str | None:
        if functions := self._functions.get(callee):
            types = list(functions[-1].declaration.types)
        else:
            builtin = self._reader.builtins.get(callee)
            prototype = builtin and prototype_of(builtin)
            types = prototype.parameters if prototype else []
        return types[position] if position < len(types) and types[position] != "..." else None

    def _needs(self, callees: Sequence[str], target: str = "") -> tuple[tuple[str, ...], str]:
        """The builtins that those calls lead to, and the features that all on the way ask for."""
        reached = [step for callee in callees for step in self._reached(callee)]
        builtins = tuple(dict.fromkeys(builtin for builtin, _ in reached if builtin))
        requirement = self._reader.compiler.language.requirement
        return builtins, together(map(requirement, dict.fromkeys((target, *(needs for _, needs in reached)))))

    def _reach(self, name: str, depth: int = 0) -> tuple[tuple[str, str], ...]:
        functions = self._functions.get(name, [])
        listed = self._reader.builtins.get(name)
        # A header can define a function under the name of a builtin that only Microsoft's dialect has.
        if name.startswith("__builtin_") or (functions[-1].builtin == name if functions else listed):
            return ((name, listed.features if listed else ""),)
        # Which of several overloads is meant, the name does not tell.
        if len({function.declaration.types for function in functions}) != 1 or depth > _DEEPEST_CALL:
            return ()
        function = functions[-1]
        deeper = (
            step
            for callee in function.callees or (function.builtin,)
            for step in self._reached(callee, depth + 1)
        )
        return ("", function.target), *deeper

    def _usual_targets(self) -> dict[str, str]:
        """The commonest `target` attribute of each file, which its macros need too."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for functions in self._functions.values():
            counts[functions[-1].file][functions[-1].target] += 1
        return {file: counter.most_common(1)[0][0] for file, counter in counts.items()}


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]
