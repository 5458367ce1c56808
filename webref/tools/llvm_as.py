"""Asks llvm-as which of many small modules it refuses. Each defines a function called `example`."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from itertools import accumulate, islice
from typing import TypeAlias

TOOL = "llvm-as"
ARGUMENTS = ("--disable-output",)

# Runs the tool on a module, and gives its message; empty where it accepts the module.
Assemble: TypeAlias = Callable[[str], str]

_BATCH = 2000
CALLEE = re.compile(r"@(llvm\.[\w.]+)")
_SYNTAX_ERROR = re.compile(r"<stdin>:(\d+):\d+: error: ")
_MORE_THAN_THE_EXAMPLE = re.compile(r"\n(?:declare|[@!])")
_WRONG_DECLARATION = re.compile(
    r": error: |intrinsic (?:has incorrect|name not mangled|was not defined|called with)"
    r"|intrinsic (?:return|argument \d+) type",
    re.IGNORECASE,
)


def refusals(assemble: Assemble, modules: Mapping[str, str]) -> dict[str, str]:
    """The message for each refused module, by its key. Those whose names could clash are tried alone."""
    alone = [key for key, text in modules.items() if _MORE_THAN_THE_EXAMPLE.search(text)]
    rest = iter(sorted(modules.keys() - alone))
    batches = [*([key] for key in alone), *iter(lambda: list(islice(rest, _BATCH)), [])]
    found = {}
    while batches:
        batch = batches.pop()
        texts = [modules[key].replace("@example", f"@example{at}") for at, key in enumerate(batch)]
        message = assemble("".join(texts))
        if message and len(batch) == 1:
            lines = message.strip().split("\n")
            found[batch[0]] = "\n".join(lines[1:] if "does not verify" in lines[0] else lines) or message
        elif message:
            batches += filter(None, _split(batch, texts, message))
    return found


def faults_declaration(message: str) -> bool:
    """Whether the module does not parse, or its declaration is not the intrinsic's."""
    return _WRONG_DECLARATION.search(message) is not None


def _split(batch: list[str], texts: list[str], message: str) -> list[list[str]]:
    """Those that the message points to, each alone, and the others; else the halves."""
    if syntax_error := _SYNTAX_ERROR.search(message):
        ends = list(accumulate(text.count("\n") for text in texts))
        at = min(bisect_left(ends, int(syntax_error[1])), len(batch) - 1)
        return [batch[:at], [batch[at]], batch[at + 1 :]]
    named = set(CALLEE.findall(message))
    suspects = {
        key for key, text in zip(batch, texts, strict=True) if named.intersection(CALLEE.findall(text))
    }
    if suspects:
        return [*([key] for key in sorted(suspects)), [key for key in batch if key not in suspects]]
    return [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
