from webref.cli.show.instruction_parts import print_facts
from webref.cli.terminal import print_heading, print_table, print_text, start_section
from webref.queries.instructions.opcode import OpcodePage
from webref.queries.processors.processor import ProcessorPage


def print_occupancy(page: ProcessorPage) -> None:
    if page.ladders or page.occupancy_absent:
        print_heading("\nOccupancy (waves on each SIMD, as llc reckons them)", "occupancy")
    if page.occupancy_absent:
        print_text(page.occupancy_absent)
    for ladder in page.ladders:
        rungs = ", ".join(f"{rung.waves} up to {rung.registers}" for rung in ladder.rungs)
        print_text(f"{ladder.title}: {rungs}" + f", else {ladder.beyond}" * bool(ladder.beyond))


def print_probed(page: OpcodePage) -> None:
    table = page.wait_table
    headers = ["Before", *(" ".join(cpus) for cpus in table.columns)]
    rows = ((use, *counts) for use, counts in table.rows)
    print_table(rows, headers, "Wait states (LLVM's; inline assembly gets none)", "wait-states")
    if table.absent:
        print_heading("\nWait states")
    for line in filter(None, (*table.notes, table.absent)):
        print_text(line)
    if own := page.inline_assembly:
        print_heading(f"\nInline assembly (for {own.command})", "inline-assembly")
        print_text("\n".join((own.code, *own.cautions)))
    elif page.inline_assembly_absent:
        print_heading("\nInline assembly")
        print_text(page.inline_assembly_absent)
    if page.opencl.whole or page.opencl.part:
        start_section("opencl")
        print_facts({"\nOpenCL builtins": page.opencl.whole, "Part of OpenCL's": page.opencl.part})
