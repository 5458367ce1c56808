"""The diff as text for a terminal, or as Markdown for a review comment."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from webref.cli.terminal import printable
from webref.queries.diff.blame import Cause, EditedLine
from webref.queries.diff.comparison import Subject
from webref.queries.diff.details import SignatureChange, narrowed
from webref.queries.diff.groups import Group
from webref.queries.diff.instructions import AddedInstruction
from webref.queries.diff.overview import News
from webref.queries.diff.page import ChangedRecord, DiffPage, ReclassedRecord
from webref.queries.diff.warnings import DiffWarning

T = TypeVar("T")

# GitHub refuses a comment of more than 65,536 characters.
MAX_MARKDOWN = 60_000
MARKDOWN_ITEMS = 30
_MAX_CODE = 300
_MAX_DETAILS = 5


@dataclass(frozen=True)
class _Style:
    code: Callable[[str], str]
    heading: str
    bullet: str
    max_items: int | None = None
    max_section: int | None = None  # characters
    max_names: int = 200  # on one line


def text_report(page: DiffPage) -> str:
    return "\n".join(_Report(page, _Style(str, "", "  ")).lines())


def markdown_report(page: DiffPage) -> str:
    """Each section gets its share of the space, and says how much it left out."""
    return "\n".join(
        _Report(page, _Style(_code_span, "#### ", "- ", MARKDOWN_ITEMS, MAX_MARKDOWN // 12, 6)).lines()
    )


def _code_span(text: str) -> str:
    """Inside a code span nothing is markup, a mention or a link."""
    text = " ".join(printable(text).split())
    text = text if len(text) <= _MAX_CODE else text[:_MAX_CODE] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text or not text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _records(count: int) -> str:
    return f"{count:,} record{'s' * (count != 1)}"


@dataclass
class _Report:
    page: DiffPage
    style: _Style

    def lines(self) -> Iterator[str]:
        page, code, totals = self.page, self.style.code, self.page.totals
        tally = f"{totals['changed']:,} changed, {totals['added']:,} added, {totals['removed']:,} removed"
        outcome = tally if page.is_different else "no change"
        yield f"Records from {code(page.old)} to {code(page.new)}: {outcome}."
        for notice in page.notices:
            yield f"\n{code(notice)}"
        yield from self._section("Warnings", "warnings", page.warnings, self._warning)
        yield from self._section("What came and went", "overview", page.overview, self._news)
        yield from self._section("Changed signatures", "signatures", page.signatures, self._signature)
        yield from self._section("Identical changes", "groups", page.groups, self._group)
        yield from self._section("Edited lines", "edited_lines", page.edited_lines, self._edited_line)
        yield from self._section("Changed", "changed", page.changed, self._changed)
        for key, subjects, causes in (
            ("added", page.added, page.added_at),
            ("removed", page.removed, page.removed_at),
        ):
            yield from self._section(
                key.title(), key, list(zip(subjects, causes, strict=True)), self._subject
            )
        yield from self._section(
            "Added instructions", "added_instructions", page.added_instructions, self._instruction
        )
        yield from self._section("Same values, other classes", "reclassed", page.reclassed, self._reclassed)
        title, files = "Changed files that no unit evaluates", page.unevaluated_files
        yield from self._section(title, "unevaluated_files", files, lambda f: f"{code(f.path)} ({f.status})")

    def _section(
        self, title: str, key: str, items: Sequence[T], describe: Callable[[T], str]
    ) -> Iterator[str]:
        style, total = self.style, self.page.totals.get(key, len(items))
        if total:
            yield f"\n{style.heading}{title} ({total:,})"
        shown = used = 0
        for line in map(describe, items[: style.max_items]):
            used += len(line) + len(style.bullet) + 1
            if style.max_section and used > style.max_section:
                break
            shown += 1
            yield style.bullet + line
        if shown < total:
            yield f"{style.bullet}{total - shown:,} more left out"

    def _warning(self, warning: DiffWarning) -> str:
        code = self.style.code
        place = [f"at {code(str(warning.place))}"] if warning.place else []
        return self._nested(
            f"{warning.unit}: {warning.message}", [*place, *map(code, warning.detail.splitlines())]
        )

    def _instruction(self, added: AddedInstruction) -> str:
        code = self.style.code
        details = [
            f"{word} {code(text)}" for word, text in (("syntax", added.syntax), ("bits", added.bits)) if text
        ]
        details += (
            f"pattern {' to '.join(map(code, filter(None, (each.source, each.result))))}"
            for each in added.patterns
        )
        if more := added.pattern_count - len(added.patterns):
            details.append(f"{more:,} more patterns")
        return self._nested(f"{added.unit} {added.name}", details + ["no pattern"] * (not added.patterns))

    def _news(self, news: News) -> str:
        most, lines = self.style.max_names, []
        for word, names in news.lists():
            rest = f" and {len(names) - most:,} more" if len(names) > most else ""
            lines.append(f"{len(names):,} {word}: {', '.join(map(self.style.code, names[:most]))}{rest}")
        return self._nested(news.title, lines)

    def _change(self, field: str, old: str | None, new: str | None) -> str:
        if old is not None and new is not None:
            field, old, new = narrowed(field, old, new)
        was, now = ("(none)" if value is None else self.style.code(value) for value in (old, new))
        return f"{self.style.code(field)} {was} to {now}"

    def _group(self, group: Group) -> str:
        more = [f"at {group.more_causes:,} more"] if group.more_causes else []
        causes = (
            " and ".join([*map(self._cause, group.causes), *more]) + " (for the first)" * group.is_sampled
        )
        return f"{_records(group.count)}: {self._change(group.field, group.old, group.new)}, {causes}"

    def _cause(self, cause: Cause) -> str:
        verb = "set" if not cause.is_edited else "edited" if cause.snapshot == self.page.new else "removed"
        return f"{verb} at {self.style.code(f'{cause.path}:{cause.line}')}"

    def _edited_line(self, line: EditedLine) -> str:
        place = self.style.code(f"{line.path}:{line.line}")
        return f"{place}{', removed,' * line.is_removed} changes {_records(line.records)}"

    def _subject(self, item: tuple[Subject, Cause]) -> str:
        subject, cause = item
        return f"{self.style.code(f'{subject.unit} {subject.label or subject.name}')}, {self._cause(cause)}"

    def _changed(self, record: ChangedRecord) -> str:
        changes = [self._change(name, *values) for name, values in record.fields.items()]
        return self._nested(f"{record.unit} {record.name}", changes)

    def _signature(self, signature: SignatureChange) -> str:
        sides = ("was", signature.removed), ("is", signature.added)
        return self._nested(
            signature.name, [f"{w} {self.style.code(t)}" for w, texts in sides for t in texts]
        )

    def _nested(self, name: str, details: list[str]) -> str:
        lines = details[: self.style.max_items and _MAX_DETAILS]
        if len(lines) < len(details):
            lines.append(f"{len(details) - len(lines):,} more left out")
        return f"\n  {self.style.bullet}".join([self.style.code(name), *lines])

    def _reclassed(self, record: ReclassedRecord) -> str:
        classes = [*(f"-{name}" for name in record.lost), *(f"+{name}" for name in record.gained)]
        return self.style.code(f"{record.unit} {record.label or record.name}: {' '.join(classes)}")
