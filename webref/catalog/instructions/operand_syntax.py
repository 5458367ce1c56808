"""Each generation's syntax of an opcode, where LLVM's docs list it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath

from webref.catalog import manuals, rst
from webref.catalog.context import Context
from webref.catalog.instructions.records import Instructions
from webref.catalog.targets.known import target_hooks
from webref.model.facts import Fact, Notice
from webref.model.instructions.operand_syntax import OpcodeSyntax, OperandNote, SyntaxLine


def derive(context: Context) -> Iterator[Fact | Notice]:
    unit = context.unit.name
    mnemonic_in = cache(context.shared(Instructions).mnemonic_in)
    by_mnemonic: dict[str, list[SyntaxLine]] = defaultdict(list)
    for line in context.shared(target_hooks).documented_syntax(context):
        if isinstance(line, Notice):
            yield line
        elif mnemonic := mnemonic_in(line.pieces[0][0].strip()):
            by_mnemonic[mnemonic].append(line)
    for mnemonic, lines in by_mnemonic.items():
        yield OpcodeSyntax(unit=unit, name=mnemonic, lines=lines)
    used = {label for lines in by_mnemonic.values() for line in lines for _, label in line.pieces}
    notes = list(_notes(context, used))
    yield from notes
    if any(used) and not notes:
        yield Notice(unit, "Operands have no notes: webref finds none of those that the docs' syntax cites.")


def _notes(context: Context, labels: set[str]) -> Iterator[OperandNote]:
    # Most operands read the same in several generations.
    render = cache(lambda suffix, body: rst.to_html(manuals.parse(suffix, body)))
    sections = context.shared(target_hooks).documented_operands(context)
    texts = {text.label: text for text in sections if text.label in labels}
    for label, title, body, place in texts.values():
        html = render(PurePosixPath(place.path).suffix, body)
        yield OperandNote(unit=context.unit.name, name=label, title=title, html=html, place=place)
