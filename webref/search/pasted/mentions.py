"""Finds the opcodes, intrinsics, builtins and processors that the text of one of LLVM's tests names."""

import re
from collections.abc import Callable, Iterator, Sequence
from string import punctuation
from typing import NamedTuple, TypeAlias

from webref.model.intrinsics.intrinsic import without_suffix
from webref.model.source.corpus import INTRINSICS
from webref.search.pasted.shapes import PROCESSOR_OPTION, TRIPLE
from webref.store.facts import Entries
from webref.targets.known import TARGETS
from webref.targets.triples import processor_in

HEAD_CHARACTERS = 4_000

_SEPARATORS = punctuation.replace("_", "").replace(".", "")
_WITHOUT_SEPARATORS = str.maketrans(_SEPARATORS, " " * len(_SEPARATORS))
_INSIDE_A_NAME = re.compile(r"[\w.]")
# What may stand before an instruction in its line: FileCheck's prefix, with patterns or with llvm-objdump's
# address and bytes; the columns of llvm-mca's tables; the start of inline assembly; or in assembly a label.
_CHECK = r"[ \t]*(?:;|//|#|@)+[ \t]*[\w-]+(?:\{LITERAL\})?:[ \t]*"
_CHECKED = rf"{_CHECK}(?:(?:\{{\{{[^}}]*\}}\}}|[0-9a-f]+(?=:)|[0-9a-f]{{2,16}}(?=\s)):?[ \t]*)*"
_TABULATED = rf"{_CHECK}[\d\[-].*  "
_INLINE = r'.*\basm [a-z ]*"(?:[^"]*;)?[ \t]*'
_LABELLED = r"[ \t]*(?:[\w.$]+:[ \t]*)?"
_LONGEST_LEAD = 400
# A label or a definition, or else the type that follows an instruction of IR.
_NO_OPERANDS = re.compile(r"[:(]|[ \t]*=|[ \t]+(?:i\d+|ptr|void|label|half|float|double|<\w+ x)\b")
_PRINTS_ASSEMBLY = re.compile(r"RUN:.*(?:\bllc\b|\bllvm-(?:mc|mca|objdump)\b)")
_PRINTS_MIR = re.compile(r"-(?:stop|print)-(?:after|before)|update_mir_test_checks|-run-pass")
_PROCESSOR = re.compile(rf"(?:{PROCESSOR_OPTION.pattern})([\w.-]+)")


class Subject(NamedTuple):
    kind: str
    unit: str
    name: str


class Mention(NamedTuple):
    start: int
    end: int
    subject: Subject


_Fits: TypeAlias = Callable[[str, int, int], object]


