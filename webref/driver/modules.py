"""Reads and adjusts the text of a module of LLVM IR."""

import re

_NODE = re.compile(r"^!(\d+) = (?:distinct )?!DI\w+\((.*)", re.MULTILINE)
_LOCATION = re.compile(r"^(!(\d+) = (?:distinct )?!DILocation\(line: )\d+", re.MULTILINE)
_FIELD = re.compile(r'"[^"]*"|\b(line|scope|file|inlinedAt): !?(\d+)')
_DEBUG = re.compile(r",? !dbg !(\d+)")
_DECLARED = re.compile(r'^declare [^@\n]*@"?(?!llvm\.)([^"(]+)', re.MULTILINE)
_TRIPLE = re.compile(r'^ *target triple = "([\w.-]+)"', re.MULTILINE | re.ASCII)
_PROCESSOR = re.compile(r'"target-cpu"="([^"]*)"')
_TESTED_PROCESSOR = re.compile(r"^; *RUN:.* --?mcpu=([\w.-]+)", re.MULTILINE)
_SUBTARGET = re.compile(r'"(?:target-cpu|tune-cpu|target-features)"="[^"]*"')
_NOISE = re.compile(
    r"!|;? *uselistorder|source_filename|; (?:ModuleID|Function Attrs)|@__hip_cuid|@llvm\.compiler"
)
_ATTACHED = re.compile(r", ![\w.]+ !\d+|(?<=:) +; preds = .*")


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


class Module:
    """One that is itself the reader's source."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._texts = text.split("\n")
        self._lines: dict[str, int] = {}  # of the source, by the number of a debug location

    def line_with(self, part: str) -> int:
        """The source's line for the first instruction that holds this text, or 0."""
        for number, text in enumerate(self._texts, 1):
            if part in text and not text.lstrip().startswith(("declare ", ";", "!")):
                return self._source_line(number, text)
        return 0

    def line_of_assembly(self, cookie: str) -> int:
        """Of the inline assembly that llc names by its `!srcloc`."""
        node = re.search(rf"^!(\d+) = !\{{(?:i64 \d+, )*i64 {cookie}\b", self.text, re.MULTILINE)
        call = node and re.search(rf"^.*!srcloc !{node[1]}\b.*", self.text, re.MULTILINE)
        return self.line_with(call[0]) if call else 0

    def for_reading(self) -> list[tuple[str, int]]:
        """Without metadata; each line with that of the source."""
        shown: list[tuple[str, int]] = []
        for text in self._texts:
            if not _NOISE.match(text) and (text or (shown and shown[-1][0])):
                shown.append((_ATTACHED.sub("", _DEBUG.sub("", text)), self._located_line(text)))
        return shown

    def _source_line(self, number: int, text: str) -> int:
        return number

    def _located_line(self, text: str) -> int:
        location = _DEBUG.search(text)
        return self._lines.get(location[1], 0) if location else 0


class Located(Module):
    """One that clang made. Code from a header gets the line at which it was inlined, so that whatever llc
    says of a line is about the reader's source."""

    def __init__(self, text: str) -> None:
        lines = _lines_of_locations(text)
        super().__init__(_LOCATION.sub(lambda found: f"{found[1]}{lines[found[2]]}", text))
        self._lines = lines

    def _source_line(self, number: int, text: str) -> int:
        return self._located_line(text)


def _lines_of_locations(module: str) -> dict[str, int]:
    texts = dict(_NODE.findall(module))
    nodes = {number: dict(_FIELD.findall(text)) for number, text in texts.items()}

    lines: dict[str, int] = {}
    for start in nodes:
        number, inlined = start, []
        while number in nodes and number not in lines:
            location = nodes[number]
            file = nodes.get(location.get("scope", ""), location).get("file", "")
            if texts.get(file, "").startswith('filename: "<stdin>"'):
                lines[number] = int(location.get("line", 0))
            else:
                inlined.append(number)
                number = location.get("inlinedAt", "")
        lines.update(dict.fromkeys(inlined, lines.get(number, 0)))
    return lines
