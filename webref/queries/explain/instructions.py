"""What the snapshot knows of a listing's instructions: opcodes, meanings, latencies and flow of control.

A line's record comes from llvm-mc. Without one, only what all of its opcode's records agree on is said.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from webref.glossary import read_name
from webref.listings.styles import Flow, Style
from webref.model.descriptions.passages import VendorTexts
from webref.model.instructions.instruction import OpcodeFact
from webref.model.instructions.operations import Operation
from webref.queries.instructions.target import target_of
from webref.queries.scheduling.latency import unit_schedule
from webref.store.snapshot import Snapshot

OTHER, UNKNOWN = "other", "not known"

_WORD = re.compile(r"[\w.]*")
_FIRST_SENTENCE = re.compile(r".{10,200}?\.(?=\s|$)")
_MOST_REGISTERS = 100_000
_LONGEST_MNEMONIC = 80
# For an opcode that nothing describes, by its flow of control or else by its kind.
_PLAIN_WORDS: dict[str, str] = {
    Flow.BRANCH: "conditional branch",
    Flow.JUMP: "jump",
    Flow.CALL: "call",
    Flow.RETURN: "return",
    "load": "may read memory",
    "store": "may write memory",
    "load and store": "may read and write memory",
}


class Traits(NamedTuple):
    """What one record, or all that a line can be, say."""

    flow: Flow = Flow.NEXT
    kind: str = UNKNOWN
    has_delay_slot: bool = False
    cycles: tuple[int, ...] = ()

    @property
    def latency(self) -> str:
        return " to ".join(map(str, sorted({min(self.cycles), max(self.cycles)}))) if self.cycles else ""


class Known(NamedTuple):
    mnemonic: str | None
    meaning: str
    traits: Traits
    is_open: bool = False  # only its operands tell which of several records it is


def mnemonics(snapshot: Snapshot, unit: str) -> dict[str, str]:
    """By each way to write them. Use it through `snapshot.cached`."""
    entries = snapshot.entries.all("opcode", unit)
    written = {alias.lower(): entry.name for entry in entries for alias in entry.aliases}
    return written | {entry.name: entry.name for entry in entries}


def register_parts(snapshot: Snapshot, unit: str) -> dict[str, tuple[str, ...]]:
    """By each name, in lower case and without a sigil, the records of the smallest registers in it."""
    named = snapshot.records.of_class(unit, "Register", 0, _MOST_REGISTERS)[0]
    records = snapshot.records.several(unit, [record.name for record in named])

    @cache
    def parts(name: str) -> tuple[str, ...]:
        inner = records[name].refs("SubRegs") if name in records else ()
        return tuple(dict.fromkeys(part for each in inner for part in parts(each))) or (name,)

    found: dict[str, tuple[str, ...]] = {}
    for record in sorted(
        records.values(), key=lambda record: -len(parts(record.name))
    ):  # a pair can share a name
        for name in filter(None, (record.string("AsmName"), *record.strings("AltNames"))):
            found[name.lower().lstrip("$%")] = parts(record.name)
    return found


class Instructions:
    """For one processor, or for none."""

    def __init__(self, snapshot: Snapshot, unit: str, cpu: str, style: Style) -> None:
        self._snapshot, self._unit, self._cpu, self._style = snapshot, unit, cpu, style
        self._names = snapshot.cached(mnemonics, unit)
        self._known = snapshot.memo(_known, unit, cpu)
        self._flows = [(re.compile(pattern), flow) for pattern, flow in style.flows]
        self._parts = {} if style.has_own_registers else snapshot.cached(register_parts, unit)
        self.registers: dict[str, tuple[str, ...]] = {}  # those that `is_register` has met
        self.is_register, self.opcode_of = cache(self._meet_register), cache(self._opcode_of)

    def word(self, text: str) -> tuple[int, str]:
        """The mnemonic as it is written, and where it starts."""
        guard = self._style.guard.match(text)
        start = guard.end() if guard else 0
        return start, "".join(_WORD.findall(text[start : start + _LONGEST_MNEMONIC])[:1])

    def _opcode_of(self, word: str) -> str:
        """An ending such as `.f32` need not be part of the name."""
        word = word.lower()
        while word and word not in self._names:
            word = word.rpartition(".")[0]
        return self._names.get(word, "")

    def known(self, text: str, record: str = "") -> Known:
        found: Known = self._known(self.opcode_of(self.word(text)[1]), record)
        if flow := next((flow for pattern, flow in self._flows if pattern.fullmatch(text)), None):
            kind = "call" if flow is Flow.CALL else "branch"
            found = found._replace(traits=found.traits._replace(flow=flow, kind=kind))
        plainly = _PLAIN_WORDS.get(found.traits.flow) or _PLAIN_WORDS.get(found.traits.kind, "")
        is_vague = found.meaning == "branch" and found.traits.flow is Flow.BRANCH  # as `b.ne` is read as `b`
        return found._replace(meaning=plainly) if is_vague or not found.meaning else found

    def pieces(self, text: str) -> tuple[str, ...]:
        start, word = self.word(text)
        if self.is_register(word):  # as in `r0 = r1`
            start, word = 0, ""
        operands, bracket, symbol = text[start + len(word) :].partition(" <")
        found = [text[:start], word, ""]
        for at, piece in enumerate(self._style.register.split(operands)):
            if at % 2 and self.is_register(piece):
                found += piece, ""
            else:
                found[-1] += piece
        found[-1] += bracket + symbol
        return tuple(found)

    def class_of(self, kind: str, pieces: Sequence[str]) -> str:
        """What only computes is told apart by its registers, where the target's are known."""
        registers, pattern = pieces[3::2], self._style.vector_register
        if kind != OTHER or not registers or not pattern:
            return kind
        return (
            "vector or float" if any(re.fullmatch(pattern, each.lower()) for each in registers) else "integer"
        )

    def _meet_register(self, name: str) -> bool:
        if parts := self._style.parts_of(name) or self._parts.get(name.lower().lstrip("$%"), ()):
            self.registers[name] = parts
        return bool(parts)

    def candidates(self, texts: Iterable[str]) -> list[str]:
        """The processors that have the most of these instructions."""
        names = {self.opcode_of(self.word(text)[1]) for text in texts}
        having = [
            set(fact.processors) for fact in self._snapshot.facts.many(OpcodeFact, self._unit, names).values()
        ]
        processors = target_of(self._snapshot, self._unit).processors
        counts = {cpu: sum(cpu in own for own in having) for cpu, each in processors.items() if each.family}
        most = max(counts.values(), default=0)
        return [cpu for cpu, count in counts.items() if count == most]


