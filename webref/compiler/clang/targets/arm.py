"""AArch64's and ARM's builtins."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from webref.compiler.clang.calls import Call
from webref.compiler.clang.headers.header import Variant
from webref.compiler.clang.targets.arm_headers import Acle, HalfFloats, Mve, Neon, Sme, Sve
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.targets.backend import Setup

_TRANSACTION = re.compile(r"_t(?:start|commit|cancel|test)$")
_VERSION = re.compile(r"v(\d+(?:\.\d+)?)a")
# The extensions that -march calls by another name than the feature's.
_EXTENSIONS = {
    "fullfp16": "fp16",
    "mte": "memtag",
    "rand": "rng",
    "neon": "simd",
    "jsconv": "jscvt",
    "complxnum": "fcma",
}
# A shift by 1 would become an addition.
_SHIFTS = {r"^vshl[qd]?_n_": {1: "3"}}
_EXCLUSIVE_ACCESSES = {
    **{f"__builtin_arm_{name}": "int(int *)" for name in ("ldrex", "ldaex")},
    **{f"__builtin_arm_{name}": "int(int, int *)" for name in ("strex", "stlex")},
}
_FLOAT_REGISTERS = {"__arm_wsrf": "void(const char *, float)", "__arm_wsrf64": "void(const char *, double)"}
# As the ACLE declares them. Clang's own types are 32 bits wide, and a call with those loses its instruction.
_MEMORY_TAGS = {
    **dict.fromkeys(("__arm_mte_exclude_tag", "__builtin_arm_gmi"), "uint64_t(void *, uint64_t)"),
    **dict.fromkeys(("__arm_mte_create_random_tag", "__builtin_arm_irg"), "void *(void *, uint64_t)"),
}


class AArch64(CLanguage):
    headers = (Neon(Variant("neon")), HalfFloats(), Sve(), Sme(), Acle(Variant(), Variant("tme")))
    microsoft_triple = "aarch64-windows-msvc"
    prototypes: ClassVar[Mapping[str, str]] = _EXCLUSIVE_ACCESSES | _FLOAT_REGISTERS | _MEMORY_TAGS
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {
        **_SHIFTS,
        r"_arm_[rw]sr(?:64|p|f|f64)?$": {0: '"tpidr_el0"'},
        r"_arm_[rw]sr128$": {0: '"ttbr0_el1"'},
        r"^__(?:dmb|dsb|isb|break|getReg|hlt)$": {0: "15"},
        r"_(?:Read|Write)StatusReg$": {0: "0x5e82"},
    }

    def spellings(self, setup: Setup) -> Iterator[list[str]]:
        versions = [found[1] for name in setup.features if (found := _VERSION.fullmatch(name))]
        names = (_EXTENSIONS.get(name, name) for name in setup.features if not _VERSION.fullmatch(name))
        added = "".join(f"+{name}" for name in names)
        if setup.cpu == "generic":
            yield [f"-march=armv{max(versions, default='8')}-a{added}"]
        yield [f"-mcpu={setup.cpu}{added}"]

    def requirement(self, text: str) -> str:
        return re.sub(r"arch=arm(v[\d.]+)-a", r"\1a", text)

    def remedy(self, call: Call, error: str) -> Call | None:
        if "from a streaming function" not in error or call.attributes:
            return None
        return replace(call, attributes="__arm_streaming", requires="sme")

    def prepared(self, call: Call) -> Call:
        """Clang's list does not say that transactions need a feature."""
        call = super().prepared(call)
        return replace(call, requires="tme") if _TRANSACTION.search(call.name) else call


class Arm(CLanguage):
    headers = (
        Neon(Variant("neon"), Variant("neon,v8", "cortex-a53")),
        Mve(),
        Acle(Variant(), Variant("v8", "cortex-a53")),
    )
    microsoft_triple = "thumbv7-windows-msvc"
    prototypes: ClassVar[Mapping[str, str]] = _EXCLUSIVE_ACCESSES | _FLOAT_REGISTERS
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {
        **_SHIFTS,
        r"_arm_[rw]sr[pf]?$": {0: '"cp15:0:c13:c0:2"'},
        r"_arm_[rw]srf?64$": {0: '"cp15:0:c2"'},
        r"^__(?:dmb|dsb|isb)$": {0: "15"},
    }

    def spellings(self, setup: Setup) -> Iterator[list[str]]:
        lacking = (name for name in setup.features if name not in self.machine.features_of(setup.cpu))
        yield [f"-mcpu={setup.cpu}" + "".join(f"+{_EXTENSIONS.get(name, name)}" for name in lacking)]

    def advice(self, options: Sequence[str]) -> list[str]:
        return list(options)

    def can_add(self, setup: Setup, features: Collection[str]) -> bool:
        """Before ARMv8, arithmetic on halves would become calls of the run-time library."""
        own = self.machine.features_of(setup.cpu)
        return "fullfp16" not in self.machine.closure(features) or "fp-armv8d16sp" in own
