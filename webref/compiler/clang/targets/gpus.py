"""AMDGPU's and NVPTX's builtins."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from typing import ClassVar

from webref.compiler.clang.calls import Call
from webref.compiler.clang.targets.gpu_headers import Cuda, GpuIntrin, Hip
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.targets.amdgpu_calls import ARGUMENT_BITS
from webref.compiler.targets.amdgpu_waits import AMID_ACCESSES
from webref.compiler.targets.backend import Setup
from webref.model.intrinsics.calls import declarator

_RESOURCE = "__amdgpu_buffer_rsrc_t"
# A texture points to its descriptor, which only comes into SGPRs from constant memory.
_TEXTURE = "__amdgpu_texture_t"
_CONSTANT_TEXTURE = (
    f"((union {{ void *pointer; {_TEXTURE} texture; }})"
    "{(void *)UNIFORM(__attribute__((address_space(4))) void *)}).texture"
)
_GLOBAL = "__attribute__((address_space(1))) *"
# A function's arguments arrive in vector registers, which would put a loop around a buffer instruction.
_UNIFORM = '#define UNIFORM(T) ({ T value; __asm__ volatile("" : "=s"(value)); value; }) // in SGPRs'
# Arguments that do not fit into a function's VGPRs would be loaded from the stack.
_IN_VGPRS = '#define IN_VGPRS(T) ({ T value; __asm__ volatile("" : "=v"(value)); value; }) // in VGPRs'
_VECTOR = re.compile(r"typedef (.*) (\w+) __attribute__\(\(\w+\((\d+)")
_ELEMENT_BITS = {"char": 8, "short": 16, "_Float16": 16, "__fp16": 16, "__bf16": 16, "double": 64, "long": 64}
_KERNEL = "extern __attribute__((amdgpu_kernel))"
# A function's entry has a wait, which would swallow another, and a function has no kernel arguments.
_IN_KERNELS = re.compile(r"_(?:s_waitcnt|s_wait_\w+cnt|kernarg_segment_ptr|groupstaticsize)$")
_FENCES = re.compile(r"_fence$|^__gpu_sync_(?:threads|lane)$")
# By a pattern for names, the other arguments that must be the same in all lanes; -1 is the last.
_UNIFORM_ARGUMENTS = {
    r"_raw_buffer_(?:load|store)_b\d+$|_buffer_atomic_": (-2,),
    r"_image_(?:sample|gather4)_": (-4,),
    r"_buffer_load_lds$": (-3,),
    r"_interp_(?:p[12](?:_f16)?|mov)$|_bvh_intersect_ray|_readlane$|_ds_gws_": (-1,),
    r"_s_(?:setreg|sendmsg|sendmsghalt|ttracedata|sleep_var)$": (-1,),
    r"_s_(?:barrier_(?:join|signal\w*_var)|wakeup_barrier|get_barrier_state)$": (-1,),
    r"_s_(?:barrier_init|barrier_signal_var|prefetch_data)$|_tensor_\w+_d2$": (0, 1),
    r"_tensor_": (0, 1, 2, 3),
    r"_s_buffer_prefetch_data$": (-1,),
    r"_permlanex?16$": (2, 3),
}


class Amdgpu(CLanguage):
    headers = (Hip(), GpuIntrin())
    forgotten_features = frozenset({"extended-image-insts"})
    opencl_processors = ("gfx942", "gfx90a", "gfx1030", "gfx1100", "gfx1200")
    first_constant = "0"  # most of them are modifiers
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {
        r"_fence$": {0: "__ATOMIC_SEQ_CST", 1: '"agent"'},
        r"_atomic_(?:inc|dec)\d+$": {2: "__ATOMIC_RELAXED", 3: '"agent"'},
        r"_ds_f(?:add|min|max)f$": {2: "__ATOMIC_RELAXED", 3: "0", 4: "0"},
        r"_[us]icmpl?$": {2: "32"},  # LLVM's number for "equal"
        r"_fcmpf?$": {2: "1"},  # and for "ordered and equal"
        r"_raw_buffer_(?:load|store)_b\d+$": {-1: "0"},
        r"_buffer_load_lds$": {2: "4", -2: "0", -1: "0"},
        r"(?<!tensor)_load(?:_to)?_lds$": {2: "4", 3: "0", 4: "0"},
        r"_interp_p1$": {1: "0", 2: "0"},
        r"_interp_p2$": {2: "0", 3: "0"},
        r"_interp_p[12]_f16$": {-4: "0", -3: "0", -2: "0"},
        r"_interp_mov$": {0: "0", 1: "0", 2: "0"},
        r"_cooperative_atomic_": {-2: "__ATOMIC_RELAXED", -1: '"agent"'},
        r"_wave_reduce_": {1: "0"},  # the strategy, which Clang does not check to be a constant
        r"_div_scalef?$": {2: "1"},
        r"_(?:mov|update)_dpp$": {-4: "27", -3: "15", -2: "15"},  # reverses each four lanes
        r"_ds_swizzle$": {1: "0x801b"},  # likewise
        r"_s_[gs]etreg$": {0: "0xf801"},  # all of the mode register
        r"_s_sendmsg(?:halt)?$": {0: "1"},
        r"_s_sendmsg_rtnl?$": {0: "0x83"},
        r"_s_barrier_(?:signal|signal_isfirst|wait)$": {0: "-1"},  # the workgroup's
        r"_image_store_.*_v4": {1: "15", -2: "0", -1: "0"},
        r"_image_store_": {1: "1", -2: "0", -1: "0"},
        r"_image_load_.*_v4": {0: "15", -2: "0", -1: "0"},
        r"_image_load_": {0: "1", -2: "0", -1: "0"},
        r"_image_sample_.*_v4": {0: "15", -3: "0", -2: "0", -1: "0"},
        r"_image_(?:sample|gather4)_": {0: "1", -3: "0", -2: "0", -1: "0"},
    }

    def processor_options(self, setup: Setup) -> list[str]:
        return [*super().processor_options(setup), "-nogpulib"]

    def is_worth_trying(self, call: Call, setup: Setup) -> bool:
        """Without 16-bit types, llc never ends on an image of halves."""
        return not re.search(r"_image_.*f16", call.name) or "16-bit-insts" in self.workshop.features(setup)

    def in_opencl(self, call: Call) -> Call:
        is_fence = re.search(r"(?:barrier|_fence)$", call.name) and call.declaration.returns == "void"
        return _amid_accesses(call) if is_fence else call

    def prepared(self, call: Call) -> Call:
        call = super().prepared(call)
        returns, types = call.declaration.returns, call.declaration.types
        if _IN_KERNELS.search(call.name):
            storing = replace(call, body="*out = {};", further=(declarator(returns, f"{_GLOBAL} out"),))
            return replace(call if returns == "void" else storing, prefix=_KERNEL)
        if _FENCES.search(call.name):
            return _amid_accesses(call)
        if spilled := _beyond_registers(call):
            in_vgprs = {at: f"IN_VGPRS({types[at]})" for at in spilled}
            call = replace(call.passing(in_vgprs), head=(*call.head, _IN_VGPRS))
        listed = (own for pattern, own in _UNIFORM_ARGUMENTS.items() if re.search(pattern, call.name))
        positions = next(listed, ())
        uniform = {
            at: f"UNIFORM({name})"
            for at, name in enumerate(types)
            if name == _RESOURCE or at in positions or at - len(types) in positions
        }
        uniform |= {at: _CONSTANT_TEXTURE for at, name in enumerate(types) if name == _TEXTURE}
        return replace(call.passing(uniform), head=(*call.head, _UNIFORM)) if uniform else call


def _amid_accesses(call: Call) -> Call:
    return replace(call, head=(*call.head, AMID_ACCESSES), body="AMID_ACCESSES({});")


def _beyond_registers(call: Call) -> list[int]:
    """The largest arguments, without which the others fit."""
    vectors = filter(None, map(_VECTOR.match, call.head))
    bits = {each[2]: int(each[3]) * _ELEMENT_BITS.get(each[1].split()[-1], 32) for each in vectors}
    passed = (each for each in enumerate(call.declaration.parameters) if not each[1].is_constant)
    sizes = sorted((bits.get(parameter.type, 32), at) for at, parameter in passed)
    totals = accumulate(size for size, _ in sizes)
    return [at for (_, at), total in zip(sizes, totals, strict=True) if total > ARGUMENT_BITS]


class Nvptx(CLanguage):
    headers = (Cuda(), GpuIntrin())
    cpu_option = "-march"
    # libclc has these, though clang does not give them to the target.
    opencl_options = (
        "-Xclang",
        "-cl-ext=+cl_khr_fp16,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics",
    )
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {r"^__nvvm_bar_sync$": {0: "1"}}

    def other_setups(self, setup: Setup) -> list[Setup]:
        """Volta dropped the warp functions that do not synchronise."""
        return [replace(setup, cpu="sm_60")] if setup == self.workshop.setups[0] else []
