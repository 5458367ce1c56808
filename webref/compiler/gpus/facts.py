"""All that this package finds out."""

from collections.abc import Iterator

from webref.compiler.gpus.occupancy import gpu_limits
from webref.compiler.gpus.wait_states import wait_states
from webref.compiler.targets.amdgpu import Amdgpu
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding


def gpu_facts(workshop: Workshop) -> Iterator[Finding]:
    if isinstance(workshop.backend, Amdgpu):
        yield from gpu_limits(workshop)
        yield from wait_states(workshop)
