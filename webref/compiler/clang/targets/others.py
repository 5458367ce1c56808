"""The targets that need only a few words."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from webref.compiler.clang.calls import Call
from webref.compiler.clang.headers.header import Header, Variant, kin_by_parts
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.targets.backend import Setup
from webref.model.intrinsics.c_intrinsics import Kin


class Altivec(Header):
    name = "altivec.h"
    variants = (
        Variant("altivec", "pwr6"),
        Variant("vsx", "pwr7"),
        *(Variant(f"power{number}-vector", f"pwr{number}") for number in (8, 9, 10)),
    )
    private = re.compile(r"(?!vec_)")

    def with_valid_types(self, text: str) -> str:
        return text.replace("__bool unsigned", "__bool")

    def public_type(self, type_name: str) -> str:
        return self.with_valid_types(re.sub(r"_Vector<\d+, *(.*)>", r"__vector \1", type_name))

    def untyped_parameter(self, name: str, position: int) -> str:
        """Most of its macros choose a builtin by their first argument's type."""
        return "int" if position else "__vector unsigned int"


class Simd128(Header):
    name = "wasm_simd128.h"
    private = re.compile(r"(?!wasm_)")

    def public_type(self, type_name: str) -> str:
        return re.sub(r"__[iuf]\d+x\d+", "v128_t", type_name)

    def kin(self, name: str) -> tuple[str, Kin]:
        _, shape, operation = (*name.split("_", 2), "", "")[:3]
        return operation, Kin(name, element=shape, width="128")


class Lsx(Header):
    name = "lsxintrin.h"
    variants = (Variant("lsx"),)
    bits = 128

    def public_type(self, type_name: str) -> str:
        suffixes = {"f32": "", "f64": "d"}
        return re.sub(r"v\d+([iuf]\d+)", lambda v: f"__m{self.bits}{suffixes.get(v[1], 'i')}", type_name)

    def kin(self, name: str) -> tuple[str, Kin]:
        family, *parts = name.removeprefix("__").split("_")[1:] or [""]
        return family, kin_by_parts(name, parts, r"[bhwdq]u?|s", "", str(self.bits))


class Lasx(Lsx):
    name = "lasxintrin.h"
    variants = (Variant("lasx"),)
    bits = 256

    def files(self, read: Callable[[str], str | None]) -> list[str]:
        return [self.name]


class PowerPc(CLanguage):
    headers = (Altivec(),)

    def prepared(self, call: Call) -> Call:
        """altivec.h marks so what it expects to be a constant, though it also compiles a variable."""
        types = enumerate(call.declaration.types)
        return call.passing({at: "1" for at, name in types if re.fullmatch(r"const (?:\w+ )?int", name)})

    def advice(self, options: Sequence[str]) -> list[str]:
        return list(options)


class LoongArch(CLanguage):
    headers = (Lsx(), Lasx())
    # An offset must be a multiple of the element's size, which only the back end checks.
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {r"vldrepl_": {1: "0"}, r"vstelm_": {2: "0"}}

    def processor_options(self, setup: Setup) -> list[str]:
        """Clang has its own name for the baseline."""
        return [f"-march={'loongarch64' if setup.cpu.startswith('generic') else setup.cpu}"]

    def advice(self, options: Sequence[str]) -> list[str]:
        return list(options[1:])


class WebAssembly(CLanguage):
    headers = (Simd128(),)


class Mips(CLanguage):
    cpu_option = "-march"


class SystemZ(CLanguage):
    cpu_option = "-march"

    def spellings(self, setup: Setup) -> Iterator[list[str]]:
        yield from ()
