from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, json_option
from webref.cli.terminal import print_json, print_table, printable

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("list")
@json_option
@index_option
def command(as_json: bool, index: "Index") -> None:
    """List the snapshots, latest first."""
    from webref.queries.home import index_page

    page = index_page(index)
    if as_json:
        print_json(page)
        return
    rows = [
        (
            found.name,
            found.provenance.llvm_version,
            found.created[:10],
            found.file_count,
            ", ".join(found.units),
        )
        for found in page.snapshots
    ]
    print_table(rows, ("Name", "LLVM", "Indexed", "Files", "Units"))
    for problem in page.problems.values():
        click.echo(printable(problem), err=True)
    if not page.snapshots and not page.problems:
        cure = "run `webref index 22`, or name another folder with --index"
        click.echo(printable(f"The index {index.folder.absolute()} is empty; {cure}."), err=True)
