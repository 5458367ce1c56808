from webref.cli.terminal import print_heading, print_text
from webref.queries.terms.page import TermPage


def print_term(page: TermPage) -> None:
    print_heading(f"{page.name}  (term of the manuals)")
    for definition in page.definitions:
        print_heading(f"\n{definition.section}  ({definition.place})")
        print_text("\n\n".join((definition.written, *definition.paragraphs)))
