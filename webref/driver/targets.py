"""How llc and clang are told each target's processors."""

import re
from collections.abc import Collection

from webref.targets.schema import KnownTarget
from webref.targets.triples import architecture_naming

_FIRST_TO_NAME_GPUS = 23  # in the triple


class Platform:
    usual_processors: tuple[str, ...] = ()  # for a reader who names none
    architectures = ""  # a pattern for the first part of its triples, where it has several
    cpu_option = "-mcpu"

    def __init__(self, known: KnownTarget, major: int) -> None:
        self.known, self.major = known, major

    def owns(self, triple: str) -> bool:
        return bool(re.fullmatch(self.architectures or self.known.triple, triple.partition("-")[0]))

    def triple(self, cpu: str, features: Collection[str], stated: str, source: str) -> str:
        """`stated` is one that the target owns, or empty. `features` are the processor's."""
        return stated or self.usual_triple(features)

    def usual_triple(self, features: Collection[str]) -> str:
        return self.known.triple

    def processor_options(self, cpu: str, features: Collection[str]) -> tuple[str, ...]:
        """For clang. `features` include those that the reader added."""
        return (f"{self.cpu_option}={cpu}",) if self.cpu_option else ()

    def is_relocatable(self, triple: str) -> bool:
        """Whether clang makes position-independent code whatever it is told."""
        return bool(re.search(r"^amd|^mips64|-(?:apple|darwin|macos|ios)|64-.*windows", triple))

    def mode_feature(self, mode: str) -> str:
        return mode

    def constant_features(self, known: Collection[str]) -> list[str]:
        """Those of the target's features that every processor gets."""
        return []


class Amdgpu(Platform):
    usual_processors = ("gfx942", "gfx1100")
    architectures = r"amdgcn|amdgpu[\w.]*"

    def triple(self, cpu: str, features: Collection[str], stated: str, source: str) -> str:
        is_graphics = re.search(r"^define [^@\n]*\bamdgpu_(?:[cehglpv]s|gfx)", source, re.MULTILINE)
        usual = "-amd-amdpal" if is_graphics else "-amd-amdhsa"
        system = "".join(stated.partition("-")[1:]) if stated else usual
        named = architecture_naming(cpu) if self.major >= _FIRST_TO_NAME_GPUS else ""
        return (named or self.known.triple) + system

    def processor_options(self, cpu: str, features: Collection[str]) -> tuple[str, ...]:
        return f"-mcpu={cpu}", "-nogpulib"

    def mode_feature(self, mode: str) -> str:
        return mode.replace("wave", "wavefrontsize")


class X86(Platform):
    usual_processors = ("x86-64-v3", "x86-64-v4")
    architectures = r"x86_64|i[3-6]86"
    cpu_option = "-march"

    def usual_triple(self, features: Collection[str]) -> str:
        return "x86_64" if "64bit" in features else "i686"


class AArch64(Platform):
    usual_processors = ("neoverse-n1", "neoverse-v2")
    architectures = r"aarch64\w*|arm64\w*"


class Arm(Platform):
    usual_processors = ("cortex-a15", "cortex-m55")
    architectures = r"(?:arm(?!64)|thumb)[\w.]*"

    def usual_triple(self, features: Collection[str]) -> str:
        return "thumb-none-eabihf" if "noarm" in features else "arm-none-eabihf"


class Riscv(Platform):
    usual_processors = ("sifive-u74", "spacemit-x60")
    architectures = r"riscv(?:32|64)\w*"

    def usual_triple(self, features: Collection[str]) -> str:
        return "riscv64" if "64bit" in features else "riscv32"

    def processor_options(self, cpu: str, features: Collection[str]) -> tuple[str, ...]:
        """Clang would give a generic processor the extensions of its default -march."""
        if not cpu.startswith("generic"):
            return super().processor_options(cpu, features)
        letters = "".join(name for name in "mafdc" if name in features)
        return (f"-march=rv{64 if '64bit' in features else 32}i{letters}",)


class Nvptx(Platform):
    usual_processors = ("sm_80", "sm_90")
    architectures = r"nvptx(?:64)?"
    cpu_option = "-march"

    def constant_features(self, known: Collection[str]) -> list[str]:
        """The newest PTX, which has every builtin."""
        versions = [name for name in known if re.fullmatch(r"ptx\d+", name)]
        return sorted(versions, key=lambda name: int(name[3:]))[-1:]


class Mips(Platform):
    usual_processors = ("mips32r2", "mips64r6")
    architectures = r"mips\w*"
    cpu_option = "-march"

    def usual_triple(self, features: Collection[str]) -> str:
        return "mips64" if "gp64" in features else "mips"


class PowerPc(Platform):
    usual_processors = ("pwr8", "pwr10")
    architectures = r"(?:powerpc|ppc)\w*"

    def usual_triple(self, features: Collection[str]) -> str:
        return "powerpc64le"


class LoongArch(Platform):
    usual_processors = ("la464",)
    architectures = r"loongarch\d+"

    def processor_options(self, cpu: str, features: Collection[str]) -> tuple[str, ...]:
        return (f"-march={'loongarch64' if cpu.startswith('generic') else cpu}",)


class SystemZ(Platform):
    usual_processors = ("z13", "z16")
    cpu_option = "-march"


class Avr(Platform):
    usual_processors = ("atmega328p",)
    cpu_option = "-mmcu"


class Bpf(Platform):
    usual_processors = ("v2", "v4")
    architectures = r"bpf\w*"


class Hexagon(Platform):
    usual_processors = ("hexagonv68",)


class Lanai(Platform):
    usual_processors = ("v11",)


class Sparc(Platform):
    usual_processors = ("v8",)
    architectures = r"sparc\w*"


class Unnamed(Platform):
    """Clang takes no processor for it, so only llc is told."""

    cpu_option = ""


_PLATFORMS: dict[str, type[Platform]] = {
    "AArch64": AArch64,
    "AMDGPU": Amdgpu,
    "ARM": Arm,
    "AVR": Avr,
    "BPF": Bpf,
    "Hexagon": Hexagon,
    "Lanai": Lanai,
    "LoongArch": LoongArch,
    "Mips": Mips,
    "MSP430": Unnamed,
    "NVPTX": Nvptx,
    "PPC": PowerPc,
    "RISCV": Riscv,
    "Sparc": Sparc,
    "SystemZ": SystemZ,
    "VE": Unnamed,
    "X86": X86,
    "XCore": Unnamed,
}


def platform_of(known: KnownTarget, major: int) -> Platform:
    return _PLATFORMS.get(known.name, Platform)(known, major)
