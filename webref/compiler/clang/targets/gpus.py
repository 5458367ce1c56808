"""AMDGPU's and NVPTX's builtins."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from webref.compiler.clang.calls import Call
from webref.compiler.clang.targets.gpu_headers import Cuda, GpuIntrin, Hip
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.targets.backend import Setup

_RESOURCE = "__amdgpu_buffer_rsrc_t"
# A function's arguments arrive in vector registers, which would put a loop around a buffer instruction.
_UNIFORM = '#define UNIFORM(T) ({ T value; __asm__("" : "=s"(value)); value; }) // any value in SGPRs'
# By a pattern for names, the other arguments that must be the same in all lanes; -1 is the last.
_UNIFORM_ARGUMENTS = {
    r"_raw_buffer_(?:load|store)_b\d+$": (-2,),
    r"_buffer_load_lds$": (-3,),
    r"_interp_(?:p[12](?:_f16)?|mov)$|_bvh_intersect_ray|_readlane$|_ds_gws_": (-1,),
    r"_s_(?:setreg|sendmsg|sendmsghalt|ttracedata|sleep_var)$": (-1,),
    r"_s_(?:barrier_(?:join|signal\w*_var)|wakeup_barrier|get_barrier_state)$": (-1,),
    r"_s_barrier_init$": (0, 1),
    r"_permlanex?16$": (2, 3),
}


class Amdgpu(CLanguage):
    headers = (Hip(), GpuIntrin())
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {
        r"_fence$": {0: "__ATOMIC_SEQ_CST", 1: '"agent"'},
        r"_atomic_(?:inc|dec)\d+$": {2: "__ATOMIC_RELAXED", 3: '"agent"'},
        r"_ds_f(?:add|min|max)f$": {2: "__ATOMIC_RELAXED", 3: "0", 4: "0"},
        r"_[us]icmpl?$": {2: "32"},  # LLVM's number for "equal"
        r"_raw_buffer_(?:load|store)_b\d+$": {-1: "0"},
        r"_buffer_load_lds$": {2: "4", -2: "0", -1: "0"},
        r"_load(?:_to)?_lds$": {2: "4", 3: "0", 4: "0"},
        r"_interp_p1$": {1: "0", 2: "0"},
        r"_interp_p2$": {2: "0", 3: "0"},
        r"_interp_p[12]_f16$": {-4: "0", -3: "0", -2: "0"},
        r"_interp_mov$": {0: "0", 1: "0", 2: "0"},
        r"_mfma_(?!scale)": {-3: "0", -2: "0", -1: "0"},
        r"_s_waitcnt$": {0: "0"},
        r"_div_scalef?$": {2: "1"},
        r"_smfmac_": {-2: "0", -1: "0"},
    }

    def processor_options(self, setup: Setup) -> list[str]:
        return [*super().processor_options(setup), "-nogpulib"]

    def prepared(self, call: Call) -> Call:
        call = super().prepared(call)
        if call.name.endswith("_s_waitcnt"):  # a function's entry has a wait, which would swallow this one
            return replace(call, prefix="__attribute__((amdgpu_kernel))")
        types = call.declaration.types
        listed = (own for pattern, own in _UNIFORM_ARGUMENTS.items() if re.search(pattern, call.name))
        positions = next(listed, ())
        uniform = {
            at: f"UNIFORM({name})"
            for at, name in enumerate(types)
            if name == _RESOURCE or at in positions or at - len(types) in positions
        }
        return replace(call.passing(uniform), head=(*call.head, _UNIFORM)) if uniform else call


class Nvptx(CLanguage):
    headers = (Cuda(), GpuIntrin())
    cpu_option = "-march"
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {r"^__nvvm_bar_sync$": {0: "1"}}

    def other_setups(self, setup: Setup) -> list[Setup]:
        """Volta dropped the warp functions that do not synchronise."""
        return [replace(setup, cpu="sm_60")] if setup == self.workshop.setups[0] else []
