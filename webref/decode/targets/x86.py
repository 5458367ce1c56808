"""X86. Its records give no bit patterns, so only LLVM's tools can cut its bytes into instructions."""

import re
from collections.abc import Collection, Sequence

from webref.decode.dialect import Dialect
from webref.decode.modes import Mode
from webref.decode.targets import x86_bytes, x86_parts
from webref.decode.toolchain import Toolchain
from webref.pastes.pasted import Conventions

_ATT, _INTEL = "att", "intel"
_SIGNS_OF_ATT = re.compile(r"%[a-z]|[\s,]\$[^\s,]|^\S+ \*")
_SIGNS_OF_INTEL = re.compile(r"\[|\b(?:ptr|offset)\b")
_OPERAND_WORD = re.compile(r"(?<![\w.@$])[a-z]\w*")
_PREFIX_STATEMENT = re.compile(r"\b(lock|rep|repn?[ez]|xacquire|xrelease) ?; ?(?=[a-z])", re.IGNORECASE)
_PREFIXES = re.compile(r"(?:(?:[c-gs]s|\{\w+\}) ?)*\S+")
# Code of 16 bits can use the registers of 32, so its own sign comes before theirs.
_SIGNS_OF_MODES = {
    "64-bit": re.compile(r"\br(?:[a-d]x|[sd]i|[sbi]p|[89][dwb]?|1[0-5][dwb]?)\b"),
    "16-bit": re.compile(r"[(\[]%?(?:b[xp]|[sd]i)\b"),
    "32-bit": re.compile(r"(?:[(\[]|\b(?:push|pop)l?\s+)%?e(?:[a-d]x|[sd]i|[sb]p)\b|\beip:"),
}
_MODE_FEATURES = frozenset({"16bit-mode", "32bit-mode", "64bit-mode"})


def _mode(bits: int, triple: str, invoked_by: str, listed_as: str = "") -> Mode:
    on = frozenset({f"{bits}bit-mode"})
    return Mode(
        f"{bits}-bit",
        on=on,
        off=_MODE_FEATURES - on,
        needs="64bit" if bits == 64 else "",
        invoked_by=invoked_by,
        triple=triple,
        listed_as=listed_as,
    )


class _Toolchain(Toolchain):
    elf_machine = 62
    pastes = Conventions(word_size=2, has_words=False)
    directives = ((1, ".byte"),)
    syntaxes = (_ATT, _INTEL)
    endings = re.compile(r"(?:n?(?:[abgl]e?|[ceopsz]))?[bwlq]?")
    assembler_checks_features = False

    def mode_of(self, listing: str) -> str:
        text = listing.lower()
        return next((name for name, sign in _SIGNS_OF_MODES.items() if sign.search(text)), "")

    def syntax_options(self, syntax: str) -> Sequence[str]:
        return ("--x86-asm-syntax=intel",) if syntax == _INTEL else ()

    def syntax_directives(self, syntax: str) -> Sequence[str]:
        return (".intel_syntax noprefix",) if syntax == _INTEL else ()

    def syntax_of(self, statement: str, registers: Collection[str]) -> str:
        text = statement.lower()
        if _SIGNS_OF_ATT.search(text):
            return _ATT
        words = _OPERAND_WORD.findall(_PREFIXES.sub("", text, count=1))
        return _INTEL if _SIGNS_OF_INTEL.search(text) or any(word in registers for word in words) else ""

    def as_one_statement(self, line: str) -> str:
        return _PREFIX_STATEMENT.sub(r"\1 ", line)


class X86(Dialect):
    modes = (
        _mode(64, "x86_64", "^x86.64", "x86-64"),
        _mode(32, "i386", r"^i\d86|^x86\b(?!-64)", "i386"),
        _mode(16, "i386-unknown-unknown-code16", "code16"),
    )
    toolchain = _Toolchain()
    example, example_line = "62 f2 75 48 50 44 98 01 c3", "vaddps zmm0 {k1}, zmm1, [rax + 4*rbx + 64]"
    byte_facts = staticmethod(x86_bytes.byte_facts)
    bytes_in_brief = staticmethod(x86_bytes.in_brief)
    byte_parts = staticmethod(x86_parts.byte_parts)


DIALECTS = {"X86": X86}
