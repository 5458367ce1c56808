"""The features that change how AMDGPU's operands read, as in -mattr."""

GFX7 = "ci-insts"
GFX8 = "gfx8-insts"
GFX9 = "gfx9-insts"
GFX90A = "gfx90a-insts"
GFX940 = "gfx940-insts"
GFX10 = "gfx10-insts"
GFX11 = "gfx11-insts"
GFX12 = "gfx12-insts"
GFX1250 = "gfx1250-insts"
WAVE32 = "wavefrontsize32"
WAVE64 = "wavefrontsize64"
G16 = "g16"
R128_IS_A16 = "r128-a16"
UNPACKED_D16 = "unpacked-d16-vmem"
WIDE_LITERALS = "64-bit-literals"
XNACK = "xnack-support"  # the assembler has `xnack_mask` only with it

TESTED = frozenset(
    {
        XNACK,
        WIDE_LITERALS,
        GFX7,
        GFX8,
        GFX9,
        GFX90A,
        GFX940,
        GFX10,
        GFX11,
        GFX12,
        GFX1250,
        WAVE64,
        G16,
        R128_IS_A16,
        UNPACKED_D16,
    }
)
