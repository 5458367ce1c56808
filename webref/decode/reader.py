"""Reads a run of bytes, one instruction after another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice

from webref.decode.likeness import likeness
from webref.decode.machine import Hits, Machine, Shape
from webref.decode.match import Match
from webref.decode.modes import Mode, switched_mode
from webref.decode.settings import Setting
from webref.decode.text import Part, joined, text_parts
from webref.model.encodings.formats import Row

_MAX_TRAILING_SIZE = 16
# With no processor given, this many bytes decide whose reading leads.
_TRIAL_SIZE = 256
_TRIAL_TEXTS = 100  # and so many of a listing's different mnemonics


@dataclass(eq=False)
class Spot:
    """One offset, with what is known of it whatever the processor."""

    offset: int
    words: dict[Shape, int]
    hits: Hits
    matches: dict[tuple[str, frozenset[str]], tuple[Match, bool]] = field(default_factory=dict)


@dataclass(eq=False)
class Reading:
    match: Match
    size: int
    parts: list[Part]
    is_valid: bool
    processors: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return joined(self.parts)


@dataclass(frozen=True)
class Step:
    """`setting` is the one under which the bytes match, if any does."""

    spot: Spot
    size: int
    setting: Setting | None


class Reader:
    def __init__(
        self,
        machine: Machine,
        cpu: str = "",
        mode: Mode | None = None,
        switches: Sequence[tuple[bool, str]] = (),
    ) -> None:
        self.machine, self.dialect = machine, machine.dialect
        self.setting = machine.setting(cpu, mode, switches)
        self._mode = switched_mode(self.dialect.modes, mode, switches)
        self._ranked = cache(machine.ranked)

    def steps(self, data: bytes) -> list[Step]:
        """Cuts the bytes into instructions. Those that match nothing are stepped over."""
        return list(self._walk(data, self.settings_for(data)))

    def settings_for(self, data: bytes, texts: Mapping[int, str] | None = None) -> list[Setting]:
        """Those to try in turn. Where bytes mean nothing without a processor, the likeliest comes first.

        `texts` are what a listing says of the instructions at some offsets.
        """
        if not self.dialect.needs_processor or self.setting.is_processor or not self._groups:
            return [self.setting]
        by_mnemonic = {text.split()[0]: (offset, text) for offset, text in (texts or {}).items()}
        listed = [(self._spot(data, at), text) for at, text in islice(by_mnemonic.values(), _TRIAL_TEXTS)]

        @cache
        def text_of(match: Match) -> str:
            return joined(text_parts(self.dialect, match))

        def rank(setting: Setting) -> tuple[float, int, bool]:
            found = ((self._best(data, spot, setting), text) for spot, text in listed)
            agreement = sum(likeness(text_of(best[0]), text) for best, text in found if best)
            can_confirm = self.dialect.toolchain.can_disassemble(setting.features)
            return -agreement, -self._plausible_size(data, setting), not can_confirm

        return sorted((setting for setting, _ in reversed(self._groups)), key=rank)

    def processor_of(self, setting: Setting) -> str:
        """One that has a setting of `settings_for`; empty for the reader's own."""
        return next((processors[0] for other, processors in self._groups if other is setting), "")

    def step(self, data: bytes, offset: int, settings: Sequence[Setting]) -> Step:
        return self._step(data, self._spot(data, offset), settings)

    def reading_as(
        self, data: bytes, spot: Spot, row: Row, setting: Setting, rivals: Sequence[Row] = ()
    ) -> Reading | None:
        """The bytes as this record, whatever its fixed bits are. None where they cannot have its size.

        Their fields can select one of the `rivals` in its place.
        """
        if self.machine.shape(row) not in spot.words:
            return None
        match, is_valid = self._match(data, spot, row, setting)
        size = self._size(match)
        match = replace(match, row=self.dialect.refine(match, rivals)) if rivals else match
        return Reading(match, size, text_parts(self.dialect, match), is_valid)

    def reading(self, data: bytes, spot: Spot, setting: Setting) -> Reading | None:
        best = self._best(data, spot, setting)
        if best is None:
            return None
        match, is_valid = best
        size = self._size(match)
        row = self.dialect.refine(match, self._ranked(spot.hits, setting))
        match = match if row is match.row else replace(match, row=row)
        return Reading(match, size, text_parts(self.dialect, match), is_valid)

    def candidates(self, step: Step, best: Reading) -> list[Row]:
        """The records whose fixed bits match, best first. With a processor, only its own."""
        settings = dict.fromkeys(filter(None, (step.setting, self.setting)))
        rows = [
            best.match.row,
            *(row for setting in settings for row in self._ranked(step.spot.hits, setting)),
        ]
        return list({row.name: row for row in rows}.values())

    def readings(self, data: bytes, step: Step, best: Reading | None) -> list[Reading]:
        """Each way to read the bytes, with the processors that read them so; `best` is first."""
        found = {(best.text, best.size): best} if best else {}
        by_match: dict[Match, Reading] = {}
        for setting, processors in self._groups:
            first = self._best(data, step.spot, setting)
            if first and (reading := by_match.get(first[0]) or self.reading(data, step.spot, setting)):
                by_match[first[0]] = found.setdefault((reading.text, reading.size), reading)
                by_match[first[0]].processors += processors
        if best and not self.dialect.needs_processor:
            for reading in self.extensions(data, step.spot, best):
                found.setdefault((reading.text, reading.size), reading)
        for reading in found.values():
            reading.processors = list(filter(set(reading.processors).__contains__, self.machine.processors))
        return [reading for reading in found.values() if reading.is_valid or reading is best]

    def extensions(self, data: bytes, spot: Spot, best: Reading) -> Iterator[Reading]:
        """The first reading in each other namespace, which no processor need have."""
        seen = {best.match.row.namespace}
        for row in self._ranked(spot.hits, self.setting):
            if row.namespace not in seen and not row.is_parser_only:
                seen.add(row.namespace)
                yield from filter(None, [self.reading_as(data, spot, row, self.setting)])

    @cached_property
    def _groups(self) -> list[tuple[Setting, list[str]]]:
        return self.machine.processor_groups(self._mode)

    def _walk(self, data: bytes, settings: Sequence[Setting]) -> Iterator[Step]:
        offset = 0
        while offset < len(data):
            step = self.step(data, offset, settings)
            step.spot.matches.clear()  # a long run would keep them all
            yield step
            offset += step.size

    def _step(self, data: bytes, spot: Spot, settings: Sequence[Setting]) -> Step:
        for setting in settings if spot.hits else ():
            if best := self._best(data, spot, setting):
                return Step(spot, self._size(best[0]), setting)
        rest = data[spot.offset : spot.offset + _MAX_TRAILING_SIZE]
        smallest = min(self.machine.masks)[0] if self.machine.masks else len(rest)
        size = self.dialect.unknown_size(rest, self.setting.mode, smallest)
        return Step(spot, min(size, len(rest)), None)

    def _plausible_size(self, data: bytes, setting: Setting) -> int:
        """How many of the first bytes an assembler for this setting could have written."""
        head, size = data[:_TRIAL_SIZE], 0
        for step in self._walk(head, [setting]):
            if (best := self._best(head, step.spot, setting)) and best[1] and not best[0].stray_bits:
                size += step.size * (step.size == best[0].row.size + self.dialect.trailing_size(best[0]))
        return size

    def _spot(self, data: bytes, offset: int) -> Spot:
        mode, words = self.setting.mode, {}
        for size, is_recoded in self.machine.masks:
            if offset + size <= len(data):
                number = int.from_bytes(mode.order.read_instruction(data[offset : offset + size]))
                if (word := self.dialect.word(number, size, mode, is_recoded)) is not None:
                    words[size, is_recoded] = word
        hits = (at for shape, word in words.items() for at in self.machine.hits(word, shape))
        return Spot(offset, words, tuple(hits))

    def _best(self, data: bytes, spot: Spot, setting: Setting) -> tuple[Match, bool] | None:
        """The first candidate whose fields are valid, else the first; and whether they are."""
        rows = self._ranked(spot.hits, setting)
        for row in rows:
            if row.is_parser_only and not rows[0].is_parser_only:
                break
            if (found := self._match(data, spot, row, setting))[1]:
                return found
        return self._match(data, spot, rows[0], setting) if rows else None

    def _match(self, data: bytes, spot: Spot, row: Row, setting: Setting) -> tuple[Match, bool]:
        key = row.name, setting.features & self.dialect.tested_features
        if key not in spot.matches:
            word, end = spot.words[self.machine.shape(row)], spot.offset + row.size
            match = Match(
                self.machine.table,
                row,
                word,
                data[end : end + _MAX_TRAILING_SIZE],
                key[1],
                self.machine.release,
            )
            spot.matches[key] = match, self.dialect.accepts(match)
        return spot.matches[key]

    def _size(self, match: Match) -> int:
        return match.row.size + min(self.dialect.trailing_size(match), len(match.following))
