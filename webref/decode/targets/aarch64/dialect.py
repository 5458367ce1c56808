"""AArch64: vector registers and their lists."""

import re
from collections.abc import Collection, Sequence

from webref.decode.dialect import Dialect
from webref.decode.match import Match
from webref.decode.modes import Mode
from webref.decode.targets.aarch64.immediates import immediate, shifted_register
from webref.decode.toolchain import Toolchain
from webref.model.encodings.formats import Row

_ELEMENT = re.compile(r"print(?:SVERegOp|PredicateAsCounter)<(?:'(\w)'|0)?>")
_LIST = re.compile(r"printTypedVectorList<(\d+), ?'(\w)'>")
# Classes whose field is the number of the first of some neighbouring registers.
_LIST_LENGTHS = {"FPR64": 1, "FPR128": 1, "ZPR": 1, "ZPR2": 2, "ZPR3": 3, "ZPR4": 4} | {
    letter * length: length for letter in "DQ" for length in (2, 3, 4)
}


class _Toolchain(Toolchain):
    elf_machine = 183
    directives = ((4, ".inst"), (1, ".byte"))
    reading_features = "+all"
    comment = "//"

    def assumed_for_writing(self, given: Collection[str]) -> Sequence[str]:
        return ("", "+all") if given else ("+all",)

    def switch_to(self, cpu: str, features: Collection[str]) -> Sequence[str]:
        # The nop takes up a `movprfx` that ended the lines before. `.cpu` acts only with an extension.
        return "nop", f".cpu {cpu}+fp"


class AArch64(Dialect):
    modes = (Mode("a64", triple="aarch64", listed_as="aarch64|arm64"),)
    toolchain = _Toolchain()
    example_line = "ldp x29, x30, [sp], #16"
    example = "a9bf7bfd 8b020020 d65f03c0"
    number_prefix = "#"

    def precedence(self, row: Row, knows_features: bool) -> tuple[int, ...]:
        return self.table.namespaces[row.namespace] == "Fallback", -int(row.mask, 16).bit_count()

    def accepts(self, match: Match) -> bool:
        is_range_prefetch = match.row.name.startswith("PRFMro") and match.values["Rt"] >= 24
        return not is_range_prefetch and super().accepts(match)

    def operand(self, match: Match, name: str) -> str | None:
        kind = match.type(name)
        if kind.print_method in ("printShiftedRegister", "printExtendedRegister"):
            return shifted_register(match, self.register(match, "Rm"))
        if not kind.register_class:
            return immediate(match, name)
        if listed := _LIST.fullmatch(kind.print_method):
            return _register_list(match, name, listed[1].lstrip("0") + listed[2])
        register = self.register(match, name)
        if register and kind.print_method == "printVRegOperand":
            return f"v{register[1:]}"
        if register and (element := _ELEMENT.fullmatch(kind.print_method)):
            return f"{register}.{element[1]}" if element[1] else register
        return super().operand(match, name)


def _register_list(match: Match, name: str, shape: str) -> str | None:
    kind, first = match.type(name), match.values.get(match.holder(name))
    length = _LIST_LENGTHS.get(kind.register_class)
    if length is None or first is None or kind.encoder_method:
        return None
    letter = "z" if kind.register_class.startswith("Z") else "v"
    names = [f"{letter}{(first + at) % 32}.{shape}" for at in range(length)]
    is_range = letter == "z" and length > 2 and first + length <= 32
    return f"{{ {names[0]} - {names[-1]} }}" if is_range else f"{{ {', '.join(names)} }}"


DIALECTS = {"AArch64": AArch64}
