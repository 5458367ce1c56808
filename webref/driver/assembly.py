"""Reads what stands between the instructions of llc's assembly: each line's source, and the data."""

import re
from collections.abc import Iterable

_LOCATION = re.compile(r"\s*\.loc\s+\d+ (\d{1,9})")
_DEBUGGING = re.compile(r"\s*(?:\.(?:file|cfi_\w+|cv_\w+|ident)\b|\S+\s*DEBUG_(?:VALUE|LABEL))")
_SECTION = re.compile(r"\s*\.(?:section\s+(\S+)|(?:text|data|bss|amdgpu_\w*metadata)\b)")
_TEMPORARY = re.compile(r"(?<![\w.$])[.$]?L?_*(?:tmp|func_begin)\d+\b")
_FUNCTION_EDGE = re.compile(r"-- (?:Begin|End) function")
_LABEL = re.compile(r"([\w.$]+):")
_SYMBOL = re.compile(r"[\w.$]+")
_DATUM = re.compile(r"\s+\.(?:[248]?byte|short|half|[hxd]?word|long|quad|octa|zero|space|fill|asci[iz])\s")
_MOST_DATA_LINES = 64  # of one label


def without_debugging(assembly: str) -> list[tuple[str, int]]:
    """Each line, with the source's line or 0."""
    kept: list[tuple[str, int]] = []
    line, is_debugging = 0, False
    for text in assembly.removesuffix("\n").split("\n"):
        if section := _SECTION.match(text):
            is_debugging = (section[1] or "").startswith((".debug", "__DWARF"))
        if location := _LOCATION.match(text):
            line = int(location[1])
        elif not is_debugging and not _DEBUGGING.match(text):
            line = 0 if _FUNCTION_EDGE.search(text) else line
            kept.append((text, line))
    used = {label for text, _ in kept if not text.endswith(":") for label in _TEMPORARY.findall(text)}
    return [each for each in kept if not _TEMPORARY.fullmatch(label := each[0][:-1]) or label in used]


def data_used(assembly: str, instructions: Iterable[str]) -> list[str]:
    """The lines of the constant pools, jump tables and other data that the instructions name."""
    named = {symbol.lstrip("$") for text in instructions for symbol in _SYMBOL.findall(text)}
    blocks: dict[str, list[str]] = {}
    block: list[str] = []
    for text in assembly.split("\n"):
        if label := _LABEL.match(text):
            block = blocks.setdefault(label[1], []) if label[1].lstrip("$") in named else []
        elif _DATUM.match(text):
            block.append(text)
        elif text.strip()[:1] not in "#;/@":  # so what follows is not the label's
            block = []
    lines = []
    for name, data in blocks.items():
        more = len(data) - _MOST_DATA_LINES
        lines += (
            [f"{name}:"] * bool(data)
            + data[:_MOST_DATA_LINES]
            + [f"\t… and {more:,} more lines"] * (more > 0)
        )
    return lines
