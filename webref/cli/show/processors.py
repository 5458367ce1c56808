from webref.cli.show import instruction_parts as instruction
from webref.cli.show.descriptions import print_hardware
from webref.cli.terminal import print_heading, print_table, print_text
from webref.queries.processors.feature import FeaturePage
from webref.queries.processors.processor import ProcessorPage


def print_processor(page: ProcessorPage) -> None:
    print_heading(f"{page.name}  ({page.unit} processor)")
    print_text(str(page.place))
    if page.hardware:
        print_hardware(page.hardware)
    undecided = f"; whether it really has {page.undecided:,} of them is not known" if page.undecided else ""
    instruction.print_facts(
        {
            "Generation": page.family,
            "Instructions": f"{len(page.opcodes):,} mnemonics{undecided}",
            "Modes": page.modes,
            "Scheduling model": page.scheduling_model or "",
            "Same features": page.same_features,
            "Tuned with": page.tuning,
        }
    )
    print_table(((row.name, row.description) for row in page.feature_rows), title="Features")
    instruction.print_facts({"\nIntrinsics": page.intrinsics, "\nClang builtins": page.builtins})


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
            "Needed by": feature.opcodes,
            "Needed by some forms of": feature.opcodes_in_part,
            "Rules out": feature.opcodes_ruled_out,
            "Clang builtins": page.builtins,
        }
    )