def _known(snapshot: Snapshot, unit: str, cpu: str, name: str, record: str) -> Known:
    target = target_of(snapshot, unit)
    opcode = snapshot.facts.get(OpcodeFact, unit, name)
    if form := target.forms.get(record):
        # X86's `movq` is an opcode, and also a way to write `mov`.
        if form.mnemonic and (
            not opcode or (name.startswith(form.mnemonic) and not _stands_for(opcode, record))
        ):
            opcode = snapshot.facts.get(OpcodeFact, unit, form.mnemonic) or opcode
        records: Sequence[str] = [record]
    elif opcode:
        records = _records(snapshot, opcode, cpu)
    else:
        return Known(None, "", Traits(), is_open=True)
    traits = {_traits(snapshot, unit, cpu, each, opcode.leading if opcode else ()) for each in records}
    is_lacking = bool(opcode and cpu and opcode.processors and cpu not in opcode.processors and not form)
    meaning = _meaning(snapshot, opcode, records) if opcode else ""
    if is_lacking:
        meaning = f"{meaning} (not on {cpu} without added features)".lstrip()
    return Known(opcode.name if opcode else None, meaning, _common(traits), len(traits) > 1)


def _stands_for(opcode: OpcodeFact, record: str) -> bool:
    return record in opcode.records or any(alias.record == record for alias in opcode.aliases)


def _records(snapshot: Snapshot, opcode: OpcodeFact, cpu: str) -> list[str]:
    """Those that an assembler can make of the mnemonic."""
    target = target_of(snapshot, opcode.unit)
    aliased = (alias.record for alias in opcode.aliases if alias.record and alias.mnemonic == opcode.name)
    forms = {name: target.forms[name] for name in (*opcode.records, *aliased)}
    forms = {name: form for name, form in forms.items() if form.kind == "real"} or forms
    return [name for name, form in forms.items() if cpu in target.gate(form).processors] or list(forms)


def _traits(snapshot: Snapshot, unit: str, cpu: str, record: str, leading: Sequence[str]) -> Traits:
    target = target_of(snapshot, unit)
    # Where the code generator works with pseudos, their flags are the ones that are kept true.
    names = [name for name in target.forms[record].pseudos if name in leading][:1] or [record]
    flags = {flag for name in names for flag in target.flags(target.forms[name])}
    flow, kind = Flow.NEXT, " and ".join(w for w in ("load", "store") if f"May{w.title()}" in flags) or OTHER
    if "Return" in flags or "Branch" in flags:
        ending = Flow.RETURN if "Return" in flags else Flow.JUMP
        flow, kind = ending if "Barrier" in flags else Flow.BRANCH, "branch"
    elif "Call" in flags:
        flow, kind = Flow.CALL, "call"
    return Traits(flow, kind, "DelaySlot" in flags, tuple(sorted(set(_cycles(snapshot, unit, cpu, record)))))


def _cycles(snapshot: Snapshot, unit: str, cpu: str, record: str) -> Iterator[int]:
    for _, processors, timing in snapshot.cached(unit_schedule, unit).of(record) if cpu else ():
        if timing and cpu in processors:
            yield from (case.cycles for case in timing.cases if not case.is_placeholder)


def _common(traits: set[Traits]) -> Traits:
    flows, kinds = {each.flow for each in traits}, {each.kind for each in traits}
    flow = next(iter(flows)) if len(flows) == 1 else Flow.NEXT if Flow.NEXT in flows else Flow.BRANCH
    cycles = tuple(count for each in traits for count in each.cycles)
    has_delay_slot = all(each.has_delay_slot for each in traits)
    return Traits(flow, kinds.pop() if len(kinds) == 1 else UNKNOWN, has_delay_slot, cycles)


def _meaning(snapshot: Snapshot, opcode: OpcodeFact, records: Sequence[str]) -> str:
    """Read from the name; else the vendor's first sentence, or a pattern's formula for just this record."""
    reading = read_name(target_of(snapshot, opcode.unit).known.name, opcode.name)
    if reading and reading.is_complete:
        return reading.text
    vendor = snapshot.facts.get(VendorTexts, opcode.unit, opcode.name)
    if vendor and (sentence := _FIRST_SENTENCE.match(vendor.texts[-1].text)):
        return sentence[0]
    operation = snapshot.facts.get(Operation, opcode.unit, opcode.name) if not reading else None
    for formula in operation.formulas if operation and not opcode.is_alias else ():
        text = "".join(term.text for term in formula.terms)
        if list(records) == [formula.instruction] and not (formula.is_use or formula.given) and " = " in text:
            return text
    return reading.text if reading else ""
