"""What the legalizers do with a node, and a pasted failure's explanation."""

from itertools import groupby

from webref.cli.terminal import print_heading, print_table, print_text
from webref.model.selection.legality import Verdict
from webref.queries.selection.failures.explanation import Failure
from webref.queries.selection.legality import Legalizing

_MOST_STEPS = 6


def print_legality(page: Legalizing) -> None:
    if table := page.table:
        rows = []
        for row in table.rows:
            for verdict, cells in groupby(
                zip(row.verdicts, table.columns, strict=True), lambda cell: cell[0]
            ):
                names = [name for _, column in cells for name in column]
                is_all = len(names) == sum(map(len, table.columns)) > 1
                rows.append((row.title, _words(verdict), "all" if is_all else " ".join(names)))
        print_table(rows, ("Types", "Outcome", "Processors"), f"Legality, by llc {table.version}", "legality")
        print_text(f"Asked for {' '.join(name for column in table.columns for name in column)}.")
    elif page.note:
        print_heading("\nLegality")
    if page.note:
        print_text(page.note)


def print_actions(page: Legalizing) -> None:
    statements = (*page.statements, *page.general_statements)
    print_table(
        (
            (f"{each.place.path.rpartition('/')[2]}:{each.place.line}", each.call, " ".join(each.within))
            for each in statements
        ),
        ("Place", "Statement", "Within"),
        "Actions",
    )


def _words(verdict: Verdict | None) -> str:
    if verdict is None or verdict.outcome != "rewritten":
        return verdict.outcome if verdict else "no verdict"
    steps = [f"a call of {name}" for name in verdict.calls]
    steps += (
        f"{f'{each.count} x ' * (each.count > 1)}{each.opcode} {each.types}" for each in verdict.becomes
    )
    return f"becomes {'; '.join(steps[:_MOST_STEPS])}{'; …' * (len(steps) > _MOST_STEPS)}"


def print_failure(failure: Failure) -> None:
    on = f" on {failure.cpu}" if failure.cpu else ""
    print_heading(f"{failure.subject} in {failure.unit}'s {failure.selector}{on}")
    for sentence in failure.summary:
        print_text(sentence)
    if not failure.cpu:
        print_text("To name a processor, add cpu:NAME.")
    for place in failure.handlers:
        print_text(f"C++ deals with it at {place}")
    for each in failure.patterns:
        print_text(f"  {each.mnemonic or each.pattern.result}  {each.types}  {each.pattern.place}")
        for obstacle in each.obstacles:
            print_text(f"      {obstacle.text}")
        if not failure.cpu:
            print_text(f"      On {', '.join(each.pattern.processors) or 'no processor'}")
    print_text()