class Vocabulary:
    def __init__(self, units: Sequence[str], entries_of: Callable[[str], Entries]) -> None:
        """Of the targets' `units`, the first has a name that several share."""
        self.opcodes: dict[Subject, Subject] = {}  # by their records
        self._intrinsics = frozenset(entries_of(INTRINSICS).names("intrinsic", INTRINSICS))
        self._mnemonics: dict[str, Subject] = {}
        self._records: dict[str, Subject] = {}
        self._named: dict[str, dict[str, Subject]] = {"builtin": {}, "processor": {}}
        targets = [TARGETS[unit] for unit in units if unit in TARGETS]
        suffixes = "|".join(target.mnemonic_suffix for target in targets if target.mnemonic_suffix)
        prefixes = "|".join(target.mnemonic_prefix for target in targets if target.mnemonic_prefix)
        self._suffix = re.compile(rf"(?:{suffixes or '(?!)'})\Z")
        self._prefixes = rf"(?:(?:{prefixes or '(?!)'})(?:[ \t;]+|(?<=\}})))*"
        for unit in reversed([*units, INTRINSICS]):
            for kind, named in self._named.items():
                named |= {name: Subject(kind, unit, name) for name in entries_of(unit).names(kind, unit)}
            opcodes = entries_of(unit).all("opcode", unit)
            self._mnemonics |= {a: Subject("opcode", unit, e.name) for e in opcodes for a in e.aliases}
            for entry in opcodes:
                opcode = self._mnemonics[entry.name] = Subject("opcode", unit, entry.name)
                for name in entry.variants:
                    self._records[name] = Subject("record", unit, name)
                    self.opcodes[self._records[name]] = opcode

    def mentions(self, path: str, head: str, text: str, *, only_first: bool = False) -> Iterator[Mention]:
        """In no order. `head` is the start of the file, whose RUN lines tell what its checks are about."""
        is_assembly = path.lower().endswith((".s", ".txt"))
        leads = [_LABELLED] if is_assembly else [_INLINE]
        leads += [_CHECKED] if is_assembly or _PRINTS_ASSEMBLY.search(head) else []
        leads += [_TABULATED] if "llvm-mca" in head else []
        before = re.compile(f"(?:{'|'.join(leads)}){self._prefixes}")
        has_mir = path.endswith(".mir") or _PRINTS_MIR.search(head)

        def starts_instruction(text: str, start: int, end: int) -> object:
            line = text.rfind("\n", 0, start) + 1
            is_placed = start - line < _LONGEST_LEAD and before.fullmatch(text, line, start)
            return is_placed and not _NO_OPERANDS.match(text, end)

        for word in set(text.translate(_WITHOUT_SEPARATORS).split()):
            if has_mir and (subject := self._records.get(word)):
                fits: _Fits = _is_no_variable
            elif subject := self._opcode(word):
                fits = _is_no_variable if "_" in subject.name and "." not in word else starts_instruction
            elif is_assembly and word.isupper() and (subject := self._opcode(word.lower())):
                fits = starts_instruction
            elif subject := self._called(word):
                fits = _is_call if subject.kind == "builtin" else _is_no_declaration
            else:
                continue
            yield from _occurrences(text, word, subject, fits, only_first)

    def processors(self, text: str) -> Iterator[Mention]:
        named = [(found, found[1]) for found in _PROCESSOR.finditer(text)]
        named += ((found, processor_in(found[1])) for found in TRIPLE.finditer(text))
        for found, name in named:
            if subject := self._named["processor"].get(name):
                yield Mention(*found.span(1), subject)

    def _opcode(self, word: str) -> Subject | None:
        found = self._mnemonics.get(word) or self._mnemonics.get(word.partition(".")[0])
        return found or (self._mnemonics.get(self._suffix.sub("", word)) if "_" in word else None)

    def _called(self, word: str) -> Subject | None:
        if word.startswith("llvm.") and (name := without_suffix(word, self._intrinsics)):
            return Subject("intrinsic", INTRINSICS, name)
        return self._named["builtin"].get(word)


def _occurrences(text: str, word: str, subject: Subject, fits: _Fits, only_first: bool) -> Iterator[Mention]:
    end = 0
    while (start := text.find(word, end)) >= 0:
        end = start + len(word)
        is_whole = not (start and _INSIDE_A_NAME.match(text, start - 1)) and not _INSIDE_A_NAME.match(
            text, end
        )
        if is_whole and fits(text, start, end):
            yield Mention(start, end, subject)
            if only_first:
                return


def _is_no_variable(text: str, start: int, end: int) -> bool:
    """Nor a label, a function's name or a prefix of FileCheck's, which tests often spell like an opcode."""
    is_named = text.endswith(("@", "%", "$", "[[", "=", "-", "name: ", "function "), 0, start)
    return not is_named and not text.startswith((":", "-", "]", "("), end)


def _is_call(text: str, start: int, end: int) -> bool:
    """A builtin such as `abs` is a word of IR and of prose too."""
    return text.startswith("__", start) or (text.startswith("(", end) and not text.endswith("@", 0, start))


def _is_no_declaration(text: str, start: int, _end: int) -> bool:
    return not text.startswith("declare ", text.rfind("\n", 0, start) + 1)
