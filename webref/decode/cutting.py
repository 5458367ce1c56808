"""Cuts bytes into instructions: as llvm-objdump does, and by the records where it has no answer."""

from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from webref.decode.likeness import likeness
from webref.decode.llvm.disassembler import Disassembler, Line, Lines, Segment
from webref.decode.llvm.setup import Setup
from webref.decode.llvm.tools import Tools, side_by_side
from webref.decode.nearest import Neighbours
from webref.decode.reader import Reader, Step
from webref.decode.settings import Setting, needed
from webref.model.encodings.formats import Row
from webref.store.snapshot import Snapshot

# These keep the cost of a paste of garbage near that of llvm-objdump's pass over it.
_MOST_SECOND_OPINIONS = 1000  # in which the records find nothing better
_MOST_NEAREST = 100
_MOST_OTHER_SETUPS = 16


@dataclass(slots=True)
class Cut:
    """One instruction, or bytes that are none."""

    segment: Segment
    at: int
    size: int
    setup: Setup
    line: Line | None = None  # where llvm-objdump read it
    record: str = ""  # where llvm-mc named it
    is_unmatched: bool = False
    listed: str = ""  # the text beside it in the paste

    @property
    def data(self) -> bytes:
        return self.segment.data[self.at : self.at + self.size]

    @property
    def address(self) -> int:
        return self.segment.address + self.at


class Question(NamedTuple):
    """An instruction's bytes, to be read as a record; on a processor, where they mean nothing without one."""

    data: bytes
    record: str
    cpu: str = ""


