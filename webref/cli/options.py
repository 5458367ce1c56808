"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from webref.store.index import Index


def _open_index(_context: click.Context, _parameter: click.Parameter, folder: Path | None) -> "Index":
    from webref.store.index import Index, index_folder

    return Index(index_folder(folder))


index_option = click.option(
    "--index",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    callback=_open_index,
    help="The folder of snapshots. Default: WEBREF_INDEX, else ./index.",
)
snapshot_option = click.option(
    "--snapshot",
    "snapshot_name",
    default="latest",
    envvar="WEBREF_SNAPSHOT",
    metavar="NAME",
    help="The snapshot. Default: WEBREF_SNAPSHOT, else latest.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print what the JSON API answers.")
host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option(
    "--port", default=8000, type=click.IntRange(0, 65535), show_default=True, help="0 takes a free one."
)
