"""Takes an X86 instruction apart. llvm-objdump gave its length, its record what follows the opcode."""

import re

from webref.decode.dialect import BitField, BytePart
from webref.decode.modes import Mode
from webref.decode.targets import x86_prefixes as prefixes
from webref.decode.targets.x86_prefixes import cut
from webref.decode.targets.x86_registers import register_name
from webref.model.records.record import Record

_REX2, _SHORT_VEX, _LONG_VEX, _XOP, _EVEX = 0xD5, 0xC5, 0xC4, 0x8F, 0x62
_APX_MAP, _FIRST_XOP_MAP = 4, 8
_REGISTERS_ONLY, _WITH_SIB, _NO_BASE = 3, 4, 5
_ADDRESSES_OF_16_BITS = ("bx + si", "bx + di", "bp + si", "bp + di", "si", "di", "bp", "bx")
_SECOND_IMMEDIATE = {"RawFrmImm8": 1, "RawFrmImm16": 2}


def byte_parts(data: bytes, mode: Mode, record: Record | None, text: str) -> list[BytePart]:
    return _Instruction(data, int(mode.name.partition("-")[0]), record, text).parts


class _Instruction:
    def __init__(self, data: bytes, bits: int, record: Record | None, text: str) -> None:
        self._rest, self._bits, self._record, self._text = data, bits, record, text
        self._form = (record and record.ref("Form")) or ""
        self._address_bits = bits
        self._has_memory = self._ends_with_opcode = False
        self.parts: list[BytePart] = []
        prefix = self._prefixes()
        self._extension = prefixes.plain_values(prefix) if prefix else {}
        self._is_evex = prefix is not None and prefix.title == "EVEX"
        self._opcode(has_escapes=prefix is None or prefix.title == "REX")
        if self._rest and self._form.startswith("MRM"):
            self._modrm()
        self._tail()
        if prefix:
            prefixes.explain(prefix, self._has_memory, bool(record and record.flag("hasEVEX_RC")), text)

    def _take(self, title: str, widths: prefixes.Widths, meaning: str = "") -> BytePart:
        size = sum(width for _, width in widths) // 8
        if size > len(self._rest):  # a record of another LLVM can promise more than there is
            title, widths, size = "Rest", [("rest", 8 * len(self._rest))], len(self._rest)
        self.parts.append(cut(title, self._rest[:size], widths, meaning))
        self._rest = self._rest[size:]
        return self.parts[-1]

    def _prefixes(self) -> BytePart | None:
        """The one that extends the operands, which is always the last."""
        extending = None
        while self._rest:
            byte = self._rest[0]
            if byte in prefixes.LEGACY:
                self._take("Prefix", [("prefix", 8)], prefixes.LEGACY[byte])
                self._address_bits = (16 if self._bits == 32 else 32) if byte == 0x67 else self._address_bits
                extending = None
            elif self._bits == 64 and byte >> 4 == 4:
                extending = self._take("REX", prefixes.REX)
            else:
                break
        return self._long_prefix() or extending

    def _long_prefix(self) -> BytePart | None:
        if len(self._rest) < 3:
            return None
        first, second = self._rest[:2]
        if first == _REX2 and self._bits == 64:
            return self._take("REX2", prefixes.REX2)
        if first == _XOP and second & 0x1F >= _FIRST_XOP_MAP:
            return self._take("XOP", prefixes.LONG_VEX)
        if (
            self._bits != 64 and second >> 6 != _REGISTERS_ONLY
        ):  # there these bytes are also lds, les and bound
            return None
        if first == _EVEX:
            name = self._record.name if self._record else ""
            is_apx = second & 7 == _APX_MAP or "_NF" in name
            widths = prefixes.APX_EVEX if is_apx else prefixes.EVEX
            return self._take(
                "EVEX", prefixes.COMPARING_EVEX if name.startswith(("CCMP", "CTEST")) else widths
            )
        vex = {_SHORT_VEX: prefixes.SHORT_VEX, _LONG_VEX: prefixes.LONG_VEX}.get(first)
        return self._take("VEX", vex) if vex else None

    def _opcode(self, has_escapes: bool) -> None:
        if has_escapes and self._rest[:1] == b"\x0f":
            self._ends_with_opcode = self._rest[1:2] == b"\x0f"  # 3DNow!
            size = 2 if self._rest[1:2] in (b"\x38", b"\x3a", b"\x0f") else 1
            self._take("Map", [("escape", 8), ("map", 8)][:size])
        if not self._rest or self._ends_with_opcode:
            return
        if self._form == "AddRegFrm":
            low = self._take("Opcode", [("opcode", 5), ("reg", 3)]).fields[-1]
            low.meaning = self._register(low, "B")
        elif self._form.endswith(("CC", "CCFrm")):
            self._take("Opcode", [("opcode", 4), ("condition", 4)])
        else:
            self._take("Opcode", [("opcode", 8)])

    def _modrm(self) -> None:
        if self._form.startswith("MRM_"):
            self._take("ModRM", [("mod", 2), ("reg", 3), ("r/m", 3)], "part of the opcode")
            return
        mod, reg, rm = self._take("ModRM", [("mod", 2), ("reg", 3), ("r/m", 3)]).fields
        reg.meaning = (
            self._register(reg, "R") if re.match("MRM(Dest|Src|r0)", self._form) else "part of the opcode"
        )
        kind, base = int(mod.bits, 2), int(rm.bits, 2)
        self._has_memory = kind != _REGISTERS_ONLY
        mod.meaning = "memory" if self._has_memory else "register"
        if not self._has_memory:
            is_vector = self._is_evex and self._extension["map"] != _APX_MAP and self._extension["X"]
            rm.meaning = self._register(rm, "B", "X" if is_vector else "B4")
        elif self._address_bits == 16:
            is_absolute = (kind, base) == (0, 6)
            rm.meaning = "no base" if is_absolute else _ADDRESSES_OF_16_BITS[base]
            self._displacement(2 if is_absolute else kind)
        else:
            rm.meaning = "SIB follows" if base == _WITH_SIB else self._register(rm, "B")
            if (kind, base) == (0, _NO_BASE):
                rm.meaning = "from the next instruction" if self._bits == 64 else "no base"
            if base == _WITH_SIB and self._rest:
                base = self._sib(kind)
            self._displacement(4 if (kind, base) == (0, _NO_BASE) else (0, 1, 4)[kind])

    def _sib(self, kind: int) -> int:
        scale, index, base = self._take("SIB", [("scale", 2), ("index", 3), ("base", 3)]).fields
        is_vector = bool(self._record and re.search("GATHER|SCATTER", self._record.name))
        scale.meaning = f"×{1 << int(scale.bits, 2)}"
        index.meaning = self._register(index, "X", "V4" if is_vector else "X4")
        if not is_vector and self._register_number(index, "X") == _WITH_SIB:
            index.meaning = "none"
        base.meaning = "none" if (kind, int(base.bits, 2)) == (0, _NO_BASE) else self._register(base, "B")
        return int(base.bits, 2)

    def _displacement(self, size: int) -> None:
        if size:
            value = int.from_bytes(self._rest[:size], "little", signed=True)
            scale = self._record.integer("CD8_Scale") if self._record and self._is_evex and size == 1 else 0
            self._take(
                "Displacement",
                [("displacement", 8 * size)],
                f"{value:#x}" + f" × {scale}" * ((scale or 0) > 1),
            )

    def _tail(self) -> None:
        kind = (self._record and self._record.ref("ImmT")) or ""
        if self._rest and self._ends_with_opcode and self._record:
            self._take("Opcode", [("opcode", 8 * len(self._rest))])
        elif self._rest and kind == "Imm8Reg":
            high, _ = self._take("Immediate", [("register", 4), ("immediate", 4)]).fields
            high.meaning = register_name(int(high.bits, 2), self._text)
        elif self._form == "RawFrmMemOffs":
            self._number("Displacement", len(self._rest))
        elif self._record:
            second = _SECOND_IMMEDIATE.get(self._form, 0)
            self._number("Immediate", len(self._rest) - second, is_distance="PCRel" in kind)
            self._number("Immediate", len(self._rest))
        elif self._rest:
            self._take("Operands", [("operands", 8 * len(self._rest))], "only its record tells these apart")

    def _number(self, title: str, size: int, is_distance: bool = False) -> None:
        if size > 0:
            value = int.from_bytes(self._rest[:size], "little", signed=is_distance)
            self._take(
                title, [(title.lower(), 8 * size)], f"{value:#x}" + " from the next instruction" * is_distance
            )

    def _register(self, field: BitField, third: str, fourth: str = "") -> str:
        is_in_address = self._has_memory and field.name != "reg"
        return register_name(
            self._register_number(field, third, fourth), self._text, is_in_address=is_in_address
        )

    def _register_number(self, field: BitField, third: str, fourth: str = "") -> int:
        """A prefix has its bits 3 and 4, which only 64-bit mode uses."""
        high = self._extension.get(third, 0) | self._extension.get(fourth or f"{third}4", 0) << 1
        return int(field.bits, 2) | (high << 3 if self._bits == 64 else 0)
