"""The targets that need only a few words."""

import re
from dataclasses import replace

from webref.compiler.targets.backend import Backend, Setup
from webref.model.text import natural_key


class X86(Backend):
    baselines = ("x86-64",)
    recent_needs = frozenset({"64bit"})
    frame = re.compile(r"vzeroupper$")
    filler = re.compile(r"(?:nop|mov|movabs|v?movap[sd]|v?movdqa(?:32|64)?|kmov[bwdq]|push|pop)$")

    def fallbacks(self, name: str, setup: Setup) -> list[Setup]:
        return [replace(setup, triple="i686", mode="32-bit")]


class AArch64(Backend):
    recent_needs = frozenset({"sve2"})
    filler = re.compile(r"(?:nop|mov|movprfx)$")


class Arm(Backend):
    baselines = ("cortex-a8",)

    @property
    def triple(self) -> str:
        return "arm-none-eabihf"

    def setup(self, cpu: str) -> Setup:
        if "noarm" in self.machine.features_of(cpu):
            return Setup("thumb-none-eabihf", cpu, mode="thumb")
        return super().setup(cpu)

    def fallbacks(self, name: str, setup: Setup) -> list[Setup]:
        """MVE and CDE are the microcontrollers'."""
        cpus = [cpu for cpu in self.machine.processors if "mve.fp" in self.machine.features_of(cpu)]
        return [replace(self.setup(cpu), features=setup.features) for cpu in cpus[:1]]


class Riscv(Backend):
    baselines = ("generic-rv64",)
    recent_needs = frozenset({"64bit", "d"})
    filler = re.compile(r"(?:nop|mv|li|vseti?vli|vmv\dr\.v)$")

    def setup(self, cpu: str) -> Setup:
        return Setup("riscv64" if "64bit" in self.machine.features_of(cpu) else "riscv32", cpu)

    def fallbacks(self, name: str, setup: Setup) -> list[Setup]:
        is_baseline = setup.cpu in self.baselines and "generic-rv32" in self.machine.processors
        return [replace(setup, triple="riscv32", cpu="generic-rv32")] if is_baseline else []


class Nvptx(Backend):
    baselines = ("sm_70",)
    adds_features = False
    terminator = ";"
    frame = re.compile(r"ld\.param\S* .*\[example_param_|st\.param\S* \[func_retval")
    filler = re.compile(r"mov\b")

    def choices(self) -> list[list[str]]:
        return [super().choices()[0], sorted(self.machine.processors, key=natural_key, reverse=True)]

    def setup(self, cpu: str) -> Setup:
        versions = (name for name in self.machine.features if re.fullmatch(r"ptx\d+", name))
        return Setup(self.triple, cpu, switches=tuple(sorted(versions, key=natural_key)[-1:]))

    def follows(self, cpu: str, model: str) -> bool:
        """What a name with a letter adds, as sm_90a does, later processors need not have."""
        return cpu == model or (model[-1].isdigit() and natural_key(cpu) > natural_key(model))


class Mips(Backend):
    baselines = ("mips32r2",)

    def setup(self, cpu: str) -> Setup:
        return Setup("mips64" if "gp64" in self.machine.features_of(cpu) else "mips", cpu)


class PowerPc(Backend):
    baselines = ("pwr8",)

    @property
    def triple(self) -> str:
        return "powerpc64le"


class LoongArch(Backend):
    baselines = ("generic-la64",)
    recent_needs = frozenset({"64bit"})
