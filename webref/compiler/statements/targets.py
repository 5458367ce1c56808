"""The constraints of the targets whose assemblers llc has."""

import re
from collections.abc import Sequence
from typing import ClassVar

from webref.compiler.statements.rules import CONSTANT, FLOATS, INTEGERS, Binding, Rules, Slot, vector
from webref.compiler.targets.backend import Setup
from webref.model.instructions.instruction import OPERAND_IN_SYNTAX, Token
from webref.model.records.record import Record

_VALUE_TYPE = re.compile(r"(?:\w+<)?(?:v(\d+))?(i|f|bf)(\d+)>?")
# Scalar arithmetic and atomics, whose records give their operands no type.
_FLOAT_OPERATION = re.compile(r"(?!v_|.*_(?:cvt|pk)_).*_(f(?:16|32|64))")
_CONVERTED_TO = re.compile(r"s_cvt_(f\d+)_\w\d+")
_CONVERTED_FROM = re.compile(r"s_cvt_(?:\w\d+|pk_rtz_f16)_(f\d+)")
_ADDRESSES = frozenset({"addr", "vaddr", "saddr", "sbase", "srsrc", "soffset"})


class Amdgpu(Rules):
    constants = (0, 1)
    clobbers: ClassVar[dict[str, str]] = {"SCC": "scc", "VCC": "vcc", "VCC_LO": "vcc"}
    ambient = re.compile(r"FLAT_SCR|.*cnt$")
    mentioned = re.compile(r"EXEC|MODE|M0|SCC|VCC")
    withheld = re.compile(r"V_DUAL_|S_RFE|.*(?:MOVREL|SWAPREL|SET_GPR_IDX|_FORK|_JOIN|_dpp|_sdwa)")
    partly_written = re.compile(r"S_CMOV|V_CVT_PKACCUM")
    answering_later = re.compile(r"(?![SV]_)|S_(?:.*LOAD|.*ATOMIC|MEM|SENDMSG_RTN|GET_BARRIER_STATE)")
    _COMMONEST = ("gfx942", "gfx1100", "gfx1200", "gfx950", "gfx1030", "gfx90a")
    _CONSTRAINTS: ClassVar[dict[str, str]] = {"AGPR|AReg": "a", "VGPR|VReg|VS|AV": "v", "SGPR|SReg": "s"}

    def setups(self) -> list[Setup]:
        backend, own = self.workshop.backend, {setup.cpu: setup for setup in reversed(self.workshop.setups)}
        usual = [own[cpu] for cpu in dict.fromkeys((*self._COMMONEST, *own)) if cpu in own]
        return [*usual, *(other for setup in usual for other in backend.other_modes(setup))]

    def tokens(self, record: Record, written: Sequence[Token]) -> Sequence[Token] | None:
        """Without a suffix, the assembler takes the shortest encoding. An image needs its shape stated."""
        first, *rest = written
        kept = [Token(re.sub(r"_e(?:32|64)\b", "", first.text))]
        for token in rest:
            if token.role != "optional":
                kept.append(token)
            elif token.text.startswith(("dmask", "dim")):
                return None
        return None if any("vcc" in token.text for token in kept) else kept

    def pseudos(self, real: str, features: frozenset[str] | None = None) -> Sequence[str]:
        """From GFX9 on, an access to LDS is a twin that does not read M0."""
        own = super().pseudos(real, features)
        twins = [f"{each}_gfx9" for each in own if self.workshop.machine.mnemonic_of(f"{each}_gfx9")]
        return [*own, *twins] if features is None or "gfx9-insts" in features else own

    def oddness(self, record: Record) -> int:
        return len(re.findall(r"_LDS_|_RTN|_ADDR64|_IDXEN|_BOTHEN|_TFE|_f[46]_", record.name))

    def binding(self, slot: Slot) -> Binding | None:
        if not slot.register_class:
            return None if re.match(r"FORMAT|Interp|ExpTgt", slot.kind.name) else CONSTANT
        files = (
            letter for names, letter in self._CONSTRAINTS.items() if re.match(names, slot.register_class)
        )
        if (constraint := next(files, None)) is None or "Lo128" in slot.register_class:
            return None
        if re.match(r"SReg_1(?!\d)", slot.register_class):  # a bit for each lane
            return Binding("s", INTEGERS[32 if "wavefrontsize32" in slot.features else 64])
        return Binding(constraint, self._type(slot))

    def _type(self, slot: Slot) -> str:
        """That of the operation, where a value of it gets a register of the operand's size. The sources of
        a mixed-precision operation are 32 bits wide until a modifier says otherwise."""
        if slot.token.text in _ADDRESSES:
            return "void *" if slot.bits == 64 and "buffer" not in slot.mnemonic else self._bits(slot)
        conversion = _CONVERTED_TO if slot.token.text == "sdst" else _CONVERTED_FROM
        named = _FLOAT_OPERATION.fullmatch(slot.mnemonic) or conversion.fullmatch(slot.mnemonic)
        found = _VALUE_TYPE.fullmatch(slot.token.takes) or (named and _VALUE_TYPE.fullmatch(named[1]))
        if found and "mix" not in slot.mnemonic:
            count, bits = int(found[1] or 1), int(found[3])
            is_widened = (count * bits, slot.bits) == (16, 32) and "real-true16" not in slot.features
            element = (FLOATS if found[2] == "f" else INTEGERS).get(bits)
            if element and (count * bits == slot.bits or is_widened):
                return vector(element, count)
        return self._bits(slot)

    def _bits(self, slot: Slot) -> str:
        return INTEGERS.get(slot.bits) or vector(INTEGERS[32], slot.bits // 32)


class X86(Rules):
    clobbers: ClassVar[dict[str, str]] = {"EFLAGS": "cc"}
    ambient = re.compile(r"MXCSR")
    mentioned = re.compile(r"EFLAGS")
    withheld = re.compile(r".*_PREFIX$|INT$|SYS|VM(?:CALL|MCALL|RUN|LAUNCH|RESUME)")
    _CLASSES: ClassVar[dict[str, str]] = {
        r"GR(?:8|16|32|64)": "r",
        r"VR(?:128|256)|FR(?:16|32|64)": "x",
        r"VR(?:128X|256X|512)|FR(?:16|32|64)X": "v",
        r"VK\d+": "k",
    }
    _HARMLESS = re.compile(r"[LMS]FENCE|PAUSE|NOOP|SERIALIZE|INT3|ENDBR")

    def tokens(self, record: Record, written: Sequence[Token]) -> Sequence[Token] | None:
        """In AT&T's syntax. A system instruction's record often leaves out the registers that it uses."""
        text = re.sub(r"(?<![$\\])\{([^{}|]*)(?:\|[^{}]*)?\}", r"\1", record.string("AsmString"))
        text = " ".join(text.replace("\\t", " ").split())
        is_bare = "$" not in text and not record.refs("Defs") and not self._HARMLESS.match(record.name)
        if is_bare or re.search(r"[%|\\]|(?<!\$)\{|^\S*\$", text):
            return None
        tokens: list[Token] = []
        at = 0
        for found in OPERAND_IN_SYNTAX.finditer(text):
            tokens += Token(text[at : found.start()]), Token(found[1] or found[2], "operand")
            at = found.end()
        return [*tokens, Token(text[at:])]

    def oddness(self, record: Record) -> int:
        """Registers before memory, and 32 bits before the other sizes."""
        has_memory = "mem" in str(record.field("InOperandList"))
        return 4 * has_memory + len(re.findall(r"(?<!\d)(?:8|16)|i\d*$|_(?:ND|NF|EVEX|REV)", record.name))

    def binding(self, slot: Slot) -> Binding | None:
        if not slot.register_class:
            if sized := re.fullmatch(r"[if](\d+)mem", slot.kind.name):
                return Binding("m", self._type(int(sized[1]), slot))
            return CONSTANT if "imm" in slot.kind.name else None
        for names, constraint in self._CLASSES.items():
            if re.fullmatch(names, slot.register_class):
                is_scalar_float = slot.register_class.startswith("FR")
                bits = int(re.sub(r"\D", "", slot.register_class))
                return Binding(
                    constraint, FLOATS[bits] if is_scalar_float else self._type(max(bits, 8), slot)
                )
        return None

    def _type(self, bits: int, slot: Slot) -> str:
        ending = re.search(r"^(?!v?p).*[ps]([sd])$", slot.mnemonic)
        size = 64 if ending and ending[1] == "d" else 32
        return INTEGERS.get(bits) or vector((FLOATS if ending else INTEGERS)[size], bits // size)

    def fixed(self, register: str) -> Binding | None:
        named = re.fullmatch(r"([ER]?)([ABCD])X", register)
        return named and Binding(named[2].lower(), INTEGERS[{"": 16, "E": 32, "R": 64}[named[1]]])


class AArch64(Rules):
    clobbers: ClassVar[dict[str, str]] = {"NZCV": "cc"}
    ambient = re.compile(r"FP[CS]R|VG")
    mentioned = re.compile(r"NZCV|FPMR|FFR")
    # These use a register after their operand, or must stand right before or after another instruction.
    withheld = re.compile(
        r"MOVPRFX|CPY[FPME]|SET[GPME]|MOPS|HINT|SVC|HVC|SMC|SYSL?xt|(?:PAC|AUT|XPAC)\w*(?:SP|Z|LRI)"
    )
    _SIZES: ClassVar[dict[str, int]] = {"b": 8, "h": 16, "s": 32, "d": 64, "q": 128}
    _SCALABLE: ClassVar[dict[str, str]] = {"ZPR": "w", "ZPR_4b": "x", "ZPR_3b": "y"}
    _PREDICATES: ClassVar[dict[str, str]] = {"PPR": "Upa", "PPR_3b": "Upl"}

    def oddness(self, record: Record) -> int:
        """Plain registers before SVE's, and the usual sizes before bytes."""
        return 4 * ("_Z" in record.name) + len(
            re.findall(r"v\d+[if](?:8|16)|_[BH]$|[BH]r|v1i|v2[if]32", record.name)
        )

    def binding(self, slot: Slot) -> Binding | None:
        name, printer = slot.register_class, slot.kind.string("PrintMethod")
        if not name:
            is_number = re.search(r"imm|shift[LR]", slot.kind.name) and "shifted_reg" not in slot.kind.name
            return Binding("n", written="#%{}") if is_number else None
        if re.fullmatch(r"GPR(?:32|64)(?:sp|common)?", name) and printer in ("", "printOperand"):
            return Binding("r", INTEGERS[slot.bits], "%w{}" if slot.bits == 32 else "%x{}")
        if name in self._PREDICATES and printer.startswith("printSVERegOp"):
            return Binding(self._PREDICATES[name], "__SVBool_t")
        is_float = slot.mnemonic.startswith("f")
        if name in self._SCALABLE and (shape := re.match(r"\.([bhsd])", slot.following)):
            bits = self._SIZES[shape[1]]
            element = "Float" if is_float and bits > 8 else "Uint"
            is_plain = printer.startswith("printSVERegOp")
            return Binding(self._SCALABLE[name], f"__SV{element}{bits}_t") if is_plain else None
        if not re.fullmatch(r"FPR\d+(?:_lo)?", name):
            return None
        constraint, elements = "x" if name.endswith("_lo") else "w", FLOATS if is_float else INTEGERS
        if printer == "printVRegOperand":
            shape = re.match(r"\.\d*([bhsd])", slot.following)
            bits = self._SIZES[shape[1]] if shape else 64
            return Binding(constraint, vector(elements.get(bits, INTEGERS[bits]), slot.bits // bits))
        letter = next(letter for letter, bits in self._SIZES.items() if bits == slot.bits)
        kind = elements.get(slot.bits) or vector(INTEGERS[8], max(slot.bits // 8, 8))
        return Binding(constraint, kind, f"%{letter}{{}}") if printer in ("", "printOperand") else None


class Riscv(Rules):
    """A vector instruction's record does not tell how many registers an operand takes, so it gets none."""

    ambient = re.compile(r"FRM|FFLAGS")
    withheld = re.compile(r"JAL|C_J|QC_E_J|[EMSD]+(?:CALL|RET)|C?M_|QC_CM?_|C_MOP|VSET|PseudoV")
    _CLASSES: ClassVar[dict[str, Binding]] = {
        "GPR": Binding("r", "unsigned long"),
        "GPRNoX0": Binding("r", "unsigned long"),
        "GPRC": Binding("cr", "unsigned long"),
        **{f"FPR{bits}": Binding("f", name) for bits, name in FLOATS.items()},
    }

    def binding(self, slot: Slot) -> Binding | None:
        if slot.register_class:
            return self._CLASSES.get(slot.register_class)
        return CONSTANT if re.match(r"[su]imm", slot.kind.name) else None


RULES: dict[str, type[Rules]] = {"AArch64": AArch64, "AMDGPU": Amdgpu, "RISCV": Riscv, "X86": X86}
