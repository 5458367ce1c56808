from math import isnan
from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("remove")
@click.argument("patterns", metavar="NAME...", nargs=-1, required=True)
@click.option(
    "--older-than",
    "days",
    type=click.FloatRange(min=0),
    metavar="DAYS",
    help="Remove only those that were indexed more than this many days ago.",
)
@index_option
def command(patterns: tuple[str, ...], days: float | None, index: "Index") -> None:
    """Remove snapshots. A NAME may hold `*`. A name still stands for the same files afterwards."""
    from webref.store.choosing import choose_snapshots
    from webref.store.publishing import changing

    if days is not None and isnan(days):
        raise click.BadParameter("give a number of days", param_hint="--older-than")
    if not choose_snapshots(index, patterns, days):  # before the index folder is made or locked
        age = "" if days is None else f" and is more than {days:g} days old"
        click.echo(f"No snapshot fits{age}, so nothing is removed", err=True)
        return
    with changing(index, lambda text: click.echo(text, err=True)) as publisher:
        for name in choose_snapshots(index, patterns, days):  # another writer may have come first
            click.echo(f"{publisher.remove(name)} is removed")
