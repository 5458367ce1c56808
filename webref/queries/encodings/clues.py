"""What a paste itself says of how to read it: its target, processor, mode and syntax."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from webref.decode.dialects import listed_modes
from webref.decode.likeness import bare
from webref.decode.machine import Machine
from webref.decode.modes import Mode
from webref.decode.reader import Reader
from webref.decode.vocabulary import Vocabulary
from webref.model.errors import BadInputError
from webref.pastes.pasted import Pasted
from webref.pastes.text import file_format
from webref.queries.encodings.requests import Choices, machine_of
from webref.store.snapshot import Snapshot
from webref.targets.triples import processor_in

# The start of a paste is enough to tell by.
_SAMPLE_BYTES, _SAMPLE_LINES, _SAMPLE_CHARACTERS = 64, 200, 8000


def listed_target(snapshot: Snapshot, unit: str, text: str) -> tuple[Machine, Sequence[Mode]]:
    """The one that a listing's header names, or else `unit`; with the modes that the header allows."""
    units, listed_as = [snapshot.unit(unit).name] if unit else [], file_format(text[:_SAMPLE_CHARACTERS])
    if (listed := listed_modes(listed_as)) is None:
        if not units:
            raise BadInputError("no header of a listing names the target; name it with --target")
        return machine_of(snapshot, unit), ()
    for name in (*units, *(other.name for other in snapshot.manifest.units)):
        if snapshot.unit(name).known_as == listed[0]:
            return machine_of(snapshot, name), listed[1]
    raise BadInputError(f"the listing is of {listed_as}, whose target snapshot {snapshot.name} does not have")


def named_processor(machine: Machine, text: str, mode: Mode | None) -> str:
    """The only one that the paste names, by itself or in a triple, where bytes mean nothing without one."""
    if not machine.dialect.needs_processor:
        return ""
    words = set(re.findall(r"[a-z][\w.-]*\w", text[:_SAMPLE_CHARACTERS].lower()))
    names = {name for word in words for name in (processor_in(word), word, word.rpartition("-")[2])}
    # A code name such as `tonga` or `generic` can be any word.
    found = [cpu for cpu in names & machine.processors.keys() if any(map(str.isdigit, cpu))]
    return found[0] if len(found) == 1 and (mode is None or mode in machine.modes_of(found[0])) else ""


def as_listed(
    snapshot: Snapshot, machine: Machine, choices: Choices, modes: Sequence[Mode], pasted: Pasted, text: str
) -> Choices:
    """Fills in the mode and the syntax that the user left open. `modes` are those that a header allows."""
    texts = [bare(each) for each in islice(pasted.texts.values(), _SAMPLE_LINES)]
    sample, toolchain = "\n".join(texts) or text[:_SAMPLE_CHARACTERS], machine.dialect.toolchain
    syntax = choices.syntax
    if not syntax and toolchain.syntaxes and texts:
        registers = snapshot.cached(Vocabulary, machine.unit).registers
        told = Counter(filter(None, (toolchain.syntax_of(each, registers) for each in texts)))
        syntax = max(told, key=told.__getitem__, default="")
    mode = choices.mode or _likeliest_mode(machine, choices.cpu, modes, pasted, sample)
    return replace(choices, mode=mode, syntax=syntax)


def _likeliest_mode(
    machine: Machine, cpu: str, listed: Sequence[Mode], pasted: Pasted, sample: str
) -> Mode | None:
    """Of those that a header allows, the one whose mnemonics the listing has. None for the default."""
    fitting, shown = machine.modes_of(cpu), machine.dialect.toolchain.mode_of(sample)
    told = [mode for mode in fitting if mode.name == shown]
    if machine.dialect.chosen_features:  # a header does not tell those
        return next(iter(told), None)
    if not (listed or told or pasted.origins):
        return None
    listed = listed or told
    modes = [mode for mode in listed or fitting if mode in fitting] or listed
    words, head = set(re.findall(r"[\w.]+", sample)), Pasted(pasted.groups[:_SAMPLE_BYTES])

    def agreement(mode: Mode) -> int:
        reader, data = Reader(machine, cpu, mode), head.data(mode.order.write_word)
        readings = (
            step.setting and reader.reading(data, step.spot, step.setting) for step in reader.steps(data)
        )
        return sum(reading.size for reading in readings if reading and reading.match.row.mnemonic in words)

    return max(modes, key=agreement) if len(modes) > 1 else modes[0]
