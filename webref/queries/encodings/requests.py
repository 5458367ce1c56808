"""What the decoder and the assembler are asked, checked against a snapshot."""

from msgspec import Struct

from webref.decode.dialects import is_readable
from webref.decode.llvm.setup import Setup
from webref.decode.llvm.tools import Tools
from webref.decode.machine import Machine, release_of
from webref.decode.modes import Mode, switched_mode
from webref.decode.settings import Switches, read_switches
from webref.model.encodings.formats import MachineCode
from webref.model.errors import BadInputError
from webref.queries.page import nearest
from webref.store.snapshot import Snapshot

MAX_FEATURES_LENGTH = 4000


class DecodeRequest(Struct, frozen=True):
    bytes: str
    cpu: str = ""
    mode: str = ""
    features: str = ""
    syntax: str = ""

    @property
    def pasted(self) -> str:
        return self.bytes


class EncodeRequest(Struct, frozen=True):
    """Its paste has another name in URLs and JSON, and must come first, so the two share no base."""

    text: str
    cpu: str = ""
    mode: str = ""
    features: str = ""
    syntax: str = ""

    @property
    def pasted(self) -> str:
        return self.text


class Detail(Struct, frozen=True):
    """How much an answer holds, where a page or a terminal wants other than the JSON."""

    folds_padding: bool = False
    compares: bool = True  # tries a line on every processor, if none is named
    copies_all: bool = False  # and not only the instructions that are shown


COMPLETE = Detail()


class Choices(Struct, frozen=True):
    """A request's options by their proper names. What it leaves open is empty."""

    cpu: str
    mode: Mode | None
    switches: Switches
    syntax: str

    def setup(self, machine: Machine) -> Setup:
        return Setup(
            self.cpu, machine.setting(self.cpu, self.mode, self.switches).mode, self.switches, self.syntax
        )


def choices_of(machine: Machine, request: DecodeRequest | EncodeRequest) -> Choices:
    switches = find_switches(request.features)
    mode = switched_mode(machine.dialect.modes, _mode(machine, request.mode), switches)
    choices = Choices(find_processor(machine, request.cpu), mode, switches, _syntax(machine, request.syntax))
    choices.setup(machine)  # refuses what does not go together
    return choices


def is_decodable(snapshot: Snapshot, unit: str) -> bool:
    code = snapshot.facts.get(MachineCode, unit, "")
    return code is not None and is_readable(snapshot.unit(unit), code)


def machine_of(snapshot: Snapshot, unit: str) -> Machine:
    unit = snapshot.unit(unit).name
    code = snapshot.facts.get(MachineCode, unit, "")
    if snapshot.unit(unit).known_target.is_virtual:
        raise BadInputError(f"{unit} has no machine encoding: it is a virtual target, with nothing to decode")
    if code is None:
        raise BadInputError(f"{unit} has no instructions; choose a target to decode for")
    if not is_readable(snapshot.unit(unit), code):
        raise BadInputError(
            f"machine code is not supported for {unit}: its records lack `Inst` bits or a `Size`"
        )
    return snapshot.cached(Machine, unit)


def tools_for(snapshot: Snapshot) -> Tools:
    return Tools(release_of(snapshot))


def find_processor(machine: Machine, given: str) -> str:
    """A target ID such as `gfx90a:xnack-` names its processor."""
    wanted = given.strip().partition(":")[0].lower()
    found = next((name for name in machine.processors if name.lower() == wanted), None)
    if wanted and found is None:
        similar = nearest(wanted, machine.processors)
        cure = f"the nearest names are {', '.join(similar)}" if similar else "leave it out to try them all"
        raise BadInputError(f"{machine.unit} has no processor {given[:60]!r}; {cure}")
    return found or ""


def find_switches(features: str) -> Switches:
    if len(features) > MAX_FEATURES_LENGTH:
        raise BadInputError(f"the features can take at most {MAX_FEATURES_LENGTH:,} characters; name fewer")
    return tuple(read_switches(features))


def _mode(machine: Machine, given: str) -> Mode | None:
    """`32` will do for `32-bit`."""
    modes, wanted = {mode.name: mode for mode in machine.dialect.modes}, given.strip().lower()
    found = modes.get(wanted) or modes.get(f"{wanted.removesuffix('bit')}-bit")
    if wanted and found is None:
        raise BadInputError(f"{machine.unit} has no mode {given[:60]!r}; choose from {', '.join(modes)}")
    return found


def _syntax(machine: Machine, given: str) -> str:
    syntaxes, wanted = machine.dialect.toolchain.syntaxes, given.strip().lower().replace("&", "")
    if wanted and wanted not in syntaxes:
        cure = f"choose from {', '.join(syntaxes)}" if syntaxes else "it has only one, so leave it out"
        raise BadInputError(f"{machine.unit} has no syntax {given[:60]!r}; {cure}")
    return wanted
