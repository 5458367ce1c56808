from collections.abc import Iterable

from webref.cli.show import instruction_parts as instruction
from webref.cli.show.legality import print_actions, print_legality
from webref.cli.terminal import print_heading, print_table, print_text
from webref.queries.search.shapes import ShapeAnswer
from webref.queries.selection.node import NodePage
from webref.queries.selection.patterns import OpcodePatterns
from webref.queries.selection.rows import Glossary, PatternRow

_MOST_NAMED = 6
_NO_PATTERNS = "This snapshot has no patterns. `webref index` without --quick adds them."


def print_node(page: NodePage) -> None:
    node = page.node
    kind = "generic opcode" if node.is_generic else f"DAG node {node.enumerator}"
    print_heading(f"{page.name}  ({page.unit} {kind})")
    print_text(str(node.place))
    if page.description:
        print_text(page.description)
    operands = [f"{each.name}: {each.type or 'any type'}" for each in node.operands] + [
        "…"
    ] * node.is_variadic
    instruction.print_facts(
        {
            "Operands": ", ".join(operands),
            "Properties": ", ".join(node.properties),
            f"In {'SelectionDAG' if node.is_generic else 'GlobalISel'}": page.equivalents,
            "From IR": [lead.name for lead in node.leads if lead.kind == "ir"],
            "From intrinsics": [lead.name for lead in node.leads if lead.kind == "intrinsic"],
            "The same node as": node.other_records,
        }
    )
    print_legality(page.legalizing)
    order = "" if node.is_generic else ", in the order in which the selector tries them"
    print_heading(f"\nPatterns ({page.total:,}{order})", "patterns")
    if not page.has_patterns:
        print_text(_NO_PATTERNS)
    for family in page.families:
        print_patterns([family.first], page.glossary)
        if family.count > 1:
            variety = f"{_some(family.opcodes)}; {_some(family.types)}"
            print_text(f"    and {family.count - 1:,} more like it: {variety}")
    print_patterns(() if page.families else page.patterns, page.glossary)
    if page.family_total > len(page.families):
        print_text(
            f"And {page.family_total - len(page.families):,} more groups; search by shape to see them."
        )
    conditions = ((test.label, test.cpp, test.place) for test in page.glossary.conditions.values())
    print_table(conditions, title="Conditions of the patterns")
    print_actions(page.legalizing)
    roles = {"lowers or selects": page.lowers, "makes": page.makes, "combines": page.combines}
    uses = ((role, use.function, use.place) for role, own in roles.items() for use in own)
    print_table(uses, title="In C++", section="cpp")


def print_opcode_patterns(own: OpcodePatterns) -> None:
    if own.total:
        print_heading(f"\nPatterns ({len(own.patterns)} of {own.total:,}, the plainest)", "patterns")
        print_patterns(own.patterns, own.glossary)


def print_shapes(answers: Iterable[ShapeAnswer]) -> None:
    for answer in answers:
        if answer.total is None:
            print_text(_NO_PATTERNS)
        else:
            print_heading(
                f"{answer.unit} patterns of this shape ({len(answer.patterns)} of {answer.total:,})"
            )
            print_patterns(answer.patterns, answer.glossary)


def print_patterns(rows: Iterable[PatternRow], glossary: Glossary) -> None:
    for row in rows:
        where = "not ruled out on " if row.undecided and row.processors else "on "
        where += _some(row.processors) or "no processor by default"
        needs = " ".join(glossary.predicates[name].label or name for name in row.predicates)
        skipped = row.global_isel and row.global_isel.reason
        facts = (
            where + (f" in {row.mode}" if row.mode else ""),
            needs and f"needs {needs}",
            row.conditions and f"if {' '.join(glossary.conditions[name].label for name in row.conditions)}",
            f"complexity {row.complexity}",
            row.global_isel and (f"GlobalISel skips it: {skipped}" if skipped else "GlobalISel imports it"),
            row.place,
        )
        print_text(f"{f'{row.rank}. ' if row.rank else ''}{row.source}")
        print_text(f"  -> {row.result}")
        print_text(f"    {'; '.join(str(fact) for fact in facts if fact)}")


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    rest = f" and {len(listed) - _MOST_NAMED} more" if len(listed) > _MOST_NAMED else ""
    return " ".join(listed[:_MOST_NAMED]) + rest
