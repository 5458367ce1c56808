"""Makes tblgen itself say which statements made each record, and which records its fields were copied from.

tblgen's own `Defm sequence` loses steps inside a `foreach` and never names an inherited multiclass. So in the
scratch copy each multiclass takes a trail, a string, as its first argument. Each use of a multiclass adds its
site's number to the trail, and each def adds its own and keeps the result in a hidden field:

    multiclass M<string TRAIL, int n> { def _a : C<n> { field string HIDDEN = TRAIL # "7"; } }
    defm X : M<"8", 1>;

A site with a copy such as `let mayLoad = ps.mayLoad` also adds a probe: its number and the name of `ps`.
No line moves, and no record gets another class, so that types and values stay as they were.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webref.model.records.record import Record
from webref.parsing import syntax
from webref.tablegen.field_table import field_ids
from webref.tablegen.scratch import Edit
from webref.tablegen.sites import Site

_HIDDEN = "__webref_"
DEF_MARK = f"{_HIDDEN}def"
_TRAIL = f"{_HIDDEN}trail"
_STEP_SIGN, _PROBE_SIGN = "\x1e", "\x1f"
_STEP = re.compile(rf"{_STEP_SIGN}(\d+)")
_PROBE = re.compile(rf'{_PROBE_SIGN}(\d+)=([^"{_STEP_SIGN}{_PROBE_SIGN}]+)')


class Marks(NamedTuple):
    sites: tuple[int, ...]  # from the outermost defm to the def; empty for an inline record
    holders: dict[int, str]  # by probe, the record that was copied from


def marker_edits(site: Site, *, with_probes: bool) -> Iterator[Edit]:
    statement = site.statement
    copies = (assignment.copy for assignment in site.assignments if with_probes and assignment.copy)
    probes = [
        f'"{_PROBE_SIGN}{probe}=", !cast<string>({holder})'
        for probe, holder in {copy.probe: copy.holder for copy in copies}.items()
    ]
    if isinstance(statement, syntax.Class):
        if probes:
            yield _hidden_field(site, f"{_HIDDEN}class{site.number}", _joined(probes))
        return
    inherited = [_TRAIL] if site.in_multiclass or isinstance(statement, syntax.Multiclass) else []
    trail = _joined([*inherited, f'"{_STEP_SIGN}{site.number}"', *probes])
    if isinstance(statement, syntax.Def):
        yield _hidden_field(site, DEF_MARK, trail)
    if isinstance(statement, syntax.Multiclass):
        yield _first_parameter(statement)
    for parent in site.multiclasses:
        yield _first_argument(parent, trail)


def _joined(strings: list[str]) -> str:
    return f'!strconcat({", ".join(strings)}, "")'


def _hidden_field(site: Site, name: str, value: str) -> Edit:
    """It comes last, so that inline records are made in the same order. `field` lets it stay unresolved."""
    declaration = f" field string {name} = {value}; "
    last = site.statement.end - 1
    if site.inclusion.file.text[last] == ";":
        return Edit(last, last + 1, f" {{{declaration}}}")
    return Edit(last, last, declaration)


def _first_parameter(multiclass: syntax.Multiclass) -> Edit:
    if multiclass.template_args:
        at = multiclass.template_args[0].start
        return Edit(at, at, f"string {_TRAIL}, ")
    return Edit(multiclass.name.end, multiclass.name.end, f"<string {_TRAIL}>")


def _first_argument(parent: syntax.ClassRef, value: str) -> Edit:
    if parent.arguments:
        at = (parent.arguments[0].name or parent.arguments[0].value).start
        return Edit(at, at, f"{value}, ")
    if parent.end > parent.name.end:  # `M<>`
        return Edit(parent.end - 1, parent.end - 1, value)
    return Edit(parent.end, parent.end, f"<{value}>")


class MarkRemover:
    """Takes the hidden fields out of records, and reads them."""

    def __init__(self) -> None:
        # By the id of a marked layout: itself, which keeps the id in use; its hidden positions; what is left.
        self._known: dict[int, tuple[object, list[int], dict[str, int]]] = {}
        self._layouts: dict[tuple[str, ...], dict[str, int]] = {}

    def remove(self, record: Record) -> Marks:
        _, hidden, record.layout = self._known.get(id(record.layout)) or self._learn(record)
        ids = field_ids(record)
        text = "".join([record.table[ids.pop(position)].value for position in hidden])
        holders = {int(probe): name for probe, name in _PROBE.findall(text)}
        return Marks(tuple(map(int, _STEP.findall(text))), holders)

    def _learn(self, record: Record) -> tuple[object, list[int], dict[str, int]]:
        hidden = [position for name, position in record.layout.items() if name.startswith(_HIDDEN)]
        names = tuple(name for name in record.layout if not name.startswith(_HIDDEN))
        if names not in self._layouts:
            self._layouts[names] = {name: position for position, name in enumerate(names)}
        known = self._known[id(record.layout)] = record.layout, hidden[::-1], self._layouts[names]
        return known
