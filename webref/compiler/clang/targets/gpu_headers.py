"""The device functions that Clang ships for CUDA and HIP, and gpuintrin.h, which serves both kinds of GPU."""

import re
from collections.abc import Callable, Sequence

from webref.compiler.clang.headers.header import Header
from webref.model.intrinsics.c_intrinsics import Kin

_ROUNDED = re.compile(r"(.*)_(r[nzud])")
_ELEMENT_TYPES = {
    **{name: name for name in ("char", "short", "int", "float", "double")},
    **{f"u{name}": f"unsigned {name}" for name in ("char", "short")},
    "uint": "unsigned",
    "longlong": "long long",
    "ulonglong": "unsigned long long",
}
# What Clang's headers expect NVIDIA's to have declared.
_IN_PLACE_OF_THE_SDK = (
    "#define CUDA_VERSION 12000",
    "#define __device__ __attribute__((device))",
    "#define __forceinline__ __inline__ __attribute__((always_inline))",
    "#define HUGE_VAL __builtin_huge_val()",
    "#define HUGE_VALF __builtin_huge_valf()",
    "#define VECTORS(N, T) struct N##2 { T x, y; }; struct N##4 { T x, y, z, w; };",
    " ".join(f"VECTORS({name}, {element})" for name, element in _ELEMENT_TYPES.items()),
    "struct uint3 { unsigned x, y, z; };",
    "struct dim3 { unsigned x, y, z; __device__ dim3(int x, int y, int z) : x(x), y(y), z(z) {} };",
    "typedef unsigned cuuint32_t;",
    "__device__ inline uint2 make_uint2(unsigned x, unsigned y) { return {x, y}; }",
    "__device__ inline unsigned __isShared(const void *p) { return __nvvm_isspacep_shared(p); }",
    "__device__ unsigned long __cvta_generic_to_shared(const void *);",
    "#include <limits.h>",
    "#include <stddef.h>",
    "#include <__clang_cuda_builtin_vars.h>",
    "#include <__clang_cuda_libdevice_declares.h>",
)
# One of the headers includes a file of NVIDIA's, and needs nothing from it.
_EMPTY_SDK_FILE = ("-I.", "-Xclang", "-remap-file", "-Xclang", "./crt/sm_70_rt.hpp;/dev/null")


class _DeviceFunctions(Header):
    """Those with the names of C's library are no intrinsics, and are left out."""

    is_implicit = True
    prefix = 'extern "C" __device__ __attribute__((used))'
    private = re.compile(
        r"(?!__)|__(?:nv|nvvm|ocml|ockl|builtin|make|suppress|static|assert|prof_trigger|pm\d)_?|__[A-Z]"
    )
    own_files: tuple[str, ...] = ()

    def files(self, read: Callable[[str], str | None]) -> list[str]:
        return list(self.own_files)

    def included_for(self, file: str, text: str) -> str:
        return file

    def flags(self, options: Sequence[str]) -> Sequence[str]:
        return self.options[:1]

    def kin(self, name: str) -> tuple[str, Kin]:
        rounded = _ROUNDED.fullmatch(name)
        return (rounded[1], Kin(name, form=rounded[2])) if rounded else ("", Kin(name))


class Cuda(_DeviceFunctions):
    name = "__clang_cuda_intrinsics.h"
    own_files = ("__clang_cuda_device_functions.h", "__clang_cuda_math.h", name)
    options = (
        *("-xcuda", "--cuda-device-only", "--cuda-gpu-arch={cpu}"),
        *("-nocudainc", "-nocudalib", "-ffreestanding", *_EMPTY_SDK_FILE),
    )

    def head(self, included: str) -> tuple[str, ...]:
        return *_IN_PLACE_OF_THE_SDK, *(f"#include <{file}>" for file in self.own_files)


class Hip(_DeviceFunctions):
    name = "__clang_hip_math.h"
    own_files = (name,)
    options = (
        *("-xhip", "--cuda-device-only", "--offload-arch={cpu}"),
        *("-nogpuinc", "-nogpulib", "-D__HIPCC_RTC__", "-std=c++17"),
    )

    def head(self, included: str) -> tuple[str, ...]:
        return ("#include <__clang_hip_runtime_wrapper.h>",)


class GpuIntrin(Header):
    name = "gpuintrin.h"
    private = re.compile(r"(?!__gpu_)|\w+_impl$")

    def head(self, included: str) -> tuple[str, ...]:
        return "#include <stdbool.h>", *super().head(included)

    def kin(self, name: str) -> tuple[str, Kin]:
        family, _, last = name.rpartition("_")
        if re.fullmatch(r"[uf]\d+", last):
            return family, Kin(name, element=last)
        return (family, Kin(name, form=last)) if last in ("x", "y", "z") else (name, Kin(name))
