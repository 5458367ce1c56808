import gc
from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, json_option
from webref.cli.terminal import print_json, print_text

if TYPE_CHECKING:
    from webref.store.index import Index

# The text and Markdown forms are for reading; --json has everything.
_LISTED = 200
# Parse trees and records are millions of objects, which Python's default of 700 would walk again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@click.command("diff")
@click.argument("old")
@click.argument("new")
@json_option
@click.option("--markdown", is_flag=True, help="Print a summary that fits in a review comment.")
@index_option
@click.pass_context
def command(
    context: click.Context, old: str, new: str, as_json: bool, markdown: bool, index: "Index"
) -> None:
    """Show what changed in the records. Exits 0 for the same records, 1 for different ones."""
    from webref.cli.diff_report import MARKDOWN_ITEMS, markdown_report, text_report
    from webref.queries.arguments import MAX_NUMBER, Arguments, Window
    from webref.queries.diff.page import diff_page

    if as_json and markdown:
        raise click.UsageError("give --json or --markdown, not both")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    window = Window(0, MAX_NUMBER if as_json else MARKDOWN_ITEMS if markdown else _LISTED)
    page = diff_page(index.open(old), index.open(new), Arguments(), window, with_fields=as_json)
    if as_json:
        print_json(page)
    else:
        print_text(markdown_report(page) if markdown else text_report(page))
    context.exit(1 if page.is_different else 0)
