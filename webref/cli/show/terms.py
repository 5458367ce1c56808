from webref.cli.show import Shown
from webref.cli.terminal import print_heading, print_text
from webref.queries.terms.page import TermPage, term_page


def _print(page: TermPage) -> None:
    print_heading(f"{page.name}  (term of the manuals)")
    for definition in page.definitions:
        print_heading(f"\n{definition.section}  ({definition.place})")
        print_text("\n\n".join((definition.written, *definition.paragraphs)))


KINDS = {"term": Shown(lambda snapshot, _, name: term_page(snapshot, name), _print)}
