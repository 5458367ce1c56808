from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, json_option, snapshot_option
from webref.cli.terminal import print_json, print_sections, print_text
from webref.model.kinds import ENTRY_KINDS

if TYPE_CHECKING:
    from webref.store.index import Index

_HOW_TO_ASK = "--section NAME prints one in full, and --all the whole page."


@click.command("show")
@click.argument("name")
@click.option(
    "--kind", type=click.Choice(ENTRY_KINDS, case_sensitive=False), help="Where the name is several things."
)
@click.option("--target", metavar="UNIT", help="Where several units have the name.")
@click.option("--cpu", default="", metavar="NAME", help="Answer for this processor only.")
@click.option("--section", "sections", multiple=True, metavar="NAME", help="Print this section. Repeatable.")
@click.option("--all", "is_whole", is_flag=True, help="Print the whole page.")
@snapshot_option
@json_option
@index_option
def command(
    name: str,
    kind: str | None,
    target: str | None,
    cpu: str,
    sections: tuple[str, ...],
    is_whole: bool,
    snapshot_name: str,
    as_json: bool,
    index: "Index",
) -> None:
    """Print the page of an opcode, an intrinsic or any other entry, or the lines at FILE:LINE."""
    from webref.cli.show.page import find_page, page_text, print_others, what_was_cut

    snapshot = index.open(snapshot_name)
    found = find_page(snapshot, name, kind, target, cpu)
    if as_json:
        print_json(found.page)
    else:
        cut = page_text(index, snapshot, found, sections, is_whole)
        print_sections(cut.sections)
        if remark := what_was_cut(cut, _HOW_TO_ASK):
            print_text(remark)
    print_others(found)
