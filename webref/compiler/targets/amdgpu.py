"""AMDGPU: one processor for each generation, and each data-centre GPU."""

import re
from collections import defaultdict
from dataclasses import replace

from webref.compiler.targets.backend import Backend, Setup

_NUMBERED = re.compile(r"gfx[0-9a-f]+")
_INSTRUCTION_SET = re.compile(r"gfx\d[\w-]*-insts|mai-insts")
_DATA_CENTRE = "sramecc-support"


class Amdgpu(Backend):
    adds_features = False
    frame = re.compile(r"s_endpgm$|s_sendmsg sendmsg\(MSG_DEALLOC_VGPRS\)")
    filler = re.compile(
        r"s_wait|s_nop|s_delay_alu|s_clause|[sv]_mov_b(?:16|32|64)$|v_dual_mov|s_movk|v_accvgpr_|v_nop"
    )

    @property
    def triple(self) -> str:
        return "amdgcn-amd-amdhsa"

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

    def other_modes(self, setup: Setup) -> list[Setup]:
        others = list(self.machine.processors[setup.cpu].modes)[1:]
        return [
            replace(setup, mode=mode, switches=(mode.replace("wave", "wavefrontsize"),)) for mode in others
        ]

    def follows(self, cpu: str, model: str) -> bool:
        processors = self.machine.processors
        return processors[cpu].family == processors[model].family


class R600(Backend):
    baselines = ("r600",)
    adds_features = False
