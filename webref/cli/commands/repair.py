from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, snapshot_option

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("repair")
@snapshot_option
@index_option
def command(snapshot_name: str, index: "Index") -> None:
    """Rebuild a snapshot's search index from its SQLite file."""
    from webref.search.index.build import index_snapshot
    from webref.store.publishing import changing
    from webref.store.reissue import reissue

    name = index.open(snapshot_name).name
    with changing(index, lambda text: click.echo(text, err=True)) as publisher:
        click.echo(f"Indexing the text and the names of {name}", err=True)
        copy = reissue(index.open(name), publisher.work / name)
        index_snapshot(copy.search_folder, copy)
        publisher.publish(copy.folder, force=False)
    click.echo(f"The search index of {name} is rebuilt")
