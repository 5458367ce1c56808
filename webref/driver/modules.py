"""Reads and adjusts the text of a module of LLVM IR."""

import re

_NODE = re.compile(r"^!(\d+) = (?:distinct )?!DI\w+\((.*)", re.MULTILINE)
_LOCATION = re.compile(r"^(!(\d+) = (?:distinct )?!DILocation\(line: )\d+", re.MULTILINE)
_FIELD = re.compile(r"\b(line|scope|file|inlinedAt): !?(\d+)")
_DEBUG = re.compile(r",? !dbg !(\d+)")
_DECLARED = re.compile(r'^declare [^@\n]*@"?(?!llvm\.)([^"(]+)', re.MULTILINE)
_TRIPLE = re.compile(r'^\s*target triple = "([\w.-]+)"', re.MULTILINE | re.ASCII)
_PROCESSOR = re.compile(r'"target-cpu"="([^"]*)"')
_TESTED_PROCESSOR = re.compile(r"^; *RUN:.* --?mcpu=([\w.-]+)", re.MULTILINE)
_SUBTARGET = re.compile(r'"(?:target-cpu|tune-cpu|target-features)"="[^"]*"')
_NOISE = re.compile(r"!|source_filename|; ModuleID|; Function Attrs|@__hip_cuid|@llvm.compiler.used")
_ATTACHED = re.compile(r", !(?:tbaa|srcloc|llvm\.loop|noalias|alias\.scope) !\d+")


def stated_triple(module: str) -> str:
    found = _TRIPLE.search(module)
    return found[1] if found else ""


def stated_processor(module: str) -> str:
    """By its attributes, else by a test's RUN line."""
    found = _PROCESSOR.search(module) or _TESTED_PROCESSOR.search(module)
    return found[1] if found else ""


def retargeted(module: str, cpu: str) -> str:
    """A function's own attributes overrule -mcpu, so those for another processor must go."""
    if set(_PROCESSOR.findall(module)) <= {cpu}:
        return module
    return _SUBTARGET.sub(
        lambda found: f'"target-cpu"="{cpu}"' if _PROCESSOR.match(found[0]) else "",
        module,
    )


def undefined_functions(module: str) -> list[str]:
    return _DECLARED.findall(module)


def lines_of_locations(module: str) -> dict[str, int]:
    """By a node's number, the line of the reader's source. For code from a header, that is where it was
    inlined, or 0."""
    texts = dict(_NODE.findall(module))
    nodes = {number: dict(_FIELD.findall(text)) for number, text in texts.items()}

    def line_of(location: dict[str, str] | None) -> int:
        while location:
            file = nodes.get(location.get("scope", ""), location).get("file", "")
            if texts.get(file, "").startswith('filename: "<stdin>"'):
                return int(location.get("line", 0))
            location = nodes.get(location.get("inlinedAt", ""))
        return 0

    return {number: line_of(node) for number, node in nodes.items()}


def with_lines(module: str, lines: dict[str, int]) -> str:
    """So that whatever llc says of a line is about the reader's source."""
    return _LOCATION.sub(lambda found: f"{found[1]}{lines[found[2]]}", module)


def line_of_assembly(module: str, lines: dict[str, int], cookie: str) -> int:
    """Of the inline assembly that llc names by its `!srcloc`."""
    node = re.search(rf"^!(\d+) = !\{{(?:i64 \d+, )*i64 {cookie}\b", module, re.MULTILINE)
    call = node and re.search(rf"!dbg !(\d+).*!srcloc !{node[1]}\b", module)
    return lines.get(call[1], 0) if call else 0


def for_reading(module: str, lines: dict[str, int]) -> list[tuple[str, int]]:
    """Without metadata; each line with that of the source."""
    shown: list[tuple[str, int]] = []
    for text in module.split("\n"):
        if not _NOISE.match(text) and (text or (shown and shown[-1][0])):
            location = _DEBUG.search(text)
            shown.append(
                (_ATTACHED.sub("", _DEBUG.sub("", text)), lines.get(location[1], 0) if location else 0)
            )
    return shown
