"""Reads an `AsmString`: its mnemonic, and its text in one dialect."""

import re
from collections.abc import Mapping
from functools import lru_cache

from webref.model.instructions.instruction import OPERAND_IN_SYNTAX

# An escaped character and an operand such as `${src:mod}` are matched so that their braces are passed over.
_PLAIN = r"\\.|\$\{[^}]*\}"
_CHOICE = re.compile(rf"{_PLAIN}|\{{((?:{_PLAIN}|\{{(?:{_PLAIN}|[^{{}}])*+\}}|[^{{}}])*+)\}}", re.DOTALL)
_ESCAPE = re.compile(r"\\([{}|$\\])")
_LEADING_WORD = re.compile(r"[A-Za-z_0-9][\w.+-]*")
_WORD_WITH_CHOICES = re.compile(r"(?:[^\s{$]|\{[^\s{}]*\})*")


@lru_cache(maxsize=1 << 14)
def leading_word(assembly: str) -> str | None:
    """In lower case, without optional `{…}` parts; of `{a|b}`, the last."""
    text = assembly.lstrip()
    head = _head(text)
    if not head:  # the whole instruction is written once for each dialect
        text = _choose(text, last=True).lstrip()
        head = _head(text)
    word = _LEADING_WORD.match(_choose(head, last=True))
    if word is None:
        return None
    is_stem = text.startswith("$", len(head))  # as in `b.$cond`
    return (word[0].rstrip(".") if is_stem else word[0]).lower()


@lru_cache(maxsize=1 << 14)
def syntax_of(assembly: str) -> str:
    """On one line, in the dialect that spells the mnemonic as `leading_word` does."""
    first, last = (" ".join(_choose(assembly, last).split()) for last in (False, True))
    word = leading_word(assembly)
    text = first if leading_word(last) != word == leading_word(first) else last
    return _ESCAPE.sub(r"\1", text)


def first_dialect(assembly: str) -> str:
    """On one line."""
    return _ESCAPE.sub(r"\1", " ".join(_choose(assembly, last=False).split()))


def with_operands(syntax: str, texts: Mapping[str, str]) -> str:
    """With a text in place of each operand that has one."""
    return OPERAND_IN_SYNTAX.sub(lambda found: texts.get(found[1] or found[2], found[0]), syntax)


@lru_cache(maxsize=1 << 14)
def written_words(assembly: str) -> frozenset[str]:
    """The leading word with its optional parts, and with the first of each choice."""
    head = _head(assembly.lstrip())
    word = _LEADING_WORD.fullmatch(re.sub(r"\{([^|}]*)[^}]*\}", r"\1", head))
    return frozenset([word[0].lower()] if word and "{" in head else [])


def _head(text: str) -> str:
    match = _WORD_WITH_CHOICES.match(text)
    return match[0] if match else ""


def _choose(text: str, last: bool) -> str:
    def chosen(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        options = re.split(r"(?<!\\)\|", match[1])
        if len(options) != 2 and options[0][:1].isspace():  # the operands, which are never optional
            return options[0]
        return "" if len(options) == 1 else options[-1 if last else 0]

    return _CHOICE.sub(chosen, text) if "{" in text else text
