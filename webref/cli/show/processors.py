from collections.abc import Mapping, Sequence

from webref.cli.show import instruction_parts as instruction
from webref.cli.show.descriptions import print_hardware
from webref.cli.show.probed import print_occupancy
from webref.cli.terminal import print_heading, print_table, print_text, start_section
from webref.queries.processors.feature import FeaturePage
from webref.queries.processors.processor import ProcessorPage

_MOST_NAMED = 12


def print_processor(page: ProcessorPage) -> None:
    print_heading(f"{page.name}  ({page.unit} processor)")
    print_text(str(page.place))
    if page.hardware:
        print_hardware(page.hardware)
    doubted = page.undecided_opcodes
    named = ", ".join(doubted[:_MOST_NAMED]) + f" and {len(doubted) - _MOST_NAMED:,} more" * (
        len(doubted) > _MOST_NAMED
    )
    undecided = f"; whether it really has {named} is not known" if doubted else ""
    instruction.print_facts(
        {
            "Generation": page.family,
            "Instructions": f"{len(page.opcodes):,} mnemonics{undecided}",
            "Modes": page.modes,
            **page.limit_words,
            "Scheduling model": page.scheduling_model or "",
            "Same features": page.same_features,
            "Tuned with": page.tuning,
        }
    )
    for own in page.comparison:
        print_heading(f"\nOnly on {own.processor}, and not on {own.other}", f"only-{own.processor}")
        respelled = [f"{name} (there {other})" for name, other in own.respelled.items()]
        features = [feature.name for feature in own.features]
        instruction.print_facts(
            {"Features": features, "Opcodes": own.opcodes, "Spelled otherwise": respelled}
        )
    if page.comparison:
        return
    print_occupancy(page)
    print_table(((row.name, row.description) for row in page.feature_rows), title="Features")
    _print_lists({"Intrinsics": page.intrinsics, "Clang builtins": page.builtins, "Opcodes": page.opcodes})


def print_feature(page: FeaturePage) -> None:
    feature = page.feature
    print_heading(f"{page.name}  ({page.unit} feature)")
    print_text(str(feature.place))
    instruction.print_facts(
        {
            "Description": page.description or "",
            "Processors": page.processors or "none lists it",
            "In one mode of": feature.in_some_mode,
            "For tuning on": feature.tuned,
            "Implies": feature.implies,
            "Implies in turn": feature.implies_indirectly,
            "Implied by": feature.implied_by,
        }
    )
    _print_lists(
        {
            "Needed by": feature.opcodes,
            "Needed by some forms of": feature.opcodes_in_part,
            "Rules out": feature.opcodes_ruled_out,
            "Clang builtins": page.builtins,
        }
    )


def _print_lists(lists: Mapping[str, Sequence[str]]) -> None:
    for title, names in lists.items():
        start_section("", title)
        instruction.print_facts({f"\n{title}": names})
