from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("add")
@click.argument("source", metavar="FILE|URL")
@click.option(
    "--name", metavar="NAME", help="The snapshot's name here. Default: the one that it was packed under."
)
@click.option("--sha256", metavar="DIGEST", help="Refuse a file that has another digest.")
@click.option("--force", is_flag=True, help="Replace a snapshot of that name, even if its links then change.")
@index_option
def command(source: str, name: str | None, sha256: str | None, force: bool, index: "Index") -> None:
    """Bring a snapshot that `webref pack` wrote into the index. This needs no LLVM."""
    from webref.cli.progress import showing_bytes
    from webref.sharing.adding import add_pack

    with showing_bytes() as meter:
        added = add_pack(index, source, meter, name=name, sha256=sha256, force=force)
    click.echo(f"{added.name} is {'already in the index' if added.was_there else 'added'}")
