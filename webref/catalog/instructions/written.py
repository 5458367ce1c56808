"""Each opcode's syntax as a person writes it: operands with what they take, and optional parts."""

import re
from collections.abc import Iterator
from functools import cache

from webref.catalog.context import Context
from webref.catalog.instructions.records import Instruction, Instructions
from webref.catalog.processors.availability import Availability
from webref.catalog.targets.known import target_hooks
from webref.model.instructions.instruction import (
    OPERAND_IN_SYNTAX,
    Gate,
    Operand,
    Token,
    WrittenForm,
    WrittenSyntax,
)
from webref.model.records.record import Record

_SUFFIX = re.compile(r"[.\w/]")


def derive(context: Context) -> Iterator[WrittenSyntax]:
    writer, availability = context.shared(SyntaxWriter), context.shared(Availability)
    for mnemonic, members in context.shared(Instructions).by_mnemonic.items():
        alike: dict[tuple[Token, ...], dict[Gate, str]] = {}
        for each in sorted([each for each in members if each.is_real] or members, key=lambda i: len(i.name)):
            if tokens := writer.tokens(each):
                alike.setdefault(tokens, {}).setdefault(availability.gate(each.record), each.name)
        forms = tuple(WrittenForm(tokens, tuple(names.values())) for tokens, names in alike.items())
        yield WrittenSyntax(unit=context.unit.name, name=mnemonic, forms=forms)


class SyntaxWriter:
    def __init__(self, context: Context) -> None:
        self._records, self._hooks = context.records, context.shared(target_hooks)
        self._instructions = context.shared(Instructions)
        self._is_optional = cache(self._read_optional)
        self._optional_words = cache(self._hooks.optional_words)
        self._tokens = cache(self._read_tokens)  # a pseudo's real forms mostly have one syntax

    def tokens(self, instruction: Instruction) -> tuple[Token, ...]:
        syntax = self._instructions.syntax(instruction)
        if syntax is None:
            return ()
        text = self._instructions.written_syntax(instruction) or syntax.text
        pseudo = self._records.get(next(iter(instruction.pseudos), None))
        return self._tokens(text, instruction.operands, pseudo or instruction.record)

    def _read_tokens(self, text: str, operands: tuple[Operand, ...], pseudo: Record) -> tuple[Token, ...]:
        types = {operand.name: self._records.get(operand.type) for operand in operands}
        tokens: list[Token] = []
        at = 0
        for found in OPERAND_IN_SYNTAX.finditer(text):
            before, name, at = text[at : found.start()], found[1] or found[2], found.end()
            kind, is_suffix = types.get(name), " " not in text[:at]
            if kind and self._is_optional(kind):
                tokens += _optional(before, self._optional_words(name, kind), is_suffix)
                continue
            shown, takes = self._hooks.operand_words(name, types, pseudo)
            if is_suffix:
                tokens += Token(before), Token(f"‹{shown}›", "operand")
            else:
                # A type would break up `$Vd.8b`, whose suffix says enough.
                is_whole = not _SUFFIX.match(text, at)
                tokens += Token(before or " "), Token(shown, "operand", takes if is_whole else "")
        return tuple(token for token in (*tokens, Token(text[at:])) if token.text)

    def _read_optional(self, kind: Record) -> bool:
        parser = self._records.get(kind.ref("ParserMatchClass"))
        return "OperandWithDefaultOps" in kind.classes or (parser is not None and parser.flag("IsOptional"))


def _optional(before: str, words: str, is_suffix: bool) -> list[Token]:
    """Without the operand, the line has no comma for it either."""
    kept = before.rstrip(", ")
    text = f", {words}" if "," in before[len(kept) :] else words
    gap = "" if is_suffix or text.startswith(",") else " "
    shown = [Token(gap), Token(text, "optional")] if words else []
    return [Token(kept), *shown]
