"""The strip of generations and processors. static/js/processors.js adds the reader's own to it."""

from collections.abc import Collection, Mapping
from html import escape

from markupsafe import Markup

from webref.model.urls import Urls
from webref.queries.instructions.target import target_of
from webref.queries.processors.strip import Cell, Run, State, processor_strip
from webref.store.snapshot import Snapshot

_WORDS: dict[State, str] = {"present": "has it", "absent": "lacks it", "unknown": "not known"}


def draw_strip(
    snapshot: Snapshot,
    urls: Urls,
    unit: str,
    present: Collection[str],
    unknown: Collection[str] = (),
    notes: Mapping[str, str] | None = None,
) -> Markup:
    """Takes processors' names. `notes` has, by name, why one lacks the thing or how it has it."""
    # Thousands of instructions share a few hundred sets of processors.
    reasons = tuple(notes.items()) if notes else ()
    return snapshot.cached(_drawn, urls, unit, frozenset(present), frozenset(unknown), reasons)


def _drawn(
    snapshot: Snapshot,
    urls: Urls,
    unit: str,
    present: frozenset[str],
    unknown: frozenset[str],
    notes: tuple[tuple[str, str], ...],
) -> Markup:
    target = target_of(snapshot, unit)
    strip = processor_strip(target, present, unknown, dict(notes))
    links = snapshot.cached(_links, urls, target.unit)
    runs = " ".join(_run(run, links) for run in strip.runs)
    families = "".join(
        f'<div class="family">{_label(name or "other") if len(strip.families) > 1 else ""}'
        f'<span class="cells">{" ".join(_cell(cell, links) for cell in cells)}</span></div>'
        for name, cells in strip.families.items()
    )
    total = len(target.processors)
    summary = f"{'All' if strip.present_count == total else f'{strip.present_count} of'} {total} processors"
    summary += f", {len(unknown)} not known" if unknown else ""
    return Markup(
        f'<div class="strip" data-unit="{escape(target.unit)}"><div class="cells">{runs}</div>'
        f'<details class="inline"><summary>{summary}</summary>{families}</details></div>'
    )


def _links(snapshot: Snapshot, urls: Urls, unit: str) -> dict[str, str]:
    return {
        name: escape(urls.entry("processor", unit, name)) for name in target_of(snapshot, unit).processors
    }


def _label(text: str) -> str:
    return f"<small>{escape(text)}</small>"


def _run(run: Run, links: Mapping[str, str]) -> str:
    if run.state is None:
        cells = " ".join(_cell(cell, links) for cell in run.cells)
        return f'<span class="mixed">{_label(run.title)} {cells}</span>' if run.title else cells
    notes = "; ".join(dict.fromkeys(cell.note for cell in run.cells if cell.note)) or _WORDS[run.state]
    return f'<b class="{run.state}" title="{escape(notes)}">{escape(run.title)}</b>'


def _cell(cell: Cell, links: Mapping[str, str]) -> str:
    title = escape(cell.note or _WORDS[cell.state])
    return f'<a class="{cell.state}" href="{links[cell.name]}" title="{title}">{escape(cell.name)}</a>'
