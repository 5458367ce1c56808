"""Where the settings lie in AMDGPU's packed immediates, and which arguments are passed on as such."""

import re
from collections.abc import Iterator, Sequence

from webref.decode.match import Match
from webref.decode.packed import PackedArgument, PackedField, in_a_row, unpacked
from webref.decode.targets.amdgpu.features import GFX11, GFX12, GFX940
from webref.decode.targets.amdgpu.scalar_controls import counter_pieces
from webref.model.encodings.bits import Piece

_COUNTERS, _DPP, _CACHE = "wait counters", "a DPP control", "a cache policy"
_SWIZZLE, _REGISTER, _MESSAGE = "a swizzle", "a hardware register", "a message"

_QUAD = in_a_row(*((f"lane {lane}", 2) for lane in range(4)))
_DELAYS = in_a_row(("instid0", 4), ("instskip", 3), ("instid1", 4))
_DEPENDENCIES = in_a_row(
    *(("sa_sdst", 1), ("va_vcc", 1), ("vm_vsrc", 3), ("", 2)),
    *(("hold_cnt", 1), ("va_ssrc", 1), ("va_sdst", 3), ("va_vdst", 4)),
)

_NAME = re.compile(r"(?:llvm_amdgcn|__builtin_amdgcn)_(\w+)")
_MOVE = "v_mov_b32_dpp v0, v1"
# By name: the argument's position, what it holds, the field that gets it, and a line that sets that.
_ARGUMENTS = {
    "s_waitcnt": (0, _COUNTERS, "simm16", "s_waitcnt vmcnt(4) lgkmcnt(0)"),
    "update_dpp": (2, _DPP, "dpp_ctrl", f"{_MOVE} row_shr:1"),
    "mov_dpp": (1, _DPP, "dpp_ctrl", f"{_MOVE} row_shr:1"),
    "mov_dpp8": (1, _DPP, "dpp8", f"{_MOVE} dpp8:[7,6,5,4,3,2,1,0]"),
    "ds_swizzle": (1, _SWIZZLE, "offset", "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,1)"),
    "s_getreg": (0, _REGISTER, "simm16", "s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 4)"),
    "s_setreg": (0, _REGISTER, "simm16", "s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0"),
    "s_sendmsg(halt)?": (0, _MESSAGE, "simm16", "s_sendmsg sendmsg(MSG_INTERRUPT)"),
    "s_sendmsg_rtnl?": (0, _MESSAGE, "src0", "s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)"),
    "s_buffer_load": (
        *(-1, _CACHE, "cpol"),
        "s_buffer_load_dword s0, s[4:7], 0 glc\ns_buffer_load_b32 s0, s[4:7], 0 th:TH_LOAD_NT",
    ),
    r"(raw|struct)_\w*buffer_(load|store|atomic)\w*|image_(?!bvh)\w+|global_load_lds|load_to_lds": (
        *(-1, _CACHE, "cpol"),
        "buffer_load_dword v0, off, s[0:3], 0 glc slc\n"
        "buffer_load_dword v0, off, s[0:3], 0 sc0 nt\n"
        "buffer_load_b32 v0, off, s[0:3], null th:TH_LOAD_NT scope:SCOPE_DEV",
    ),
}


def packed_argument(name: str, count: int) -> PackedArgument | None:
    own = _NAME.fullmatch(name.replace(".", "_"))
    for pattern, (position, holds, field, example) in _ARGUMENTS.items():
        if own and re.fullmatch(pattern, own[1]) and count > max(position, 0):
            return PackedArgument(position % count, holds, field, example, "AMDGPU")
    return None


def packed_fields(match: Match) -> Iterator[PackedField]:
    for name, value in match.values.items():
        if found := _layout(match, name, value):
            yield unpacked(name, value, *found)


def _layout(match: Match, name: str, value: int) -> tuple[str, Sequence[Piece]] | None:
    match match.type(name).print_method, name:
        case "printSWaitCnt" | "printWaitFlag", _:
            return _COUNTERS, counter_pieces(match)
        case "printDepCtr", _:
            return _COUNTERS, _DEPENDENCIES
        case "printSDelayALU" | "printDelayFlag", _:
            return "delays", _DELAYS
        case "printHwreg", _:
            return _REGISTER, in_a_row(("id", 6), ("offset", 5), ("size - 1", 5))
        case "printSendMsg", _:
            older = ("message", 4), ("operation", 3), ("", 1), ("stream", 2)
            return _MESSAGE, in_a_row(("message", 8)) if GFX11 in match.features else in_a_row(*older)
        case "printSwizzle", _:
            masks = in_a_row(("and", 5), ("or", 5), ("xor", 5))
            return _SWIZZLE, masks if value < 0x8000 else _QUAD if value >> 8 == 0x80 else ()
        case _, "dpp_ctrl":
            return _DPP, _QUAD if value <= 0xFF else in_a_row(("amount", 4), ("operation", 5))
        case _, "dpp8":
            return _DPP, in_a_row(*((f"lane {lane}", 3) for lane in range(8)))
        case _, "cpol" if value:
            return _CACHE, [piece for piece in _cache_policy(match) if piece.mask & match.stored[name]]
    return None


def _cache_policy(match: Match) -> Sequence[Piece]:
    if GFX12 in match.features:
        return in_a_row(("th", 3), ("scope", 2))
    if GFX940 in match.features and "SMRD" not in match.traits:
        return in_a_row(("sc0", 1), ("nt", 1), ("", 2), ("sc1", 1))
    return in_a_row(("glc", 1), ("slc", 1), ("dlc", 1), ("", 1), ("scc", 1))
