"""Reads the functions of a module that clang printed."""

import re

from webref.compiler.batches import FUNCTION

_DEFINITION = re.compile(r"^define [^@\n]*@([\w.$]+)\(.*\{\n((?:.*\n)*?)\}\n", re.MULTILINE)
_EXAMPLE = re.compile(rf"{FUNCTION}_\d+_")
_CALLEE = re.compile(r"\bcall [^@\n]*@([\w.$]+)\(")
_NOISE = re.compile(r", ![\w.]+ !\d+| #\d+| +; preds.*|\btail (?=call)|\bnoundef |^entry:\n", re.MULTILINE)
# Clang's bookkeeping for local variables, which is no part of an operation.
_BOOKKEEPING = ("llvm.lifetime.", "llvm.dbg.", "llvm.experimental.noalias.")


class Module:
    def __init__(self, text: str) -> None:
        self._text = text
        self._definitions = {found[1]: found for found in _DEFINITION.finditer(text)}
        self._bodies = {name: found[2] for name, found in self._definitions.items()}

    def __contains__(self, function: str) -> bool:
        return function in self._bodies

    def as_example(self, function: str) -> str:
        """Its definition, as a source for a batch."""
        return (
            self._definitions[function][0].replace(function, FUNCTION).replace("define internal ", "define ")
        )

    def without_examples(self) -> str:
        """The declarations, attributes and data that they need."""
        rest = _DEFINITION.sub(lambda found: "" if _EXAMPLE.fullmatch(found[1]) else found[0], self._text)
        return re.sub(rf"(?m)^@.*@{_EXAMPLE.pattern}.*", "", rest)

    def body(self, function: str) -> str:
        """Without metadata and attributes."""
        return re.sub(r"(?m)^  ", "", _NOISE.sub("", self._bodies.get(function, ""))).strip()

    def callees(self, function: str) -> list[str]:
        """The declared functions that it calls, also through the module's own."""
        found, pending = {function: None}, [function]
        for caller in pending:
            for callee in _CALLEE.findall(self._bodies.get(caller, "")):
                if callee not in found:
                    found[callee] = None
                    pending.append(callee)
        return [name for name in found if name not in self and not name.startswith(_BOOKKEEPING)]
