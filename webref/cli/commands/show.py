from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, json_option, snapshot_option
from webref.cli.terminal import print_json, printable
from webref.model.kinds import ENTRY_KINDS

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("show")
@click.argument("name")
@click.option(
    "--kind", type=click.Choice(ENTRY_KINDS, case_sensitive=False), help="Where the name is several things."
)
@click.option("--target", metavar="UNIT", help="Where several units have the name.")
@snapshot_option
@json_option
@index_option
def command(
    name: str, kind: str | None, target: str | None, snapshot_name: str, as_json: bool, index: "Index"
) -> None:
    """Print the page of a record, an opcode, an intrinsic or any other entry."""
    from webref.cli.show.history import print_history
    from webref.cli.show.printers import PRINTERS
    from webref.queries.naming import entries_called

    snapshot = index.open(snapshot_name)
    best, *others = entries_called(snapshot, name, kind, target)
    if best.kind == "opcode" and (
        rivals := [own.unit for own in others if own.kind == "opcode" and own.unit != best.unit]
    ):
        click.echo(
            printable(f"This is {best.unit}'s {best.name}. For that of {' or '.join(rivals)}, add --target."),
            err=True,
        )
    shown = PRINTERS[best.kind]
    page = shown.load(snapshot, best.unit, best.name)
    (print_json if as_json else shown.print)(page)
    if not as_json:
        print_history(index, snapshot.name, best)
    for other in others[:5]:
        unit = f" --target {other.unit}" if other.unit else ""
        click.echo(printable(f"Also: {other.name} --kind {other.kind}{unit}"), err=True)
