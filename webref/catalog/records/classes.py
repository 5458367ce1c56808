"""Classes and multiclasses: their arguments, fields and bases, and who builds on them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from webref.catalog.context import Context
from webref.model.facts import Entry, Finding, Link
from webref.model.kinds import EntryKind
from webref.model.places import Place
from webref.model.records.classes import (
    INSTANTIATION,
    SUBCLASS,
    SUBMULTICLASS,
    ClassFact,
    Definition,
    Member,
    MulticlassFact,
    Parent,
    Product,
)
from webref.model.records.record import Field
from webref.model.source.corpus import INTRINSICS
from webref.parsing import syntax
from webref.parsing.unit_syntax import parse_unit
from webref.tablegen.comments import comment_above, comment_beside
from webref.tablegen.sites import Site, Sites

# An unevaluated value has all that it depends on pasted in, and can run to megabytes.
MAX_VALUE_LENGTH = 300  # characters of an unevaluated value that a class's page shows

_LINE_BREAK = re.compile(r"\n\s*")


def derive(context: Context) -> Iterator[Finding]:
    return _Definitions(context).findings()


class _Definitions:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._unit = context.unit.name
        self._sites = Sites(parse_unit(context.unit.root, context.unit.include_folders, context.tree))
        self._multiclasses: dict[str, Site] = {}
        self._bodies: dict[str, list[Site]] = defaultdict(list)
        self._members: dict[Field, Member] = {}
        current = ""
        for site in self._sites.all:
            if isinstance(site.statement, syntax.Multiclass):
                current = site.statement.name.text
                self._multiclasses[current] = site
            elif site.in_multiclass:
                self._bodies[current].append(site)

    def findings(self) -> Iterator[Finding]:
        for name, site in self._sites.classes.items():
            if self._unit_of(site) == self._unit:
                yield from _with_entry("class", self._class(name, site))
                yield from self._links(SUBCLASS, name, site, site.classes)
        for name, site in self._multiclasses.items():
            if self._unit_of(site) == self._unit:
                statements = tuple(map(_product, self._bodies[name]))
                yield from _with_entry(
                    "multiclass", MulticlassFact(**self._head(site), statements=statements)
                )
                yield from self._links(SUBMULTICLASS, name, site, self._used_multiclasses(site))
        for site in self._sites.all:
            if isinstance(site.statement, syntax.Defm) and self._unit_of(site) == self._unit:
                name = _written(site, site.statement.name)
                yield from self._links(INSTANTIATION, name, site, self._used_multiclasses(site))

    def _unit_of(self, site: Site) -> str:
        return INTRINSICS if site.step.path in self._context.borrowed_files else self._unit

    def _used_multiclasses(self, site: Site) -> tuple[Site, ...]:
        names = dict.fromkeys(parent.name.text for parent in site.multiclasses)
        return tuple(self._multiclasses[name] for name in names if name in self._multiclasses)

    def _links(self, relation: str, source: str, site: Site, targets: tuple[Site, ...]) -> Iterator[Link]:
        for target in targets:
            yield Link(
                relation=relation,
                source_unit=self._unit,
                source=source,
                target_unit=self._unit_of(target),
                target=_written(target, target.statement.name),
                place=Place(site.step.path, site.step.line),
            )

    def _head(self, site: Site) -> dict[str, Any]:
        """What a class and a multiclass have in common."""
        node = site.statement
        assert isinstance(node, syntax.Class | syntax.Multiclass)
        return {
            "unit": self._unit,
            "name": node.name.text,
            "path": site.step.path,
            "line": node.line,
            "last_line": node.last_line,
            "description": comment_above(site.inclusion.file, node) or None,
            "arguments": tuple(_member(site, arg, _written(site, arg.type)) for arg in node.template_args),
            "parents": _parents(site),
        }

    def _class(self, name: str, site: Site) -> ClassFact:
        assert isinstance(site.statement, syntax.Class)
        record = self._context.records.classes[name]
        own = [node for node in site.statement.body if isinstance(node, syntax.Let | syntax.Declaration)]
        types = {field.name: field.type for field in record.fields()}
        own_names = {node.name.text for node in own}
        return ClassFact(
            **self._head(site),
            classes=record.classes,
            fields=tuple(_member(site, node, types.get(node.name.text, "")) for node in own),
            inherited=tuple(self._evaluated(f, name) for f in record.fields() if f.name not in own_names),
        )

    def _evaluated(self, field: Field, owner: str) -> Member:
        if field not in self._members:
            value = field.value
            if owner in value:  # tblgen prints a template argument with its class's name before it
                for argument in self._context.records.template_args.get(owner, ()):
                    value = value.replace(f"{owner}:{argument.name}", argument.name)
            self._members[field] = Member(field.name, field.type, _cut(value), field.path, field.line)
        return self._members[field]


def _with_entry(kind: EntryKind, fact: Definition) -> Iterator[Finding]:
    arguments = ", ".join(f"{argument.type} {argument.name}" for argument in fact.arguments)
    parents = ", ".join(parent.name for parent in fact.parents)
    yield fact
    yield Entry(
        kind=kind,
        unit=fact.unit,
        name=fact.name,
        summary=f"{arguments and f'<{arguments}>'} {parents and f': {parents}'}".strip(),
        description=" ".join((fact.description or "").split()),
        facets={"file": (fact.path.rpartition("/")[2],)},
    )


def _member(site: Site, node: syntax.Let | syntax.Declaration, type_name: str) -> Member:
    file, name = site.inclusion.file, node.name.text
    if isinstance(node, syntax.Let) and node.bits:
        last = node.bits[-1].last or node.bits[-1].first
        name += "{" + file.text[node.bits[0].first.start : last.end] + "}"
    comment = " ".join((comment_beside(file, node) or comment_above(file, node)).split())
    return Member(name, type_name, _written(site, node.value), site.step.path, node.name.line, comment)


def _product(site: Site) -> Product:
    name = _written(site, site.statement.name)
    return Product(site.step.kind, name, _parents(site), site.step.path, site.step.line)


def _parents(site: Site) -> tuple[Parent, ...]:
    return tuple(
        Parent(
            "multiclass" if position < len(site.multiclasses) else "class",
            parent.name.text,
            _written(site, syntax.Node(parent.name.end, parent.end)),
        )
        for position, parent in enumerate(site.statement.parents)
    )


def _written(site: Site, node: syntax.Node | None) -> str:
    """Source text on one line, unless a comment in it needs the line's end."""
    text = site.inclusion.file.source(node) if node else ""
    return _cut(_LINE_BREAK.sub("\n" if "//" in text else " ", text).strip())


def _cut(value: str) -> str:
    return value if len(value) <= MAX_VALUE_LENGTH else value[:MAX_VALUE_LENGTH] + "…"