class Cutter:
    def __init__(
        self,
        snapshot: Snapshot,
        reader: Reader,
        tools: Tools,
        asked: Setup,
        sample: bytes,
        texts: Mapping[int, str],
    ) -> None:
        """Where a processor is needed and `asked` has none, the `sample` and its `texts` choose one."""
        self._snapshot, self._machine, self.reader = snapshot, reader.machine, reader
        self._asked = asked
        self.disassembler = Disassembler(self._machine, tools)
        self.settings = reader.settings_for(sample, texts)
        self.setup = self._setup_of(self.settings[0])
        self._opinions, self._nearest = _MOST_SECOND_OPINIONS, _MOST_NEAREST

    @cached_property
    def neighbours(self) -> Neighbours:
        return self._snapshot.cached(Neighbours, self._machine.unit)

    def cut(self, segments: Sequence[Segment]) -> Iterator[Cut]:
        """One at a time, as a paste can hold a million."""
        for segment, lines in zip(segments, self.disassembler.lines(self.setup, segments), strict=True):
            yield from self._cuts(segment, lines)

    def complete(self, cuts: Sequence[Cut]) -> None:
        """Asks the tools what only the shown instructions need: a second reading, and their records."""
        again, by_setup = defaultdict(list), defaultdict(list)
        for cut in cuts:
            if row := self._row_as_listed(cut):
                again[self._setup_with(row)].append(cut)
            elif cut.line is None and not cut.is_unmatched:
                again[self._setup_for(cut)].append(cut)
        side_by_side(lambda pair: self._read_again(*pair), list(again.items())[:_MOST_OTHER_SETUPS])
        for cut in cuts:
            if cut.line:
                by_setup[cut.setup].append(cut)
        side_by_side(lambda pair: self._name_records(*pair), list(by_setup.items()))

    def texts_as(self, questions: Collection[Question]) -> dict[Question, str]:
        """llvm-objdump's texts. One is left out where it reads the bytes otherwise, or cannot read them."""
        machine, by_setup = self._machine, defaultdict[Setup, dict[Question, Cut]](dict)
        for question in sorted(questions):
            data, record, cpu = question
            setup = Setup(cpu, machine.modes_of(cpu)[0]) if cpu else self._setup_with(machine.rows[record])
            if machine.dialect.toolchain.can_disassemble(setup.features(machine)):
                by_setup[setup][question] = Cut(Segment(0, data), 0, len(data), setup)

        def read(setup: Setup) -> dict[Question, str]:
            cuts = by_setup[setup]
            self._read_again(setup, list(cuts.values()))
            if not setup.cpu:  # features alone can leave another record to win
                self._name_records(setup, [cut for cut in cuts.values() if cut.line])
            sure = (pair for pair in cuts.items() if setup.cpu or pair[1].record == pair[0].record)
            return {question: cut.line.text for question, cut in sure if cut.line and cut.line.text}

        return dict(ChainMap(*side_by_side(read, list(by_setup)[:_MOST_OTHER_SETUPS])))

    def _cuts(self, segment: Segment, lines: Lines) -> Iterator[Cut]:
        at, offset, listed, end = 0, -1, None, (len(segment.data), None)
        while at < len(segment.data):
            while offset < at:
                offset, listed = next(lines, end)
            line = listed if offset == at else None
            if line and not line.is_refusal:
                cut = Cut(segment, at, line.size, self.setup, line)
            elif line and (self._opinions <= 0 or not self._machine.code.is_decodable):
                cut = Cut(segment, at, line.size, self.setup, is_unmatched=True)
            else:
                step = self.reader.step(segment.data, at, self.settings)
                self._opinions -= step.setting is not self.settings[0]
                size = (
                    step.size if step.setting else max(self._unmatched_size(step), line.size if line else 0)
                )
                cut = Cut(segment, at, size, self.setup, is_unmatched=step.setting is None)
            yield cut
            at += cut.size

    def _unmatched_size(self, step: Step) -> int:
        """A format's length holds whatever its other bits are, and its second word is no instruction."""
        if self._nearest > 0 and any(size > step.size for size, _ in step.spot.words):
            self._nearest -= 1
            near = self.neighbours.nearest(step.spot, self.settings[0])
            if near and (near.is_stray or near.keeps_format):
                return max(near.row.size, step.size)
        return step.size

    def _setup_of(self, setting: Setting) -> Setup:
        asked, machine = self._asked, self._machine
        if asked.cpu:
            return asked
        if cpu := self.reader.processor_of(setting):
            return replace(asked, cpu=cpu, mode=setting.mode)
        given = machine.switched(frozenset(), asked.switches) - asked.mode.on
        return asked.assuming(machine, machine.dialect.toolchain.assumed_for_reading(given))

    def _setup_for(self, cut: Cut) -> Setup:
        """Without a processor, one that has what the records take the bytes for."""
        data = cut.data
        step = self.reader.step(data, 0, self.settings)
        reading = self.reader.reading(data, step.spot, step.setting) if step.setting else None
        if reading is None or self.setup.cpu:
            return self._setup_of(step.setting or self.settings[0])
        return self._setup_with(reading.match.row)

    def _row_as_listed(self, cut: Cut) -> Row | None:
        """Where extensions share these bits and nobody has chosen one, the listing's text does."""
        if not cut.listed or not cut.line or self.setup.cpu or self._asked.switches:
            return None
        data, reader = cut.data, self.reader
        step = reader.step(data, 0, self.settings)
        first = reader.reading(data, step.spot, step.setting) if step.setting else None
        if first is None or not (others := list(reader.extensions(data, step.spot, first))):
            return None
        best = max([first, *others], key=lambda reading: likeness(reading.text, cut.listed))
        return best.match.row if best is not first or _is_nearer(best.text, cut) else None

    def _setup_with(self, row: Row) -> Setup:
        """With no processor, and just the features that a record needs."""
        setting, gate = self.reader.setting, self._machine.gates[row.gate]
        return self._asked.enabling(needed(gate, setting.features, setting.mode.off | setting.absent) or ())

    def _read_again(self, setup: Setup, cuts: Sequence[Cut]) -> None:
        listed = self.disassembler.lines(setup, [Segment(cut.address, cut.data) for cut in cuts])
        for cut, lines in zip(cuts, listed, strict=True):
            line = dict(lines).get(0)
            if line and line.size == cut.size and line.text and (not cut.line or _is_nearer(line.text, cut)):
                cut.setup, cut.line = setup, line

    def _name_records(self, setup: Setup, cuts: Sequence[Cut]) -> None:
        records = self.disassembler.records(setup, list(dict.fromkeys(cut.data for cut in cuts)))
        for cut in cuts:
            cut.record = records.get(cut.data, "")


def _is_nearer(text: str, cut: Cut) -> bool:
    """To the listing's text than the first reading is."""
    return likeness(text, cut.listed) > likeness((cut.line and cut.line.text) or "", cut.listed)
