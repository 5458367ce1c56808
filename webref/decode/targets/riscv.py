"""RISC-V: register names of the ABI, the length in the lowest bits, and its kinds of immediate."""

import re
from collections.abc import Collection, Sequence

from webref.decode.dialect import Dialect
from webref.decode.match import Match
from webref.decode.modes import Mode
from webref.decode.packed import PackedField, in_a_row, unpacked
from webref.decode.toolchain import Toolchain

_IMMEDIATE = re.compile(r"decode([SU])Imm(?:NonZero)?Operand(AndLsl1)?<\d+>")
_NUMBER_PRINTERS = ("printOperand", "printBranchOperand")
_ROUNDING_MODES = {0: "rne", 1: "rtz", 2: "rdn", 3: "rup", 4: "rmm", 7: "dyn"}
_GROUPINGS = {0: "m1", 1: "m2", 2: "m4", 3: "m8", 5: "mf8", 6: "mf4", 7: "mf2"}
_ALTERNATIVE_FORMATS = 22  # from this release, C++ prints a vector type's bit 8 as the features allow
_RV64, _RV32 = frozenset({"64bit"}), frozenset({"32bit"})
_EXTENSION = re.compile(r"[a-z]|[sxz][a-z0-9]+")
# By bits 6 to 2 of an instruction whose lowest two are 11.
_MAJOR_OPCODES = (
    *("LOAD", "LOAD-FP", "custom-0", "MISC-MEM", "OP-IMM", "AUIPC", "OP-IMM-32", "48-bit"),
    *("STORE", "STORE-FP", "custom-1", "AMO", "OP", "LUI", "OP-32", "64-bit"),
    *("MADD", "MSUB", "NMSUB", "NMADD", "OP-FP", "OP-V", "custom-2", "48-bit"),
    *("BRANCH", "JALR", "reserved", "JAL", "SYSTEM", "OP-VE", "custom-3", "80-bit and longer"),
)


class _Toolchain(Toolchain):
    elf_machine = 243
    reading_features = (
        "+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbc,+zbs,+zcb,+zfa,+zfh,+zicond,+zicsr,+zifencei,"
        "+zicbom,+zicbop,+zicboz,+zihintntl,+zihintpause"
    )
    preamble = (".option push",)  # for `switch_to` to return to
    instruction_directives = (".insn",)

    def prerequisite(self, error: str) -> str:
        found = re.search(r"' requires '(\w+)'", error)
        return found[1] if found else ""

    def switch_to(self, cpu: str, features: Collection[str]) -> Sequence[str]:
        added = (f"+{name}" for name in sorted(features) if _EXTENSION.fullmatch(name))
        return ".option pop", ".option push", f".option arch, {', '.join(added) or '+i'}"


class Riscv(Dialect):
    modes = (
        Mode(
            "rv64",
            on=_RV64,
            off=_RV32,
            needs="64bit",
            invoked_by="^riscv64",
            triple="riscv64",
            listed_as="64-.*riscv",
        ),
        Mode(
            "rv32",
            on=_RV32,
            off=_RV64,
            barred_by="64bit",
            invoked_by="^riscv32",
            triple="riscv32",
            listed_as="32-.*riscv",
        ),
    )
    example = "1141 00a58533 8082"
    example_line = "th.addsl a0, a1, a2, 2"
    toolchain = _Toolchain()
    uses_other_register_names = True

    @staticmethod
    def opcode_name(field: str, value: int, width: int) -> str:
        return _MAJOR_OPCODES[value >> 2] if width == 7 and "opc" in field.lower() and value & 3 == 3 else ""

    def packed(self, match: Match) -> list[PackedField]:
        pieces = in_a_row(("vlmul", 3), ("vsew", 3), ("vta", 1), ("vma", 1))
        types = (name for name in match.values if match.type(name).print_method == "printVTypeI")
        return [unpacked(name, match.values[name], "a vector type", pieces) for name in types]

    def unknown_size(self, data: bytes, mode: Mode, smallest: int) -> int:
        return 4 if data[0] & 3 == 3 else 2

    def accepts(self, match: Match) -> bool:
        zeros = (name for name, value in match.values.items() if not value)
        return super().accepts(match) and not any(
            "NonZero" in match.type(name).decoder_method for name in zeros
        )

    def operand(self, match: Match, name: str) -> str | None:
        kind, value = match.type(name), match.values.get(name)
        if value is None:
            return super().operand(match, name)
        if (immediate := _IMMEDIATE.fullmatch(kind.decoder_method)) and kind.print_method in _NUMBER_PRINTERS:
            return str((match.signed(name) if immediate[1] == "S" else value) << bool(immediate[2]))
        if kind.decoder_method == "decodeCLUIImmOperand":
            return str(match.signed(name) & 0xFFFFF)
        match kind.print_method:
            case "printVMaskReg":
                return "" if value else ", v0.t"
            case "printZeroOffsetMemOp" if register := self.register(match, name):
                return f"({register})"
            case "printFRMArg" | "printFRMArgLegacy" if value in _ROUNDING_MODES:
                return _rounding(match, kind.print_method, value)
            case "printFenceArg":
                return "".join(letter for at, letter in enumerate("iorw") if value & 8 >> at) or "0"
            case "printVTypeI":
                return (
                    None if value >> 8 == 1 and match.release >= _ALTERNATIVE_FORMATS else _vector_type(value)
                )
        return super().operand(match, name)


def _rounding(match: Match, method: str, value: int) -> str:
    """Older LLVM has the comma in the syntax."""
    if match.table.syntaxes[match.row.syntax].rpartition("$")[0].endswith(" "):
        return _ROUNDING_MODES[value]
    return "" if method.endswith("Legacy") and not value else f", {_ROUNDING_MODES[value]}"


def _vector_type(value: int) -> str:
    grouping, width = _GROUPINGS.get(value & 7), 8 << (value >> 3 & 7)
    if grouping is None or width > 64 or value > 0xFF:
        return str(value)
    return f"e{width}, {grouping}, {'ta' if value & 0x40 else 'tu'}, {'ma' if value & 0x80 else 'mu'}"


DIALECTS = {"RISCV": Riscv}
