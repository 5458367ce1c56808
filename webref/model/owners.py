"""Which target a name belongs to, by its look alone. Python and JavaScript must read each pattern alike."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Owner:
    pattern: str  # for the start of a name
    targets: tuple[str, ...]  # folders of llvm/lib/Target
    is_c: bool = False  # whether these are C intrinsics


# By what follows `llvm.` in an intrinsic's name, and `__builtin_` in a builtin's.
_PREFIXES = {
    ("X86",): ("x86", "ia32"),
    ("AArch64",): ("aarch64", "sve|sme"),
    ("ARM",): ("arm", "arm_mve|arm_cde"),
    ("RISCV",): ("riscv", "riscv|rvv"),
    ("AMDGPU",): ("amdgcn|r600", "amdgcn|r600"),
    ("NVPTX",): ("nvvm", "ptx"),
    ("PowerPC",): ("ppc", "ppc|altivec|vsx|mma"),
    ("WebAssembly",): ("wasm", "wasm"),
    ("LoongArch",): ("loongarch", "loongarch|lsx|lasx"),
    ("Hexagon",): ("hexagon", "HEXAGON"),
    ("Mips",): ("mips", "mips|msa"),
    ("SystemZ",): ("s390", "s390"),
    ("BPF",): ("bpf", "btf"),
    ("VE",): ("ve", "ve"),
    ("XCore",): ("xcore", "xcore"),
    ("SPIRV",): ("spv", "spirv"),
    ("DirectX",): ("dx", "dx"),
}
_ARM_TYPE = r"_(?:[sufp]|bf)(?:8|16|32|64|128)"

OWNERS = (
    *(
        Owner(rf"@?llvm\.(?:{intrinsics})\.|__builtin_(?:{builtins})_", targets)
        for targets, (intrinsics, builtins) in _PREFIXES.items()
    ),
    Owner(r"__builtin_(?:arm|neon)_", ("AArch64", "ARM")),
    Owner(r"__nvvm_", ("NVPTX",)),
    Owner(
        r"_mm(?:256|512)?_|_m_p|_tile_|_k[a-z]+_mask\d|_(?:pdep|pext|bextr|bzhi|[lt]zcnt|mulx)_u\d|__?rdtsc",
        ("X86",),
        is_c=True,
    ),
    Owner(rf"sv[a-z]\w*(?:{_ARM_TYPE}|_b\d+|_za\d*|_[mxz])(?:_|$)|svcnt[bhwd]$", ("AArch64",), is_c=True),
    Owner(rf"v[a-z][a-z0-9]+(?:_[a-z]+)*{_ARM_TYPE}(?:_|$)|__crc32c?[bhwd]$", ("AArch64", "ARM"), is_c=True),
    Owner(r"__riscv_", ("RISCV",), is_c=True),
    Owner(r"wasm_(?:[iuf]\d+x\d+|v128)_", ("WebAssembly",), is_c=True),
    Owner(r"vec_[a-z]", ("PowerPC",), is_c=True),
    Owner(r"__la?sx_", ("LoongArch",), is_c=True),
    Owner(
        r"__(?:shfl|ballot|syncwarp|activemask|ldg|match_a|(?:all|any|uni|reduce_\w+)_sync)",
        ("NVPTX",),
        is_c=True,
    ),
    Owner(r"__gpu_", ("AMDGPU", "NVPTX")),
)
