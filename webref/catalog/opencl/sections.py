"""The sections of OpenCLBuiltins.td, which only its comments mark."""

import re
from bisect import bisect_right

from webref.model.intrinsics.opencl import Section
from webref.model.places import Place
from webref.text.lines import split_lines

_RULER = re.compile(r"//-{10,}")
_HEADING = re.compile(r"// (?:(?:OpenCL|Section).*\d ?[-:] +(.+)|(cl_\w+))")


class Sections:
    def __init__(self, path: str, text: str) -> None:
        self._sections: list[Section] = []
        previous = ""
        for number, line in enumerate(map(str.rstrip, split_lines(text)), 1):
            if title := _title(line, previous):
                self._sections.append(Section(title, line[3:].rstrip("."), Place(path, number)))
            previous = line

    def at(self, line: int) -> Section | None:
        after = bisect_right(self._sections, line, key=lambda section: section.place.line)
        return self._sections[after - 1] if after else None


def _title(line: str, previous: str) -> str:
    """A heading's second line cites another specification for the same section."""
    if (heading := _HEADING.fullmatch(line)) and not _HEADING.fullmatch(previous):
        return (heading[1] or heading[2]).rstrip(".")
    return line[3:].rstrip(".") if _RULER.fullmatch(previous) and line.startswith("// ") else ""
