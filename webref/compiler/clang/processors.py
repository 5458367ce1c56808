"""What clang gives each processor. It has lists of its own, which differ from the records' in places."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from webref.compiler.clang.calls import C
from webref.compiler.clang.compiling import CallCompiler
from webref.compiler.targets.backend import Setup
from webref.model.intrinsics.intrinsic import Builtin
from webref.store.facts import Facts

_FEATURES = re.compile(r'"target-features"="([^"]*)"')
_MARKS = re.compile(r'^@marks = .* c"([01]*)\\00"', re.MULTILINE)


@dataclass(frozen=True)
class _Answer:
    switches: Sequence[str]  # features, each after its + or -
    marks: str  # a 1 for each builtin that it has


class ClangProcessors:
    """A processor that clang does not know is left out."""

    def __init__(self, compiler: CallCompiler) -> None:
        self._compiler, self._workshop = compiler, compiler.workshop
        builtins = Facts(self._workshop.catalog).all(Builtin, self._workshop.unit.name)
        self._positions = {name: at for at, name in enumerate(sorted(each.name for each in builtins))}

    @cached_property
    def features(self) -> dict[str, frozenset[str]]:
        """The records decide only on those that clang names for no processor, such as X86's `64bit`."""
        named = {each[1:] for own in self._answers.values() for answer in own for each in answer.switches}
        return {
            cpu: (self._workshop.features(self._workshop.backend.setup(cpu)) - named)
            | {each[1:] for each in own[0].switches if each[0] == "+"}
            for cpu, own in self._answers.items()
        }

    def offering(self, builtin: str) -> frozenset[str]:
        """Those for which `__has_builtin` holds, in any of their modes."""
        at = self._positions[builtin]
        return frozenset(cpu for cpu, own in self._answers.items() if any(a.marks[at] == "1" for a in own))

    @cached_property
    def _answers(self) -> dict[str, list[_Answer]]:
        """For each of a processor's modes, the usual one first."""
        marks = (f'#if __has_builtin({name})\n"1"\n#else\n"0"\n#endif\n' for name in self._positions)
        source = f'char marks[] = ""\n{"".join(marks)};\nvoid function(void) {{}}\n'
        backend, found = self._workshop.backend, {}
        for cpu in self._workshop.machine.processors:
            usual = backend.setup(cpu)
            narrower = (each for each in self._compiler.language.other_setups(usual) if each.cpu == cpu)
            if first := next(filter(None, (self._ask(each, source) for each in (usual, *narrower))), None):
                others = (self._ask(each, source) for each in backend.other_modes(usual))
                found[cpu] = [first, *filter(None, others)]
        return found

    def _ask(self, setup: Setup, source: str) -> _Answer | None:
        arguments = [*self._compiler.arguments(setup, C), "-w", "-S", "-emit-llvm", "-o", "-", "-"]
        module = self._compiler.clang.ask(arguments, source).stdout
        marks, features = _MARKS.search(module), _FEATURES.search(module)
        return _Answer(features[1].split(",") if features else (), marks[1]) if marks else None
