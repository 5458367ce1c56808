from webref.cli.show import Shown
from webref.cli.terminal import print_heading, print_table, print_text
from webref.queries.arguments import Arguments
from webref.queries.tables.page import TablePage, table_page


def _print(page: TablePage) -> None:
    print_heading(f"{page.name}  ({page.unit} {'enum' if page.is_enum else 'searchable table'})")
    print_text(f"{page.total:,} records of {page.filter_class}, declared at {page.place}")
    if page.generated:
        print_text(f"Generated at {page.generated}")
    lookups = (
        ("primary key" if lookup.is_primary else "index", f"{lookup.name}({', '.join(lookup.keys)})")
        for lookup in page.lookups
    )
    print_table(lookups, title="Lookup functions")
    is_cut = len(page.rows) < page.total
    print_table(page.rows, page.columns, f"The first {len(page.rows)} rows" if is_cut else "Rows")


KINDS = {"table": Shown(lambda snapshot, unit, name: table_page(snapshot, unit, name, Arguments()), _print)}
