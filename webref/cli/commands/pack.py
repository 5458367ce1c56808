from pathlib import Path
from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, snapshot_option
from webref.cli.terminal import printable

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("pack")
@click.argument("file", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@snapshot_option
@index_option
def command(file: Path, snapshot_name: str, index: "Index") -> None:
    """Write a snapshot as one compressed file, which `webref add` brings into another index."""
    from webref.cli.progress import showing_bytes
    from webref.sharing.packing import pack_snapshot
    from webref.store.digests import digest_file

    snapshot = index.open(snapshot_name)
    with showing_bytes() as meter:
        pack_snapshot(snapshot, file, meter)
    digest = digest_file(file)
    click.echo(printable(f"Packed {snapshot.name} into {file}: {digest.size / 1e6:,.1f} MB"))
    click.echo(f"Its SHA-256 is {digest.sha256}")
