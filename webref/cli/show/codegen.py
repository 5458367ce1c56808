from collections.abc import Sequence

from webref.cli.show.code import print_uses
from webref.cli.show.instruction_parts import print_facts
from webref.cli.terminal import print_heading, print_table, print_text
from webref.model.places import Place
from webref.queries.codegen.option import OptionPage
from webref.queries.codegen.passes import PassPage
from webref.queries.source.tests import SHOWN_TESTS


def print_option(page: OptionPage) -> None:
    print_heading(f"-{page.name}  (option of llc)")
    print_text(str(page.place))
    default = '""' if page.default == "" else page.default or page.initialiser
    if default and page.depends_on_being_given:
        default += " (but the code also asks whether the option was given)"
    print_facts(
        {
            "Description": page.description,
            "Default": default,
            "Alias of": page.alias_of,
            "Only under": page.guard,
            "Not in": "the llc that this snapshot was made with" * (page.in_llc is False),
            **{usage.tool: usage.arguments for usage in page.usage},
            "Passes": [own.name for own in page.passes],
        }
    )
    print_table(((value.name, value.description) for value in page.values), title="Values")
    print_uses(page.uses, f"Uses ({page.use_count:,})")
    _print_tests(page.tests, page.test_count)


def print_pass(page: PassPage) -> None:
    print_heading(f"{page.name}  (pass)")
    print_text(str(page.place or "Its source is not among this snapshot's files."))
    print_facts(
        {
            "Called": "; ".join(page.titles),
            "Works on": page.work * (page.work != "analysis"),
            "In -passes": page.new_names,
            "In -debug-only": page.debug_type,
            "Classes": page.classes,
            **{usage.tool: usage.arguments for usage in page.usage},
        }
    )
    rows = ((own.unit, own.level, own.before, own.after) for own in page.positions)
    print_table(rows, ("Target", "Level", "Runs after", "Runs before"), title="Pipelines")
    if page.comment:
        print_heading("\nComment at the head of its file")
        print_text(page.comment)
    options = ((f"-{own.name}", own.default, own.description) for own in page.options)
    print_table(options, ("Option", "Default", "Description"), title="Options")
    _print_tests(page.tests, page.test_count)


def _print_tests(places: Sequence[Place], count: int) -> None:
    print_table(((place,) for place in places[:SHOWN_TESTS]), title=f"Tests ({count:,})")
