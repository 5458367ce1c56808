import shlex
from collections.abc import Sequence

from webref.cli.terminal import print_heading, print_table, print_text, start_section
from webref.decode.packed import PackedArgument
from webref.queries.encodings.diagram import Diagram
from webref.queries.encodings.formats import FormatPage, Slot
from webref.queries.encodings.layouts import OpcodeEncodings, RecordEncoding
from webref.queries.instructions.examples import Example


def print_diagram(diagram: Diagram, title: str = "") -> None:
    cells = sorted((cell for row in diagram.rows for cell in row), key=lambda cell: -cell.first)
    rows = (
        (
            f"{cell.first}-{cell.last}" if cell.width > 1 else cell.first,
            cell.name + cell.span or cell.kind,
            cell.bits,
            f"{cell.place.path.rpartition('/')[2]}:{cell.place.line}" if cell.place else "",
        )
        for cell in cells
    )
    print_table(rows, ("Bits", "Field", "Value", "Placed at"), title)


def print_record_encoding(encoding: RecordEncoding | None) -> None:
    if encoding is None:
        return
    if encoding.diagram:
        print_diagram(encoding.diagram, f"Encoding  {encoding.format or ''}  {encoding.opcode}".rstrip())
    print_table(((fact.title, fact.text, fact.record) for fact in encoding.byte_facts), title="Encoding")


def print_layouts(encodings: OpcodeEncodings) -> None:
    rows = (
        (layout.encoding.record, layout.encoding.format, layout.encoding.opcode, layout.processors)
        for layout in encodings.layouts
    )
    print_table(rows, ("Record", "Format", "Opcode", "Processors"), "Encodings")
    if line := encodings.try_it:
        options = (f" --{name} {value}" for name, value in (("cpu", line.cpu), ("mode", line.mode)) if value)
        print_text(
            f"\nTry it: webref encode {shlex.quote(line.text)} --target {encodings.unit}{''.join(options)}"
        )


def print_packed_argument(packed: PackedArgument | None) -> None:
    if packed:
        line = shlex.quote(packed.example.partition("\n")[0])
        start_section("arguments")
        print_text(f"\n{packed.called} packs {packed.holds}. Its value is `{packed.field}` in:")
        print_text(f"webref encode {line} --target {packed.unit}" + f" --cpu {packed.cpu}" * bool(packed.cpu))


def print_examples(examples: Sequence[Example]) -> None:
    rows = (
        (example.text, example.bytes, example.cpu, f"{example.path}:{example.line}") for example in examples
    )
    print_table(rows, title="Examples")


def print_format(page: FormatPage) -> None:
    print_heading(f"{page.name}  ({page.unit} encoding format, {page.diagram.width} bits)")
    print_text(f"{page.place}; real instructions: {page.record_count:,}")
    print_diagram(page.diagram, "Layout")
    if opcodes := page.opcode_map:
        title = f"Opcode map on {page.cpu}" if page.cpu else "Opcode map"
        print_table(map(_slot_row, opcodes.slots), (*opcodes.fields, "Values", "Instruction"), title)


def _slot_row(slot: Slot) -> tuple[object, ...]:
    names = " ".join(occupant.mnemonic or occupant.record for occupant in slot.occupants[:6])
    text = {"used": names, "other": f"(other formats) {names}", "free": "(free)"}[slot.state]
    leading, *others = slot.fields.values()
    return f"{slot.name} {leading:#x}" if slot.name else leading, *others, slot.last - slot.first + 1, text
