"""How to ask LLVM's tools for a unit's target."""

# The targets that a default build of LLVM has; the experimental ones are left out.
TRIPLES = {
    "AArch64": "aarch64",
    "AMDGPU": "amdgcn",
    "ARM": "arm",
    "AVR": "avr",
    "BPF": "bpfel",
    "Hexagon": "hexagon",
    "Lanai": "lanai",
    "LoongArch": "loongarch64",
    "MSP430": "msp430",
    "Mips": "mips",
    "NVPTX": "nvptx64",
    "PPC": "powerpc64",
    "R600": "r600",
    "RISCV": "riscv64",
    "Sparc": "sparc",
    "SystemZ": "s390x",
    "VE": "ve",
    "WebAssembly": "wasm32",
    "X86": "x86_64",
    "XCore": "xcore",
}
