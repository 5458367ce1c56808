"""What LLVM's headers, records and manual say about each node."""

import re
from collections.abc import Iterator
from functools import cache

from webref.catalog.context import Context
from webref.catalog.intrinsics.lowering import own_files
from webref.catalog.manuals import Manual
from webref.model.intrinsics.intrinsic import Passage, Quote
from webref.model.places import Place
from webref.model.records.record import Record

_COMMON_NODES = "llvm/include/llvm/CodeGen/ISDOpcodes.h"
_GENERIC_OPCODES = "llvm/include/llvm/Support/TargetOpcodes.def"
_NODE_ENUM = re.compile(
    r"namespace (\w*ISD) \{(?:(?!namespace ).)*?\benum (?:NodeType\b[^{;]*)?\{.*?\n(.*?)\n *\};", re.DOTALL
)
_ENUMERATOR = re.compile(
    r"\s*(?:HANDLE_TARGET_OPCODE\()?([A-Za-z]\w*)\s*(?:=[^/]*)?(?:[,)]|$)\s*(?://+<?(.*))?"
)
_HEADING = re.compile(r"((?:[A-Z][A-Z_0-9]+[,/]?\s*)+) - ")
_RULER = re.compile(r"\s*//\s*(?:===|---)")
_BOUND = re.compile(r"^(?:FIRST|LAST)_|_END$|^DELETED_NODE$")


class Descriptions:
    def __init__(self, context: Context) -> None:
        self._lines = cache(lambda path: (context.text(path) or "").split("\n"))
        self.declared: dict[str, tuple[Place, Quote | None]] = {}  # by enumerator
        for path in (_COMMON_NODES, *(each for each in own_files(context) if each.endswith(".h"))):
            text = context.text(path) or ""
            for enum in _NODE_ENUM.finditer(text) if "ISD {" in text else ():
                first, last = (text.count("\n", 0, offset) for offset in enum.span(2))
                self._read(path, enum[1], range(first, last + 1))
        self._read(_GENERIC_OPCODES, "TargetOpcode", range(len(self._lines(_GENERIC_OPCODES))))
        self._manual = Manual.find(context, "GlobalISel/GenericOpcode")
        self._sections = {
            name: section
            for section in (self._manual.sections() if self._manual else ())
            for name in re.findall(r"\bG_\w+", section.title)
        }

    def comment(self, enumerator: str, record: Record | None) -> Quote | None:
        """In a .td file of the common code, a comment above a DAG node is rarely about the node."""
        in_header = self.declared[enumerator][1] if enumerator in self.declared else None
        if record is None or len(record.origin) > 1 or enumerator.startswith("ISD::"):
            return in_header
        above = self._above(record.place.path, record.place.line - 1)
        return max(filter(None, (in_header, above)), key=lambda quote: len(quote.text), default=None)

    def passage(self, opcode: str) -> Passage | None:
        section = self._sections.get(opcode)
        return self._manual.passage(section) if self._manual and section else None

    def _read(self, path: str, scope: str, rows: range) -> None:
        """In the common header, a comment is for all the names up to the next gap, unless it lists some."""
        shared: Quote | None = None
        for row in rows:
            found = _ENUMERATOR.fullmatch(self._lines(path)[row])
            if not found or _BOUND.search(name := found[1]):
                shared = None
                continue
            place, own = Place(path, row + 1), self._above(path, row)
            if found[2] and found[2].strip():
                own = Quote(found[2].strip(), place)
            else:
                shared = own or shared
            heading = _HEADING.match(shared.text) if shared else None
            is_named = shared is not None and re.search(rf"\b{name}\b", shared.text)
            is_covered = is_named or (path == _COMMON_NODES and not heading)
            self.declared[f"{scope}::{name}"] = place, own or (shared if is_covered else None)

    def _above(self, path: str, row: int) -> Quote | None:
        """`row` counts from 0."""
        lines = list(self._comment_lines(path, row))[::-1]
        text = "\n".join(line.removeprefix(" ") for line in lines).strip("\n")
        return Quote(text, Place(path, row + 1 - len(lines))) if text else None

    def _comment_lines(self, path: str, row: int) -> Iterator[str]:
        lines = self._lines(path)
        while (
            0 < row <= len(lines)
            and lines[row - 1].lstrip().startswith("//")
            and not _RULER.match(lines[row - 1])
        ):
            row -= 1
            yield lines[row].strip().lstrip("/")
