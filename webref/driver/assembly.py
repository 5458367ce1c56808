"""Takes the debugging directives out of llc's assembly, and keeps what they say: each line's source."""

import re

_LOCATION = re.compile(r"\s*\.loc\s+\d+ (\d{1,9})")
_DEBUGGING = re.compile(r"\s*(?:\.(?:file|cfi_\w+|cv_\w+|ident)\b|\S+\s*DEBUG_(?:VALUE|LABEL))")
_SECTION = re.compile(r"\s*\.(?:section\s+(\S+)|(?:text|data|bss|amdgpu_\w*metadata)\b)")
_TEMPORARY = re.compile(r"(?<![\w.$])[.$]?L?_*(?:tmp|func_begin)\d+\b")
_FUNCTION_EDGE = re.compile(r"-- (?:Begin|End) function")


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
