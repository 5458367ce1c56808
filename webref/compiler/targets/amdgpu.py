"""AMDGPU: one processor for each generation, and each data-centre GPU."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType

from webref.catalog.intrinsics.ir_types import IrType
from webref.catalog.intrinsics.verifier_rules import Rule
from webref.compiler.assembly import Statement
from webref.compiler.targets import amdgpu_calls, amdgpu_waits
from webref.compiler.targets.backend import Backend, Setup
from webref.targets.triples import architecture_naming

_COMPUTE = "-amd-amdhsa"
_NUMBERED = re.compile(r"gfx[0-9a-f]+")
_INSTRUCTION_SET = re.compile(r"gfx\d[\w-]*-insts|mai-insts")
_DATA_CENTRE = "sramecc-support"
_FIRST_WITH_MEMORY_HINTS = 20


class Amdgpu(Backend):
    adds_features = False
    frame = re.compile(
        r"s_endpgm$|s_sendmsg sendmsg\(MSG_DEALLOC_VGPRS\)|s_setreg_imm32_b32 .*MODE, 25, 1\), 1$"
    )
    filler = re.compile(
        r"s_wait|s_nop|s_delay_alu|s_clause|[sv]_mov_b(?:16|32|64)$|v_dual_mov|s_movk|v_accvgpr_|v_nop"
    )
    registers = re.compile(r"\b(?:(?:vcc|exec)(?:_lo)?|null|[sv]\d+)\b|[sv]\[\d+:\d+\]")

    widest_port = 128
    short_vectors = ("v2f16", "v2i16")
    legalized_vectors = ("<2 x i16>", "<4 x i16>", "<2 x i32>", "<4 x i32>", "<2 x i64>")
    address_spaces = MappingProxyType({"global": 1, "flat": 0, "local": 3, "constant": 4, "private": 5})
    unshared_spaces = ("constant", "private")
    read_only_spaces = ("constant",)
    scopes = ("agent", "workgroup", "system", "wavefront")
    scopes_of = MappingProxyType({"local": ("workgroup",)})

    @cached_property
    def _names_processors(self) -> bool:
        """From LLVM 23 a triple can name its processor, and later one that does not gets a warning."""
        return self.is_usable(Setup(architecture_naming("gfx900") + _COMPUTE, "gfx900"))

    def choices(self) -> list[list[str]]:
        kinds: dict[object, list[str]] = defaultdict(list)
        for name, processor in self.machine.processors.items():
            if processor.family and _NUMBERED.fullmatch(name):
                features = self.machine.features_of(name)
                sets = frozenset(filter(_INSTRUCTION_SET.fullmatch, features))
                kinds[processor.family, sets, _DATA_CENTRE in features].append(name)
        return [self._typical_first(names) for names in kinds.values()]

    def _typical_first(self, names: list[str]) -> list[str]:
        """A round number leads its generation. Otherwise, and among data-centre GPUs, whose first steppings
        need workarounds, the one with the fewest features is the typical one."""
        if names[0].endswith("0") and _DATA_CENTRE not in self.machine.features_of(names[0]):
            return names
        return sorted(names, key=lambda name: len(self.machine.features_of(name)))

    def setup(self, cpu: str) -> Setup:
        options = ("--amdhsa-code-object-version=6",) if cpu.endswith("-generic") else ()
        named = architecture_naming(cpu) if self._names_processors else ""
        return Setup((named or self.triple) + _COMPUTE, cpu, options=options)

    def other_modes(self, setup: Setup) -> list[Setup]:
        others = list(self.machine.processors[setup.cpu].modes)[1:]
        return [
            replace(setup, mode=mode, switches=(mode.replace("wave", "wavefrontsize"),)) for mode in others
        ]

    def fallbacks(self, name: str, setup: Setup) -> list[Setup]:
        return [setup.on_system("-mesa-mesa3d")] if name.endswith(".ptr") else []

    def suited_to(self, module: str, setup: Setup) -> Setup:
        is_graphics = setup.system == _COMPUTE and re.search(r"define amdgpu_(?!kernel)", module)
        return setup.on_system("-amd-amdpal") if is_graphics else setup

    def porting_setups(self, setups: Sequence[Setup]) -> Sequence[Setup]:
        return [setup for setup in setups if setup.cpu == "gfx942"] or setups[-1:]

    def probes(self, setups: Sequence[Setup]) -> list[Setup]:
        """The newest; the newest data-centre GPU before it; the newest other GPU; and some older ones."""
        machine = self.machine
        data_centre = [each for each in setups if _DATA_CENTRE in machine.features_of(each.cpu)]
        earlier = [each for each in data_centre if each.cpu != setups[0].cpu]
        others = [each for each in setups if each not in data_centre]
        by_family = {machine.processors[each.cpu].family: each for each in reversed(setups)}
        return list(dict.fromkeys([*setups[:1], *earlier[:1], *others[:1], *list(by_family.values())[::2]]))

    def rules(
        self, name: str, results: Sequence[IrType], parameters: Sequence[IrType], rule: Rule
    ) -> list[Rule]:
        return amdgpu_calls.rules(name, results, parameters, rule)

    def usual_types(self, name: str, choice: str) -> Sequence[str]:
        if choice == "iPTRAny":
            return ("p1", "p3", "p0", "p2")
        if self.is_one_of_many(name) and choice == "Any":
            return ("v4f32", "i32", "f32", "v2f16", "v2bf16")
        return ("i32", "f32", "v2f16", "v2bf16", "i64", "v2i32", "v4f16", "v4i32", "v8i32")

    def completed_types(
        self, name: str, choices: Sequence[str], chosen: Sequence[str]
    ) -> list[Sequence[str]]:
        """An image's coordinates are 32 bits wide, which every generation takes. From LLVM 20 the types of
        its descriptor and of its sampler are overloaded too."""
        if not self.is_one_of_many(name):
            return [chosen]
        descriptors = [at for at, choice in enumerate(choices) if at and choice == "Any"]
        given = dict(zip(descriptors, ("v8i32", "v4i32"), strict=False))
        return [[given.get(at, "i32" if each == "i16" else each) for at, each in enumerate(chosen)]]

    def is_one_of_many(self, name: str) -> bool:
        return name.startswith("llvm.amdgcn.image.")

    def is_worth_failing(self, module: str, setup: Setup) -> bool:
        """Without 16-bit types, llc fails on the types before it meets the intrinsic, or never ends."""
        has_short_types = re.search(r"\b(?:half|bfloat|i16)\b", module)
        return not has_short_types or "16-bit-insts" in self.machine.features_of(setup.cpu)

    def relaxed(self, module: str, major: int) -> tuple[str, str] | None:
        if major < _FIRST_WITH_MEMORY_HINTS:
            return "unsafe-fp-atomics", module.replace(") {", ') "amdgpu-unsafe-fp-atomics"="true" {', 1)
        hints = ", !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}"
        label = "no fine-grained memory, denormal mode ignored"
        return label, module.replace("\n  ret", f"{hints}\n  ret", 1)

    def in_context(self, module: str, has_typed_pointers: bool) -> str:
        return amdgpu_waits.in_context(module, has_typed_pointers)

    def without_surroundings(self, statements: list[Statement]) -> list[Statement]:
        return amdgpu_waits.without_surroundings(statements)

    def generic_rule(self, name: str, rule: Rule) -> Rule:
        """Before gfx1250 only the scalar unit prefetches, and a pointer in VGPRs is dropped."""
        return (
            replace(rule, convention="amdgpu_gfx", uniform=frozenset({0}))
            if name == "llvm.prefetch"
            else rule
        )

    def follows(self, cpu: str, model: str) -> bool:
        processors = self.machine.processors
        return processors[cpu].family == processors[model].family


class R600(Backend):
    """Its functions cannot return a value, so each intrinsic is called from a kernel."""

    baselines = ("r600",)
    adds_features = False
    can_batch = False
    compiles_portable_code = False
    frame = re.compile(r"CF_END|PAD|RETURN|(?:ALU|Fetch) clause")
    filler = re.compile(r"alu|mov|lshr|mem_rat_cacheless|-?\d", re.IGNORECASE)  # these store the result

    def rules(
        self, name: str, results: Sequence[IrType], parameters: Sequence[IrType], rule: Rule
    ) -> list[Rule]:
        return [replace(rule, convention="amdgpu_kernel", result_pointer=amdgpu_calls.GLOBAL_POINTER)]
