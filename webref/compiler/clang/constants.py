"""Makes calls legal by asking clang which arguments must be constants, and which values they can have."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from msgspec import structs

from webref.compiler.clang.c_types import with_standard_names
from webref.compiler.clang.calls import UNKNOWN_TYPE, Call
from webref.compiler.clang.driver import Clang

T = TypeVar("T")

# 8 is X86's rounding to nearest, which comes before 4, "as the control register says". 90 is a rotation.
_OTHER_VALUES = ("0", "1", "8", "4", "2", "90", "16", "48")
_TOO_LARGE = "100000"
_NUMBER = re.compile(
    r"(?:const |unsigned |signed |long )*"
    r"(?:int|long|short|char|unsigned|float|double|_Bool|bool|enum \w+|u?int\d+_t|size_t|__tile|_MM_\w+_ENUM)"
)
_NOT_CONSTANT = re.compile(r"constant (?:integer|expression)|integer constant|must be constant")
_RANGE = re.compile(rf"argument value {_TOO_LARGE} is outside the valid range \[(-?\d+), (-?\d+)\]")
_RULE = re.compile(r"argument (?:should|must) be (?!a constant)(.*)")
_RESULT = re.compile(r"initializing 'struct result' with an expression of incompatible type '(.*?)'")


@dataclass(frozen=True)
class Prober:
    """`arguments` enable every feature that the calls' declarations depend on."""

    clang: Clang
    arguments: Sequence[str]
    remedy: Callable[[Call, str], Call | None]  # mends a call, given clang's complaint
    first_value: str  # to try for a constant

    def legal(self, calls: Sequence[Call]) -> list[Call]:
        """A call that cannot be made legal comes back as near to it as it got."""
        found = [self._completed(call) for call in calls]
        errors = self._errors(dict(enumerate(found)))
        errors = self._retried(found, self._mended(found, errors), errors)
        unsure = {
            at: call
            for at, call in enumerate(found)
            if any(map(_NOT_CONSTANT.search, errors.get(at, ()))) or call.values.keys() & _numbers(call)
        }
        errors = self._retried(found, self._with_constants(unsure), errors)
        errors = self._retried(found, self._mended(found, errors), errors)
        for at, call in self._with_other_values({at: found[at] for at in errors}).items():
            found[at] = call
        return self._with_results(self._with_ranges(found))

    def _completed(self, call: Call) -> Call:
        return call.passing({at: self.first_value for at in _constants(call) if at not in call.values})

    def _mended(self, calls: list[Call], errors: dict[int, list[str]]) -> dict[int, Call]:
        return {at: mended for at, said in errors.items() if (mended := self.remedy(calls[at], said[0]))}

    def _retried(
        self, found: list[Call], changed: dict[int, Call], errors: dict[int, list[str]]
    ) -> dict[int, list[str]]:
        for at, call in changed.items():
            found[at] = call
        return {at: said for at, said in errors.items() if at not in changed} | self._errors(changed)

    def _with_constants(self, calls: dict[int, Call]) -> dict[int, Call]:
        """Clang does not say which argument it means, so each number in turn is the only variable one."""
        trials = {
            (at, position): _varying(call, position)
            for at, call in calls.items()
            for position in _numbers(call)
        }
        found = dict(calls)
        for (at, position), said in self._errors(trials).items():
            if any(map(_NOT_CONSTANT.search, said)):
                found[at] = _described(found[at], position, is_constant=True)
        return {at: self._completed(call) for at, call in found.items()}

    def _with_other_values(self, calls: dict[int, Call]) -> dict[int, Call]:
        trials = {
            (at, number): call.passing(values)
            for at, call in calls.items()
            for number, values in enumerate(_alternatives(_constants(call)))
        }
        refused = self._errors(trials)
        return {key[0]: call for key, call in reversed(trials.items()) if key not in refused}

    def _with_ranges(self, calls: list[Call]) -> list[Call]:
        trials = {
            (at, position): call.passing({position: _TOO_LARGE})
            for at, call in enumerate(calls)
            for position in _constants(call)
        }
        for (at, position), said in self._errors(trials).items():
            if bounds := next(filter(None, map(_RANGE.search, said)), None):
                calls[at] = _described(calls[at], position, range=(int(bounds[1]), int(bounds[2])))
            elif rule := _RULE.search(said[0]):
                calls[at] = _described(calls[at], position, rule=rule[1])
        return calls

    def _with_results(self, calls: list[Call]) -> list[Call]:
        """Clang names an expression's type when it refuses to turn it into a structure."""
        unknown = {at: call for at, call in enumerate(calls) if call.declaration.returns == UNKNOWN_TYPE}
        errors = self._errors(unknown, "struct result { int none; } result = ")
        for at, call in unknown.items():
            named = next(filter(None, map(_RESULT.search, errors.get(at, ()))), None)
            declaration = structs.replace(
                call.declaration, returns=with_standard_names(named[1]) if named else "void"
            )
            calls[at] = replace(call, declaration=declaration)
        return calls

    def _errors(self, calls: dict[T, Call], before: str = "") -> dict[T, list[str]]:
        """Of the calls that have any."""
        head = list(dict.fromkeys(line for call in calls.values() for line in call.head))
        lines = [
            f"{call.heading('void', f'probe_{number}')} {{ {_probed(call, before)}; }}"
            for number, call in enumerate(calls.values())
        ]
        said = self.clang.errors(self.arguments, head, lines)
        return {key: errors for key, errors in zip(calls, said, strict=True) if errors}


def _probed(call: Call, before: str) -> str:
    """On one line, by which its errors are found."""
    return before + call.expression if before else call.statement.replace("\n", "").removesuffix(";")


def _constants(call: Call) -> list[int]:
    return [at for at, parameter in enumerate(call.declaration.parameters) if parameter.is_constant]


def _numbers(call: Call) -> list[int]:
    types = call.declaration.types
    return [at for at, name in enumerate(types) if _NUMBER.fullmatch(name) and at not in _constants(call)]


def _varying(call: Call, position: int) -> Call:
    """The casts keep an overloaded name from being ambiguous."""
    values = {at: f"({call.declaration.types[at]})1" for at in _numbers(call)} | dict(call.values)
    del values[position]
    return replace(call, values=values)


def _alternatives(positions: Sequence[int]) -> Iterator[dict[int, str]]:
    """One value changed; then all; then all different, as tiles must be."""
    yield from ({at: value} for value in _OTHER_VALUES for at in positions)
    if len(positions) > 1:
        yield from (
            dict.fromkeys(positions, "0") | {at: value} for value in _OTHER_VALUES for at in positions
        )
        yield {at: str(number) for number, at in enumerate(positions)}


def _described(call: Call, position: int, **traits: object) -> Call:
    parameters = list(call.declaration.parameters)
    parameters[position] = structs.replace(parameters[position], **traits)
    return replace(call, declaration=structs.replace(call.declaration, parameters=tuple(parameters)))
