"""The targets that need only a few words."""

from collections.abc import Iterator, Sequence

from webref.compiler.clang.targets.dialect import Dialect
from webref.compiler.targets.backend import Setup


class PowerPc(Dialect):
    def advice(self, options: Sequence[str]) -> list[str]:
        return list(options)


class LoongArch(Dialect):
    def processor_options(self, setup: Setup) -> list[str]:
        """Clang has its own name for the baseline."""
        return [f"-march={'loongarch64' if setup.cpu.startswith('generic') else setup.cpu}"]

    def advice(self, options: Sequence[str]) -> list[str]:
        return list(options[1:])


class WebAssembly(Dialect):
    pass


class Mips(Dialect):
    cpu_option = "-march"


class SystemZ(Dialect):
    cpu_option = "-march"

    def spellings(self, setup: Setup) -> Iterator[list[str]]:
        yield from ()
