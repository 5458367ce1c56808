"""What a target can say about its C. Where it says nothing, builtins are called as they are declared."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import ClassVar

from webref.compiler.clang.calls import Call
from webref.compiler.clang.headers.header import Header
from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop


class CLanguage:
    headers: Sequence[Header] = ()
    cpu_option = "-mcpu"
    microsoft_triple = ""  # for the builtins that only Microsoft's dialect of C has
    # Features that come with the triple or the processor, and that no flag adds.
    fixed_features: frozenset[str] = frozenset({"32bit", "64bit"})
    permissions: frozenset[str] = frozenset()  # features that are flags only, and no part of a processor
    forgotten_features: frozenset[str] = frozenset()  # that GPUs have, though clang gives them to none
    opencl_processors: Sequence[str] = ()  # by default the oldest
    opencl_options: Sequence[str] = ()
    first_constant = "1"  # 0 would turn many shifts and shuffles into no code at all
    general_constants: Sequence[str] = ()  # to try where the first gives another instruction than its own
    # By a pattern for names, arguments that Clang's own checks would not lead to; -1 is the last.
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {}
    # The types of builtins that accept many, and of macros whose expansion does not show the right ones.
    prototypes: ClassVar[Mapping[str, str]] = {}

    def __init__(self, workshop: Workshop) -> None:
        self.workshop = workshop
        self.machine = workshop.machine

    def processor_options(self, setup: Setup) -> list[str]:
        return [f"{self.cpu_option}={setup.cpu}"]

    def spellings(self, setup: Setup) -> Iterator[list[str]]:
        """Ways to name the processor and its added features as users do. Clang is asked which one works."""
        yield [*self.processor_options(setup), *(f"-m{name}" for name in (*setup.switches, *setup.features))]

    def advice(self, options: Sequence[str]) -> list[str]:
        """Of the options that chose a baseline and added features, those that a user needs."""
        return [option for option in options if not option.startswith(f"{self.cpu_option}=")]

    def can_add(self, setup: Setup, features: Collection[str]) -> bool:
        """False where clang would take the features for this processor, and then not use them."""
        return True

    def is_worth_trying(self, call: Call, setup: Setup) -> bool:
        return True

    def other_setups(self, setup: Setup) -> list[Setup]:
        """What else to try where a call cannot be compiled with `setup`."""
        return self.workshop.backend.fallbacks("", setup)

    def requirement(self, text: str) -> str:
        """Without the features that say nothing to a user."""
        return text

    def prepared(self, call: Call) -> Call:
        count = len(call.declaration.parameters)
        for pattern, values in self.values.items():
            if re.search(pattern, call.name):
                return call.passing({at % count: text for at, text in values.items() if -count <= at < count})
        return call

    def opencl_setups(self) -> list[Setup]:
        """Those that get OpenCL's long builtins too. Only the first gets all common overloads."""
        by_cpu = {setup.cpu: setup for setup in self.workshop.setups}
        chosen = [cpu for cpu in self.opencl_processors if cpu in by_cpu] or list(by_cpu)[:1]
        return [
            by_cpu[cpu] for cpu in dict.fromkeys((*chosen, *self.workshop.extra_processors)) if cpu in by_cpu
        ]

    def in_opencl(self, call: Call) -> Call:
        """An OpenCL builtin's call, with what it takes around it to get its usual code."""
        return call

    def is_named_after(self, builtin: str, mnemonic: str) -> bool:
        return mnemonic in builtin

    def remedy(self, call: Call, error: str) -> Call | None:
        """The call as it must be written to avoid one of Clang's errors."""
        return None
