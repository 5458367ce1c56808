"""An opcode's syntax by generation, for its page."""

from msgspec import Struct

from webref.model.operand_syntax import OpcodeSyntax, OperandNote, SyntaxLine
from webref.store.snapshot import Snapshot


class DocumentedSyntax(Struct):
    generations: dict[str, list[SyntaxLine]]  # the newest first
    notes: dict[str, OperandNote]  # those that the lines refer to


def documented_syntax(snapshot: Snapshot, unit: str, mnemonic: str) -> DocumentedSyntax:
    syntax = snapshot.facts.get(OpcodeSyntax, unit, mnemonic)
    generations: dict[str, list[SyntaxLine]] = {}
    labels: set[str] = set()
    for line in syntax.lines if syntax else ():
        generations.setdefault(line.generation, []).append(line)
        labels.update(label for _, label in line.pieces if label)
    return DocumentedSyntax(generations, snapshot.facts.many(OperandNote, unit, labels))
