"""AMDGPU: literals and image addresses after the instruction, and which of its tables comes first."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from webref.decode.dialect import Dialect
from webref.decode.match import Match
from webref.decode.modes import Mode
from webref.decode.packed import PackedField
from webref.decode.targets.amdgpu import images as amdgpu_images
from webref.decode.targets.amdgpu import matrices as amdgpu_matrices
from webref.decode.targets.amdgpu import modifiers as amdgpu_modifiers
from webref.decode.targets.amdgpu import packed as amdgpu_packed
from webref.decode.targets.amdgpu import sources as amdgpu_sources
from webref.decode.targets.amdgpu.constants import constant
from webref.decode.targets.amdgpu.features import GFX8, TESTED, WAVE32, WAVE64
from webref.decode.toolchain import Toolchain
from webref.model.encodings.formats import Row

# A processor with one of these tables consults it before its generation's. GFX12 has a few records of GFX11's
# table, which only its assembler knows.
_OVERRIDING_NAMESPACES = (
    *("GFX10_B", "GFX80_UNPACKED", "GFX950", "GFX9_DL", "GFX940", "GFX90A"),
    *("GFX1170", "GFX1250", "GFX13", "GFX12"),
)
# What the first source field holds where a DPP8 word follows.
_DPP8_MARKERS = (0xE9, 0xEA)
# What a comparison writes, or a carry.
_LANE_MASK = re.compile(r"\b(?:v_cmp_\w+|v_\w+_co_\w+\s+v\d+,)\s+((?:vcc|vcc_lo|s\d+),|s\[)")
_ONLY_WAVE64 = rf"^(?!.*\+{WAVE32}).*\+{WAVE64}"  # with both, llvm-mc reads wave32 and takes either
_mode = partial(Mode, triple="amdgcn", listed_as="amdgpu|amdgcn")


class _Toolchain(Toolchain):
    elf_machine = 224
    directives = ((4, ".long"), (1, ".byte"))
    comment, separators = ";", ""
    final_error = re.compile("not supported on this GPU|invalid instruction")

    def can_disassemble(self, features: Collection[str]) -> bool:
        return GFX8 in features

    def mode_of(self, listing: str) -> str:
        found = _LANE_MASK.search(listing)
        return "" if not found else "wave64" if found[1].startswith(("vcc,", "s[")) else "wave32"


class Amdgpu(Dialect):
    modes = (
        _mode("wave32", on=frozenset({WAVE32}), off=frozenset({WAVE64}), needs="gfx10-insts"),
        _mode("wave64", on=frozenset({WAVE64}), off=frozenset({WAVE32}), invoked_by=_ONLY_WAVE64),
    )
    example = "D3CD000A 0C1A0902"
    example_line = "s_waitcnt vmcnt(4) lgkmcnt(0)"
    toolchain = _Toolchain()
    packed_argument = staticmethod(amdgpu_packed.packed_argument)
    needs_processor = True
    tested_features = TESTED
    chosen_features = frozenset({WAVE32, WAVE64})

    def precedence(self, row: Row, knows_features: bool) -> tuple[int, ...]:
        namespace = self.table.namespaces[row.namespace]
        order = _OVERRIDING_NAMESPACES
        table = next((at for at, name in enumerate(order) if namespace.startswith(name)), len(order))
        return -row.size, table, "FAKE16" in namespace, -int(row.mask, 16).bit_count()

    def accepts(self, match: Match) -> bool:
        if "dpp8" in match.values and match.values.get("fi") not in _DPP8_MARKERS:
            return False
        return amdgpu_sources.are_known(match)

    def refine(self, match: Match, rivals: Sequence[Row]) -> Row:
        if "VDataDwords" in match.traits:
            return amdgpu_images.sized_variant(match, rivals)
        return amdgpu_matrices.sized_variant(match, rivals)

    def trailing_size(self, match: Match) -> int:
        if amdgpu_sources.has_trailing_literal(match):
            return 4
        if amdgpu_sources.wide_literal(match) is not None:
            return 8
        return 4 * -(-len(amdgpu_images.trailing_addresses(match)) // 4)

    def trailing_fields(self, match: Match) -> dict[str, int]:
        is_narrow = amdgpu_sources.has_trailing_literal(match)
        literal = amdgpu_sources.literal(match) if is_narrow else amdgpu_sources.wide_literal(match)
        if literal is not None:
            return {"literal": literal}
        return dict(zip(amdgpu_images.trailing_addresses(match), match.following, strict=False))

    def packed(self, match: Match) -> list[PackedField]:
        return list(amdgpu_packed.packed_fields(match))

    def operand(self, match: Match, name: str) -> str | None:
        if name == "vcc":
            return "vcc" if WAVE64 in match.features else "vcc_lo"
        if (
            name in amdgpu_sources.LITERAL_FIELDS and name not in match.values
        ):  # both halves of a dual share one
            literal = amdgpu_sources.literal(match)
            return None if literal is None else hex(literal)
        if match.type(name).decoder_method == "decodeVersionImm":  # C++ makes an expression of it
            return None
        if printer := amdgpu_modifiers.printer_of(match, name):
            return printer(match, match.values.get(name, 0))
        if name.endswith("_modifiers"):
            return amdgpu_sources.with_modifiers(match, name)
        if match.type(name).register_class:
            return amdgpu_sources.source(match, name)
        kind, value = match.type(name), match.values.get(name)
        if value is not None and "SPLIT_BARRIER" in kind.operand_type and kind.decoder_method:
            return amdgpu_sources.inline_integer(value)
        if value is None or kind.print_method != "printOperand":
            return None
        return str(value) if kind.operand_type == "OPERAND_PCREL" else constant(value)


DIALECTS = {"AMDGPU": Amdgpu}
