"""What an AMDGPU listing gets beyond the others: resources, waits and wait states."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from webref.decode.targets.amdgpu.features import GFX8, XNACK
from webref.listings.amdgpu.counters import Generation
from webref.listings.amdgpu.entry import argument_loads
from webref.listings.amdgpu.metadata import Metadata
from webref.listings.amdgpu.nops import MATRIX, Nops
from webref.listings.amdgpu.resources import Accountant
from webref.listings.amdgpu.waits import Waits
from webref.listings.flow import Routine
from webref.listings.reading import Listing
from webref.model.instructions.wait_states import WaitStates
from webref.model.occupancy import GpuLimits
from webref.queries.explain.answers import Function
from webref.queries.explain.given import Given
from webref.queries.explain.instructions import Instructions
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot

# The first that fits the start of a mnemonic.
_CLASSES = {
    "matrix": MATRIX.pattern,
    "VALU": "v_",
    "LDS": "l?ds_",
    "vector memory": "(?:t?buffer|global|scratch|flat|image|cluster|tensor)_",
    "scalar memory": "s_(?:buffer_|scratch_)?(?:load|store|atomic|prefetch)|s_dcache|s_mem",
    "wait": "s_(?:wait|nop|delay_alu|barrier|sleep)",
    "branch": "s_(?:c?branch|set_?pc|endpgm|add_pc)",
    "call": "s_(?:swap_?pc|call)",
    "SALU": "s_",
    "export": "exp",
}


class GpuAnnotator:
    def __init__(
        self, snapshot: Snapshot, given: Given, listing: Listing, instructions: Instructions
    ) -> None:
        self._snapshot, self._given, self._instructions = snapshot, given, instructions
        processors = target_of(snapshot, given.unit).processors
        possible = (
            [given.cpu] if given.cpu else instructions.candidates(each.text for each in listing.statements)
        )
        features = [next(iter(processors[cpu].modes.values())) for cpu in possible]
        self._features = features[0] if given.cpu else frozenset()
        self._limits = snapshot.facts.get(GpuLimits, given.unit, given.cpu)
        self._has_descriptors = bool(listing.descriptors or (given.file and given.file.descriptors))
        self._metadata = given.metadata(listing)
        self._kernels = (self._metadata or Metadata()).by_function()
        self._accountant = Accountant(
            listing,
            self._kernels,
            given.file.descriptors if given.file else {},
            self._features,
            self._limits,
            has_xnack=XNACK in self._features and not given.turns_off("xnack"),
            trusts_comments=given.named_cpu in ("", given.cpu),
        )
        self._waits = Waits(map(Generation.of, features), self._accountant.evaluator.value)
        self._class_of, self._wait_states = cache(_class_of), cache(self._stored_wait_states)

    def notices(self) -> Iterator[str]:
        if self._has_descriptors and not self._given.cpu:
            yield (
                "The code names no processor that this snapshot has. "
                "Choose one for its occupancy and its registers at entry."
            )
        elif self._has_descriptors and not self._limits:
            yield (
                f"This snapshot lacks the limits of {self._given.cpu}, so only llc's comments tell "
                "the occupancy. Index it again, without --quick, to get them."
            )
        if self._metadata is None:
            yield "The metadata is malformed, and was passed over."

    def annotate(self, routine: Routine, function: Function, *, is_unique: bool) -> None:
        """Resources go by a function's name, so two of one name get none."""
        function.resources, gpu = self._accountant.account(routine.name if is_unique else "")
        function.gpu, lines = gpu, function.lines
        for each in gpu.entry:
            self._instructions.is_register(each.register)
        for line in lines:
            if line.mnemonic:
                line.kind = self._class_of(line.mnemonic) or line.kind
                line.latency = "" if line.kind == "wait" else line.latency  # the models do not time waiting
        for at, pairing in self._waits.pairings(routine, gpu.is_kernel).items():
            lines[at].waits_for = pairing.lines
            lines[at].note, lines[at].is_particular = pairing.note, True
        arguments = self._kernels[routine.name].args if routine.name in self._kernels else []
        loads = argument_loads(routine, gpu.entry, arguments, 1 if GFX8 in self._features else 4)
        for at, note in (*loads, *Nops(routine, self._needs).notes()):
            lines[at].note, lines[at].is_particular = note, True

    def _needs(self, text: str) -> Mapping[str, int]:
        return self._wait_states(self._instructions.opcode_of(text.partition(" ")[0]))

    def _stored_wait_states(self, mnemonic: str) -> Mapping[str, int]:
        fact = self._snapshot.facts.get(WaitStates, self._given.unit, mnemonic)
        return fact.on(self._given.cpu) if fact else {}


def _class_of(mnemonic: str) -> str:
    return next((name for name, pattern in _CLASSES.items() if re.match(pattern, mnemonic)), "")
