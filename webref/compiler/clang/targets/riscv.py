"""RISC-V's builtins, and its headers of scalar intrinsics."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from webref.compiler.clang.calls import Call
from webref.compiler.clang.headers.header import Header, Variant
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.clang.targets.riscv_vector import Vector
from webref.compiler.targets.backend import Setup
from webref.model.intrinsics.c_intrinsics import Kin
from webref.model.intrinsics.intrinsic import FEATURE_NAME


class Bitmanip(Header):
    name = "riscv_bitmanip.h"
    variants = tuple(map(Variant, ("zbb", "zbc", "zbkb", "zbkc", "zbkx")))
    has_widths = True

    def kin(self, name: str) -> tuple[str, Kin]:
        family, _, bits = name.rpartition("_")
        return (family, Kin(name, width=bits)) if bits.isdigit() else ("", Kin(name))


class Crypto(Header):
    name = "riscv_crypto.h"
    variants = tuple(map(Variant, ("zknd", "zkne", "zknh", "zksed", "zksh")))
    has_widths = True


class Riscv(CLanguage):
    headers = (Vector(), Bitmanip(), Crypto())
    permissions = frozenset({"experimental"})
    prototypes: ClassVar[Mapping[str, str]] = {
        "__builtin_riscv_ntl_load": "int(int *)",
        "__builtin_riscv_ntl_store": "void(int *, int)",
    }

    def processor_options(self, setup: Setup) -> list[str]:
        """Clang would give a generic processor the extensions of its default -march."""
        return [_base(setup)] if setup.cpu.startswith("generic") else super().processor_options(setup)

    def spellings(self, setup: Setup) -> Iterator[list[str]]:
        if setup.cpu.startswith("generic"):
            letters = "".join(name for name in "mafdqcbvh" if name in setup.features)
            words = [name for name in setup.features if len(name) > 1 and name not in self.permissions]
            allowing = ["-menable-experimental-extensions"] * (
                not self.permissions.isdisjoint(setup.features)
            )
            yield ["_".join((_base(setup) + letters, *words)), *allowing]

    def requirement(self, text: str) -> str:
        """An extension that is not yet ratified has a longer name in the records."""
        longer = {name.removeprefix("experimental-"): name for name in self.machine.features}
        return FEATURE_NAME.sub(lambda name: longer.get(name[0], name[0]), text)

    def remedy(self, call: Call, error: str) -> Call | None:
        """Some cryptography works on groups of elements that a short register cannot hold."""
        length = re.search(r"zvl\d+b", error)
        needed = length[0] if length else "zvl256b" if "EGW" in error else ""
        return replace(call, requires=f"{call.requires},{needed}") if needed not in call.requires else None

    def advice(self, options: Sequence[str]) -> list[str]:
        """Few programs are built for the bare base."""
        return [option.replace("rv64i", "rv64gc").replace("rv32i", "rv32gc") for option in options]


def _base(setup: Setup) -> str:
    return f"-march=rv{setup.triple.removeprefix('riscv')}i"
