from webref.cli.terminal import print_heading, print_table, print_text
from webref.queries.matrices.page import INDICES, MatrixPage


def print_matrix(page: MatrixPage) -> None:
    print_heading(f"{page.name}  ({page.unit} matrix layout on {page.cpu}, {page.mode})")
    blocks = f", for each of {page.blocks} blocks" * (page.blocks > 1)
    formats = f" A and B are {page.format}." * bool(page.format)
    print_text(
        f"D = A × B + {'D' if page.is_sparse else 'C'}, with M = {page.m}, N = {page.n} and K = {page.k}"
        f"{blocks}, and with the modifiers at their defaults.{formats}"
    )
    if page.spelling != page.name:
        print_text(f"There it is spelled {page.spelling}.")
    print_text(f"Registers count from the operand's first. From {page.stated_by}.")
    for operand, formula in page.formulas.items():
        print_heading(f"\n{operand}[{']['.join(INDICES[operand])}]", "layout")
        print_text(formula)
    others = (
        (each.architecture, each.mode, " ".join(each.processors))
        for each in page.choices
        if (each.architecture, each.mode) != (page.architecture, page.mode)
    )
    print_table(others, title="Other layouts (choose with --cpu, and with ?mode=wave64 after the name)")
