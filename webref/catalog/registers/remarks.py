"""The comment above a register class or a calling convention. Get it with `context.shared(Remarks)`."""

import re
from functools import cache

from webref.catalog.context import Context
from webref.model.intrinsics.intrinsic import Quote
from webref.model.places import Place
from webref.model.records.record import Record
from webref.text.lines import split_lines

_BARE_LET = re.compile(r"\s*let [^{]* in\s*")
_RULER = re.compile(r"[-=*/\s]*")


class Remarks:
    def __init__(self, context: Context) -> None:
        self._lines = cache(lambda path: split_lines(context.text(path) or ""))

    def on(self, record: Record) -> Quote | None:
        """None for what a multiclass makes, as the comment on a `defm` may be about another product."""
        if len(record.origin) > 1:
            return None
        lines, end = self._lines(record.place.path), record.place.line - 1
        end -= 0 < end <= len(lines) and _BARE_LET.fullmatch(lines[end - 1]) is not None
        start = end
        while 0 < start <= len(lines) and lines[start - 1].lstrip().startswith("//"):
            start -= 1
        said = lines[start:end]
        if any(_RULER.fullmatch(line) and line.strip(" /") for line in said):  # it heads a part of the file
            return None
        text = " ".join(word for line in said for word in line.strip().lstrip("/").split())
        return Quote(text, Place(record.place.path, start + 1)) if text else None
