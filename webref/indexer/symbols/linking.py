"""Joins the files' analyses: each occurrence becomes a span of its file and a use of its symbols."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence

from msgspec.structs import replace

from webref.cpp.analysis import CPP_SUFFIXES
from webref.indexer.symbols.generated_symbols import GeneratedSymbols
from webref.indexer.symbols.quoted_functions import QuotedFunctions
from webref.indexer.symbols.record_uses import RecordUses
from webref.indexer.symbols.symbol_table import SymbolTable
from webref.model.places import Place
from webref.model.source.spellings import lists_intrinsics
from webref.model.source.symbols import (
    UNKNOWN_PREFIX,
    FileAnalysis,
    Highlight,
    Occurrence,
    Symbol,
    unknown_key,
)
from webref.store import symbols as store
from webref.store.database import Writer
from webref.store.symbols import Heading, Outline, Span, SymbolDraft
from webref.text.lines import split_lines

_LOCAL_KINDS = frozenset({"local", "parameter"})
_OUTLINED_KINDS = frozenset(
    {"class", "multiclass", "record", "def", "defm", "defset", "enum", "function", "method", "type", "macro"}
)
_GENERATED_SECTION = re.compile(r"#if(?:def | defined\()(GET_\w+)")


class Linker:
    def __init__(self, writer: Writer, paths: Sequence[str], evaluated: Container[str]) -> None:
        """`evaluated` are the files that a unit includes."""
        self._evaluated = evaluated
        self._functions = QuotedFunctions()
        self._writer = writer
        self._file_ids = {path: position for position, path in enumerate(paths)}
        self._table = SymbolTable(self._file_ids)
        self._generated = GeneratedSymbols(self._table)
        self._scope_ids = {"": 0}

    def add_records(self, unit: str, uses: RecordUses) -> None:
        """For every unit, before any file is added."""
        self._table.add_records(unit, uses)
        for path, rows in uses.rows.items():
            found = [
                (draft, lines) for name, lines in rows.items() if (draft := self._table.record(unit, name))
            ]
            for draft, _ in found:
                draft.is_used = True
            store.write_generated_rows(self._writer, self._file_ids[path], ((d.id, at) for d, at in found))

    def add_generated(self, unit: str, path: str, text: str) -> None:
        if not lists_intrinsics(path):
            self._generated.add(unit, path, self._file_ids[path], text)
        store.write_outline(self._writer, self._file_ids[path], Outline(list(_sections(text))))

    def add_file(self, analysis: FileAnalysis, text: str, units: Sequence[str]) -> None:
        """`units` are those that the file belongs to, the nearest first. C++ comes before TableGen."""
        file, lines = self._file_ids[analysis.path], split_lines(text)
        coloured = list(_highlight_spans(analysis.highlights, lines))
        occurrences = _merged(analysis.occurrences)
        if is_cpp := analysis.path.endswith(CPP_SUFFIXES):
            self._functions.add(analysis.symbols, units)
        else:
            taken = {(at.line, at.column) for at in occurrences}
            quoted = self._functions.named_in(coloured, lines, units)
            occurrences += (at for at in quoted if (at.line, at.column) not in taken)
        defining = {(at.line, at.column) for at in occurrences if at.role == "definition"}
        for symbol in analysis.symbols:
            self._describe(symbol, analysis.path, units, (symbol.line, symbol.column) in defining)
        spans = [
            *coloured,
            *self._link_spans(file, occurrences, lines, units, is_cpp),
            *(
                (at.line, at.column, at.length, "include", self._file_ids[at.path])
                for at in analysis.includes
            ),
        ]
        # The sort is stable, so a highlight comes before a link that starts with it.
        spans.sort(key=lambda span: (span[0], span[1]))
        store.write_spans(self._writer, file, dict.fromkeys(spans))
        outline = Outline(_headings(analysis.symbols), list(dict.fromkeys(analysis.diagnostics)))
        store.write_outline(self._writer, file, outline)
        local_keys = {symbol.key: None for symbol in analysis.symbols if symbol.kind in _LOCAL_KINDS}
        store.write_symbols(self._writer, map(self._table.release, local_keys))

    def finish(self) -> None:
        store.write_symbols(self._writer, self._table.finish())
        store.write_edges(self._writer, self._table.edges)
        store.write_scopes(self._writer, self._scope_ids)

    def _describe(self, symbol: Symbol, path: str, units: Sequence[str], is_definition: bool) -> None:
        draft = self._table.get(symbol.key)
        if draft.file is None or (is_definition and not draft.definitions):
            draft.file, draft.line, draft.column = self._file_ids[path], symbol.line, symbol.column
            draft.first_line, draft.last_line = symbol.first_line, symbol.last_line
        if draft.kind == "unknown":
            draft.name, draft.scope, draft.kind = symbol.name, symbol.scope, symbol.kind
            draft.set_units(units)
        if symbol.kind in ("def", "defm") and path not in self._evaluated:
            draft.is_used, draft.note = True, "No unit includes this file, so its records are not known."
        elif symbol.kind in ("def", "defm"):
            draft.is_used |= Place(path, symbol.first_line) in self._table.productive
        if symbol.bases and symbol.kind in ("class", "multiclass", "method"):
            bases = [self._table.get(key) for key in symbol.bases]
            self._table.edges[draft.id] = [base.id for base in bases]
            for base in bases:
                base.is_used = True
        draft.is_used |= symbol.is_called_implicitly

    def _link_spans(
        self,
        file: int,
        occurrences: Iterable[Occurrence],
        lines: Sequence[str],
        units: Sequence[str],
        is_cpp: bool,
    ) -> Iterator[Span]:
        meanings: dict[tuple[tuple[str, ...], bool], tuple[list[SymbolDraft], bool, int]] = {}
        for at in occurrences:
            keys = at.keys or (unknown_key(lines[at.line - 1][at.column - 1 : at.column - 1 + at.length]),)
            meaning = meanings.get((keys, at.by_name))
            if meaning is None:
                meaning = meanings[keys, at.by_name] = self._meaning(
                    keys, at.by_name, units if at.keys else ()
                )
            if is_cpp and keys[0].startswith(UNKNOWN_PREFIX) and meaning[0][0].kind == "unknown":
                drafts, by_name = self._generated.meant(
                    meaning[0][0].name, lines[at.line - 1], at.column, units
                )
                meaning = self._as_one(drafts, by_name) if drafts else meaning
            drafts, by_name, target = meaning
            scope = self._scope_ids.setdefault(at.scope, len(self._scope_ids))
            for draft in drafts:
                draft.add_use(file, at.line, at.column, at.role, by_name, scope)
            yield (
                at.line,
                at.column,
                at.length,
                "definition" if at.role == "definition" else "reference",
                target,
            )

    def _meaning(
        self, keys: tuple[str, ...], by_name: bool, units: Sequence[str]
    ) -> tuple[list[SymbolDraft], bool, int]:
        """The symbols, whether they are a guess, and the one id that stands for them all."""
        drafts: list[SymbolDraft] = []
        if keys[0].startswith(UNKNOWN_PREFIX) and not by_name:
            drafts, by_name = self._table.records_spelled(keys[0].removeprefix(UNKNOWN_PREFIX), units)
        elif keys[0].startswith(UNKNOWN_PREFIX):  # a member or a qualifier, which no record can be
            by_name = False
        drafts = drafts or list({draft.id: draft for draft in map(self._table.get, keys)}.values())
        return self._as_one(drafts, by_name)

    def _as_one(self, drafts: list[SymbolDraft], by_name: bool) -> tuple[list[SymbolDraft], bool, int]:
        target = self._table.set_of(drafts, by_name) if by_name or len(drafts) > 1 else drafts[0]
        return drafts, by_name, target.id


def _merged(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    """One for each place: a file that is included twice can mean something else each time."""
    merged: dict[tuple[int, int], Occurrence] = {}
    for found in occurrences:
        first = merged.setdefault((found.line, found.column), found)
        if first is not found:
            merged[found.line, found.column] = replace(
                first, keys=tuple(dict.fromkeys(first.keys + found.keys))
            )
    return list(merged.values())


def _highlight_spans(highlights: Iterable[Highlight], lines: Sequence[str]) -> Iterator[Span]:
    for highlight in highlights:
        line, column, left = highlight.line, highlight.column, highlight.length
        while left > 0 and line <= len(lines):
            length = min(left, len(lines[line - 1]) - column + 1)
            if length > 0:
                yield line, column, length, highlight.style, 0
            line, column, left = line + 1, 1, left - length - 1


def _headings(symbols: Iterable[Symbol]) -> list[Heading]:
    """Overloads that follow one another make one heading."""
    headings: list[Heading] = []
    ends: list[int] = []
    for symbol in sorted(symbols, key=lambda symbol: (symbol.line, symbol.column)):
        if symbol.kind not in _OUTLINED_KINDS or not symbol.name:
            continue
        while ends and ends[-1] < symbol.line:
            ends.pop()
        if not headings or (headings[-1].name, headings[-1].kind) != (symbol.name, symbol.kind):
            headings.append(Heading(symbol.line, symbol.name, symbol.kind, len(ends)))
        ends.append(symbol.last_line)
    return headings


def _sections(text: str) -> Iterator[Heading]:
    line, counted = 1, 0
    for section in _GENERATED_SECTION.finditer(text):
        line, counted = line + text.count("\n", counted, section.end()), section.end()
        yield Heading(line, section[1], "section")
