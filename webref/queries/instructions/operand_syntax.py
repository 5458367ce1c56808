"""An opcode's syntax by generation, for its page."""

from msgspec import Struct

from webref.model.instructions.operand_syntax import OpcodeSyntax, OperandNote, SyntaxLine
from webref.store.snapshot import Snapshot


class DocumentedSyntax(Struct):
    generations: dict[str, list[SyntaxLine]]  # the newest first
    notes: dict[str, OperandNote]  # those that the lines refer to

    def merged(self) -> list[tuple[list[str], list[SyntaxLine]]]:
        """The generations whose lines read the same, with the newest one's lines."""
        alike: dict[tuple[tuple[str, str], ...], list[str]] = {}
        for name, lines in self.generations.items():
            alike.setdefault(tuple((line.encoding, line.text) for line in lines), []).append(name)
        return [(names, self.generations[names[0]]) for names in alike.values()]

    def merged_notes(self) -> dict[str, list[tuple[list[str], OperandNote]]]:
        """By a label in `merged`: each different text that stands in its place, with its generations."""
        texts: dict[str, dict[str, tuple[list[str], OperandNote]]] = {}
        for names, shown in self.merged():
            for name in names:
                for first, line in zip(shown, self.generations[name], strict=True):
                    for (_, key), (_, label) in zip(first.pieces, line.pieces, strict=False):
                        if note := self.notes.get(label):
                            users, _ = texts.setdefault(key, {}).setdefault(note.html, ([], note))
                            users += [name] * (name not in users)
        return {key: list(found.values()) for key, found in texts.items() if key}


def documented_syntax(snapshot: Snapshot, unit: str, mnemonic: str) -> DocumentedSyntax:
    syntax = snapshot.facts.get(OpcodeSyntax, unit, mnemonic)
    generations: dict[str, list[SyntaxLine]] = {}
    labels: set[str] = set()
    for line in syntax.lines if syntax else ():
        generations.setdefault(line.generation, []).append(line)
        labels.update(label for _, label in line.pieces if label)
    return DocumentedSyntax(generations, snapshot.facts.many(OperandNote, unit, labels))
