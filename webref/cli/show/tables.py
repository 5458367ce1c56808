from webref.cli.terminal import print_heading, print_table, print_text
from webref.queries.tables.page import TablePage


def print_searchable_table(page: TablePage) -> None:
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
