from collections.abc import Iterable

from webref.cli.terminal import print_heading, print_table, print_text
from webref.model.records.classes import Member, Parent
from webref.model.urls import Located
from webref.queries.records.classes import (
    ClassPage,
    DefinitionPage,
    MulticlassPage,
)


def print_class(page: ClassPage) -> None:
    _print_head(page, "class")
    _print_members(page.fields, "Fields")
    _print_members(page.inherited, "Inherited fields")
    _print_products(page)


def print_multiclass(page: MulticlassPage) -> None:
    _print_head(page, "multiclass")
    statements = ((row.kind, row.name, _at(row), _parents(row.parents)) for row in page.statements)
    print_table(statements, title="Defines")
    print_table(((use.name, _at(use)) for use in page.instantiations), title="Instantiated by")
    _print_products(page)


def _print_head(page: DefinitionPage, kind: str) -> None:
    print_heading(f"{page.name}  ({page.unit} {kind})")
    print_text(f"{page.path}:{page.line}")
    if page.parents:
        print_text(f"Bases: {_parents(page.parents)}")
    if page.description:
        print_text(f"\n{page.description}")
    arguments = ((arg.type, arg.name, arg.value and f"= {arg.value}", arg.comment) for arg in page.arguments)
    print_table(arguments, title="Template arguments")


def _print_members(members: Iterable[Member], title: str) -> None:
    print_table(((member.name, member.type, _at(member), member.value) for member in members), title=title)


def _print_products(page: DefinitionPage) -> None:
    print_table(((use.name, _at(use)) for use in page.subclasses), title="Subclasses")
    shown = f"{len(page.records):,} of " if len(page.records) < page.total else ""
    records = ((record.unit, record.label or record.name) for record in page.records)
    print_table(records, title=f"Records ({shown}{page.total:,})")


def _parents(parents: Iterable[Parent]) -> str:
    return ", ".join(parent.name + parent.arguments for parent in parents)


def _at(place: Located) -> str:
    return f"{place.path.rpartition('/')[2]}:{place.line}"
