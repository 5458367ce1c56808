"""A kernel's descriptor, from its directives or from its 64 bytes, in the directives' words."""

import struct
from collections.abc import Collection

from webref.decode.targets.amdgpu.features import GFX8, GFX10, GFX90A, GFX1250

ARCHITECTED_SCRATCH = "architected-flat-scratch"
# In the order of their registers and of their bits, each with its number of SGPRs.
USER_SGPRS = {
    "private_segment_buffer": 4,
    "dispatch_ptr": 2,
    "queue_ptr": 2,
    "kernarg_segment_ptr": 2,
    "dispatch_id": 2,
    "flat_scratch_init": 2,
    "private_segment_size": 1,
}
SYSTEM_SGPRS = ("workgroup_id_x", "workgroup_id_y", "workgroup_id_z", "workgroup_info")
SGPR_GRANULE = 8

_LAYOUT = struct.Struct("<II40xIIHH4x")
SIZE = _LAYOUT.size

# By a directive's name without `.amdhsa_`. None where its expression could not be worked out.
Descriptor = dict[str, int | None]


def with_defaults(given: Descriptor, features: Collection[str], has_xnack: bool) -> Descriptor:
    """What the assembler takes for a directive that is left out. All others default to 0."""
    return {
        "group_segment_fixed_size": 0,
        "private_segment_fixed_size": 0,
        "system_sgpr_workgroup_id_x": 1,
        "reserve_vcc": 1,
        "reserve_flat_scratch": 1,
        "reserve_xnack_mask": int(has_xnack),
        "workgroup_processor_mode": 1,
        "wavefront_size32": int(GFX10 in features),
        **given,
    }


def extra_sgprs(features: Collection[str], vcc: int, flat_scratch: int, xnack: int) -> int:
    """Before GFX10, these registers lie above a kernel's own SGPRs, in this order."""
    if GFX10 in features:
        return 2 * bool(vcc)
    if GFX8 not in features:
        return 4 if flat_scratch else 2 * bool(vcc)
    return 6 if flat_scratch or ARCHITECTED_SCRATCH in features else 4 if xnack else 2 * bool(vcc)


def unpacked(data: bytes, features: Collection[str]) -> Descriptor:
    """It counts registers in blocks, and `sgpr_blocks` stands for the directives that give the SGPRs."""
    lds, scratch, first, second, properties, preload = _LAYOUT.unpack(data)
    is_wave32 = GFX10 in features and properties >> 10 & 1
    granule = 8 if GFX90A in features or is_wave32 else 4
    granule *= 2 if "1024-addressable-vgprs" in features else 1
    return {
        "group_segment_fixed_size": lds,
        "private_segment_fixed_size": scratch,
        "next_free_vgpr": ((first & 0x3F) + 1) * granule,
        "sgpr_blocks": (first >> 6 & 0xF) + 1,
        "workgroup_processor_mode": first >> 29 & 1,
        "system_sgpr_private_segment_wavefront_offset": second & 1,
        "user_sgpr_count": second >> 1 & (0x3F if GFX1250 in features else 0x1F),
        **{f"system_sgpr_{name}": second >> bit & 1 for bit, name in enumerate(SYSTEM_SGPRS, 7)},
        "system_vgpr_workitem_id": second >> 11 & 3,
        **{f"user_sgpr_{name}": properties >> bit & 1 for bit, name in enumerate(USER_SGPRS)},
        "wavefront_size32": int(is_wave32),
        "uses_dynamic_stack": properties >> 11 & 1,
        "user_sgpr_kernarg_preload_length": preload & 0x7F,
        "user_sgpr_kernarg_preload_offset": preload >> 7,
    }
