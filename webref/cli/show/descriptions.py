"""What an operation does, and what a processor is sold as."""

from collections.abc import Iterable, Mapping

from webref.cli.terminal import print_table, print_text
from webref.model.descriptions.passages import Cited, Hardware
from webref.queries.descriptions.passages import Explanation
from webref.queries.matrices.links import MatrixLink

_UNSTATED = "None: neither AMD's calculator nor its manuals state the layout."


def print_reading(reading: str | None) -> None:
    if reading:
        print_text(f"{reading}  (read from the name)")


def print_explanation(explanation: Explanation, *, is_described: bool = False) -> None:
    for passage in explanation.passages:
        scope = f"On {passage.processors}. " if passage.processors else ""
        if passage.entry:
            print_text(f"\nOf {passage.source}, LLVM says:\n“{passage.text}”")
        else:
            print_text(f"\n{passage.text}\n({scope}From {passage.source})")
    if explanation.manual_option and not explanation.description and not is_described:
        command = f"webref index --manual {explanation.manual_option}"
        print_text(f"The tree has no description. `{command}` adds the vendor's.")


def print_further(documents: Mapping[str, Cited], matrices: Iterable[MatrixLink]) -> None:
    print_table(((label, each.url) for label, each in documents.items()), title="Manuals")
    pages = (f"matrix/{each.unit}/{each.name}" if each.is_drawn else _UNSTATED for each in matrices)
    print_table(((page,) for page in pages), title="Matrix layout (show this name)")


def print_hardware(hardware: Hardware) -> None:
    facts = [
        ("Architecture", hardware.architecture),
        ("Products", ", ".join(each.name for each in hardware.products)),
    ]
    facts += [("Manual", f"{each.name}: {each.url}") for each in hardware.documents]
    print_table(fact for fact in facts if fact[1])
