"""Tells a compiler's whole output from a query or a few lines to assemble, to send it on to `explain`."""

import re

from webref.listings.styles import signed_target
from webref.pastes.text import clean_lines
from webref.queries.explain.given import code_units, unit_of
from webref.store.snapshot import Snapshot

# static/js/search.js looks for the same. A search box turns line breaks into spaces, so none is asked for.
_DECLARATION = re.compile(
    r"(?<!\S)\.(?:globl|type|p2align|section|amdgcn_target|amdhsa_kernel|visible|address_size)\s"
)
_LABEL = re.compile(r"(?<!\S)[\w.$]+:\s|\.entry ")
_DIAGNOSIS = re.compile(r": error: |LLVM ERROR")


def is_compiler_output(text: str) -> bool:
    """An error that quotes such lines is still a question for search."""
    declarations = _DECLARATION.finditer(text)
    return bool(
        next(declarations, None) and next(declarations, None) and _LABEL.search(text)
    ) and not _DIAGNOSIS.search(text)


def explaining_unit(snapshot: Snapshot, text: str) -> str:
    """The unit whose page reads the text, or says that its target is missing. Empty for other text."""
    units = code_units(snapshot) if is_compiler_output(text) else []
    if signed := signed_target(text) if units else "":
        return next((name for name in units if snapshot.unit(name).known_as == signed), units[0])
    return unit_of(snapshot, "", "", clean_lines(text)) if units else ""
