"""One way to run the tools: for which processor, mode, features and syntax."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from webref.decode.machine import Machine
from webref.decode.modes import Mode
from webref.decode.settings import Switches, read_switches
from webref.model.encodings.formats import Invocation


class Setup(Struct, frozen=True, cache_hash=True):
    cpu: str
    mode: Mode
    switches: Switches = ()
    syntax: str = ""
    assumed: Switches = ()  # what webref adds for want of a processor
    enabled: tuple[str, ...] = ()  # what webref adds because an instruction needs it

    def assuming(self, machine: Machine, features: str) -> "Setup":
        """What the user turned off stays off, and so does all that would turn it on."""
        absent = machine.setting("", self.mode, self.switches).absent
        known = (name for _, name in read_switches(features) if machine.has_feature(name))
        return replace(self, assumed=tuple((True, name) for name in known if name not in absent))

    def enabling(self, features: Iterable[str]) -> "Setup":
        return replace(self, enabled=tuple(sorted(features)))

    @property
    def all_switches(self) -> Switches:
        return (*self.assumed, *self.switches, *((True, name.lower()) for name in self.enabled))

    def features(self, machine: Machine) -> frozenset[str]:
        return machine.switched(machine.setting(self.cpu, self.mode).features, self.all_switches)

    def invocation(self, machine: Machine) -> Invocation:
        of_mode = [(name in self.mode.on, name) for name in sorted(self.mode.on | self.mode.off)]
        switches = [*self.all_switches, *(switch for switch in of_mode if machine.has_feature(switch[1]))]
        triple = machine.dialect.toolchain.triple(self.mode, self.features(machine))
        return Invocation(triple, self.cpu, ",".join("-+"[is_on] + name for is_on, name in switches))
