from pathlib import Path
from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, snapshot_option
from webref.cli.terminal import printable

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--target",
    "targets",
    multiple=True,
    metavar="NAME",
    help="Export only this target, with Intrinsics and OpenCL. Repeatable.",
)
@click.option("--zip", "as_zip", is_flag=True, help="Write one archive, DIR.zip, in place of the folder.")
@click.option("--all-files", is_flag=True, help="Also export the common code, the tests and the other files.")
@snapshot_option
@index_option
def command(
    folder: Path, targets: tuple[str, ...], as_zip: bool, all_files: bool, snapshot_name: str, index: "Index"
) -> None:
    """Write a snapshot as a static site that needs no server and no network."""
    from webref.cli.progress import showing_steps
    from webref.export.destination import archive_path
    from webref.export.site import export_site

    snapshot, target = index.open(snapshot_name), archive_path(folder) if as_zip else folder
    with showing_steps() as steps:
        outcome = export_site(snapshot, target, steps, targets, as_zip=as_zip, all_files=all_files)
        if outcome.pageless:
            count, first = len(outcome.pageless), outcome.pageless[0]
            steps.say(f"Names that have no page in this snapshot are not linked: {count:,}, such as {first}")
    start = f"unpack {target} and open index.html" if as_zip else f"open {target / 'index.html'}"
    click.echo(printable(f"Exported {outcome.file_count:,} files, {outcome.size / 1e6:,.1f} MB; {start}"))
