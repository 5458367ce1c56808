"""From what someone typed to its page, as `webref show` and the agents' `show` both give it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from webref.cli.show.cutting import Cut, chosen_sections, has_section, shortened
from webref.cli.show.history import print_history
from webref.cli.show.matrices import print_matrix
from webref.cli.show.printers import PRINTERS
from webref.cli.show.source import print_passage
from webref.cli.terminal import print_note, start_section
from webref.cli.transcript import Section, Words, transcribing
from webref.model.facts import Entry
from webref.queries.addresses import address_in
from webref.queries.instructions.opcode import find_opcode
from webref.queries.matrices.page import matrix_page
from webref.queries.naming import Processor, entries_called, for_processor, machine_called
from webref.queries.narrowing.verdict import verdict_on
from webref.queries.source.passage import passage_named
from webref.store.index import Index
from webref.store.snapshot import Snapshot

_MOST_OTHERS = 5


@dataclass(frozen=True)
class Found:
    page: Any  # whole, as its JSON twin is
    print: Callable[[Any], None]
    entry: Entry | None = None
    others: Sequence[Entry] = ()  # what else the name means
    processor: Processor | None = None


def find_page(snapshot: Snapshot, name: str, kind: str | None, unit: str | None, cpu: str = "") -> Found:
    if address := address_in(name):
        if address.kind == "matrix":
            opcode = find_opcode(snapshot, address.unit, address.name)
            chosen = cpu or address.arguments.text("cpu")
            chosen = chosen.strip() and machine_called(snapshot, opcode.unit, chosen)[1].partition(":")[0]
            options = map(address.arguments.text, ("mode", "format"))
            return Found(matrix_page(snapshot, opcode, chosen, *options), print_matrix)
        name, kind, unit = address.name, address.kind, address.unit or unit
    elif kind in (None, "file") and (passage := passage_named(snapshot, name)):
        return Found(passage, print_passage)
    entries, processor = entries_called(snapshot, name, kind, unit), None
    if cpu.strip():
        entries, processor = for_processor(snapshot, entries, cpu)
    best, *others = entries
    shown = PRINTERS[best.kind]
    return Found(shown.load(snapshot, best.unit, best.name), shown.print, best, others, processor)


def page_text(index: Index, snapshot: Snapshot, found: Found, wanted: Sequence[str], is_whole: bool) -> Cut:
    """The sections that are wanted; with none, the short form unless the page is to be whole."""
    page, narrow = found.page, found.entry and PRINTERS[found.entry.kind].narrow
    if found.processor and narrow:
        page = narrow(snapshot, page, found.processor.name)
    sections = _sections(index, snapshot, found, page)
    head = sections[0]
    verdict = found.processor and verdict_on(found.page, found.processor)
    lead = [head.blocks[0], *([Words(verdict.sentence)] if verdict else [])]
    head.blocks[:1] = lead
    if wanted:
        held = [name for name in wanted if has_section(sections, name)]
        if (emptied := [name for name in wanted if name not in held]) and found.processor:
            chosen_sections([*sections, *_sections(index, snapshot, found, found.page)], emptied)  # or raises
            said = f"For {found.processor.name}, there is nothing more under {', '.join(emptied)[:200]}."
            lead.append(Words(said))
            head.blocks.insert(len(lead) - 1, lead[-1])
            wanted = held
        chosen = chosen_sections(sections, wanted)
        return Cut(chosen if chosen and chosen[0] is head else [Section(head.name, blocks=lead), *chosen])
    return Cut(sections) if is_whole or not found.entry else shortened(sections)


def _sections(index: Index, snapshot: Snapshot, found: Found, page: object) -> list[Section]:
    with transcribing() as transcript:
        found.print(page)
        if found.entry:
            start_section("history")
            print_history(index, snapshot.name, found.entry)
    return transcript.sections


def print_others(found: Found) -> None:
    """What else the name means."""
    if (best := found.entry) is None:
        return
    rivals = [own.unit for own in found.others if own.kind == best.kind == "opcode" and own.unit != best.unit]
    if rivals:
        print_note(f"This is {best.unit}'s {best.name}. For that of {' or '.join(rivals)}, add --target.")
    for other in found.others[:_MOST_OTHERS]:
        print_note(f"Also: {other.name} --kind {other.kind}" + f" --target {other.unit}" * bool(other.unit))


def what_was_cut(cut: Cut, how_to_ask: str) -> str:
    """Empty where nothing was."""
    parts = [
        f"{verb}: {', '.join(names)}."
        for verb, names in (("Shortened", cut.shortened), ("Left out", cut.left_out))
        if names
    ]
    if not parts:
        return ""
    cases = f"\nWords of a title choose among the {len(cut.cases):,} cases not shown: {cut.case_words}"
    return f"\n{' '.join(parts)} {how_to_ask}{cases * bool(cut.cases)}"
