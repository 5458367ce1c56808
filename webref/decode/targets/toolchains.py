"""What LLVM's tools need to be told about the targets of plain.py."""

from collections.abc import Collection, Sequence

from webref.decode.modes import Mode
from webref.decode.toolchain import Toolchain
from webref.pastes.pasted import Conventions


class Avr(Toolchain):
    elf_machine = 83
    pastes = Conventions(word_size=2)
    directives = ((2, ".short"), (1, ".byte"))
    reading_features = "+avr6"
    comment, separators = ";", "$"

    def assumed_for_writing(self, given: Collection[str]) -> Sequence[str]:
        return ("",) if given else (self.reading_features,)


class Hexagon(Toolchain):
    elf_machine = 164
    reading_features = "+v68,+hvxv68,+hvx-length128b"
    comment, separators = "//", ";{}"
    is_algebraic = has_packets = True

    def assumed_for_writing(self, given: Collection[str]) -> Sequence[str]:
        return "", self.reading_features


class Lanai(Toolchain):
    elf_machine = 244
    comment = "!"


class LoongArch(Toolchain):
    elf_machine = 258

    def triple(self, mode: Mode, features: Collection[str]) -> str:
        return "loongarch32" if "32bit" in features else mode.triple


class Msp430(Toolchain):
    elf_machine = 105
    pastes = Conventions(word_size=2)
    directives = ((2, ".short"), (1, ".byte"))
    comment, separators = ";", "{"


class Sparc(Toolchain):
    elf_machine = 2
    comment = "!"

    def triple(self, mode: Mode, features: Collection[str]) -> str:
        return "sparcv9" if "v9" in features and mode.order.is_big_endian else mode.triple

    def assumed_for_writing(self, given: Collection[str]) -> Sequence[str]:
        return "", "+v9"


class SystemZ(Toolchain):
    elf_machine = 22

    def switch_to(self, cpu: str, features: Collection[str]) -> Sequence[str]:
        return (f".machine {cpu}",)


class VectorEngine(Toolchain):
    elf_machine = 251
    pastes = Conventions(has_words=False)
    directives = ((8, ".quad"), (1, ".byte"))


class WebAssembly(Toolchain):
    pastes = Conventions(has_words=False)
    directives = ((1, ".int8"),)
    lead_in = b"\x01\x00"  # a function's size, and its number of locals
    assembler_options = ("--no-type-check",)
