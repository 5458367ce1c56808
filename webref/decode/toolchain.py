"""What LLVM's tools need to be told about a target, and how its assembly is written. No record says it."""

import re
from collections.abc import Collection, Sequence

from webref.decode.modes import Mode
from webref.pastes.pasted import Conventions


class Toolchain:
    """Features are written as in -mattr. Those that a snapshot's LLVM lacks are left out."""

    elf_machine = 0  # e_machine
    pastes = Conventions()
    # A number's size in bytes, with the directive that writes an instruction of that size.
    directives: Sequence[tuple[int, str]] = ((4, ".long"), (2, ".short"), (1, ".byte"))
    syntaxes: Sequence[str] = ()  # where there is a choice; in the order of LLVM's variants

    # Reading.
    reading_features = ""  # assumed where neither a processor nor features are given
    lead_in = b""  # what llvm-objdump expects before a function's first instruction

    # Writing.
    comment = "#"
    separators = ";"  # the characters that start another statement
    is_algebraic = False  # instructions are written as in `r0 = r1`
    has_packets = False
    endings: re.Pattern[str] | None = None  # what is joined to a mnemonic, such as a condition
    instruction_directives: Collection[str] = ()  # those that write one instruction, and can do nothing else
    preamble: Sequence[str] = ()
    assembler_options: Sequence[str] = ()
    assembler_checks_features = True
    final_error: re.Pattern[str] | None = None  # one that no other mode will mend

    def __init__(self, elf_machine: int = 0) -> None:
        """For a target that needs to say no more."""
        self.elf_machine = elf_machine or self.elf_machine

    def triple(self, mode: Mode, features: Collection[str]) -> str:
        return mode.triple

    def directives_in(self, mode: Mode) -> Sequence[tuple[int, str]]:
        return self.directives

    def disassembler_features(self, mode: Mode) -> str:
        """What llvm-objdump takes from an object's header, and llvm-mc must be told."""
        return ""

    def can_disassemble(self, features: Collection[str]) -> bool:
        return True

    def assumed_for_reading(self, given: Collection[str]) -> str:
        """The features to add where no processor is named. `given` are the user's, with all they imply."""
        return "" if given else self.reading_features

    def assumed_for_writing(self, given: Collection[str]) -> Sequence[str]:
        """Likewise, but as choices to try in turn."""
        return ("",)

    def can_combine(self, features: Collection[str]) -> bool:
        """False where webref must not add features that lead to these, as the assembler would go wrong."""
        return True

    def prerequisite(self, error: str) -> str:
        """The feature that llvm-mc asks for when it refuses another that does not imply it."""
        return ""

    def can_have_target(self, instruction: str) -> bool:
        """False where llvm-objdump names a symbol after an operand that is no address."""
        return True

    def mode_of(self, listing: str) -> str:
        """The name of the mode that its text shows, if any, where the records cannot tell."""
        return ""

    def syntax_options(self, syntax: str) -> Sequence[str]:
        """For llvm-objdump."""
        return ()

    def syntax_directives(self, syntax: str) -> Sequence[str]:
        """For llvm-mc."""
        return ()

    def syntax_of(self, statement: str, registers: Collection[str]) -> str:
        """Empty where the text would do for any."""
        return ""

    def switch_to(self, cpu: str, features: Collection[str]) -> Sequence[str]:
        """Lines that make llvm-mc assemble for this processor, which saves a run; none where it cannot."""
        return ()

    def as_one_statement(self, line: str) -> str:
        """Joins what is written as two statements and is one instruction."""
        return line
