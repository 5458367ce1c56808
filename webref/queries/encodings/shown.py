"""Of all the instructions of a paste, those that an answer shows. The others are only counted."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from webref.decode.cutting import Cut
from webref.pastes.pasted import Pasted
from webref.queries.arguments import Window
from webref.queries.encodings.answers import Decoded
from webref.queries.encodings.requests import Detail

_PADDING = re.compile(r"(?:c\.|s_|v_)?nop|int3|s_code_end")
_SHORTEST_FOLDED = 4


class Shown:
    def __init__(self, cuts: Iterable[Cut], pasted: Pasted, window: Window, detail: Detail) -> None:
        self._pasted = pasted
        self.cuts: list[Cut] = []
        self.copied: list[bytes] = []
        self.total = self.unmatched = 0  # instructions, and bytes
        self._offsets: list[int] = []
        self._repeats: list[int] = []
        offset = alike = 0  # the number of equal ones in a row
        for cut in cuts:
            is_shown = 0 <= self.total - window.start < window.n
            if is_shown or detail.copies_all:
                self.copied.append(cut.data)
            if is_shown:
                alike = alike + 1 if detail.folds_padding and self._pads_on(cut, offset) else 1
                self._add(cut, offset, alike)
            self.total += 1
            self.unmatched += cut.size * cut.is_unmatched
            offset += cut.size

    def place(self, instructions: Sequence[Decoded]) -> None:
        """Tells those that explain the `cuts` where in the paste they are."""
        for decoded, offset, repeats in zip(instructions, self._offsets, self._repeats, strict=True):
            decoded.offset, decoded.repeats = offset, repeats
            decoded.is_marked = self._is_marked(offset, decoded.size)
            decoded.run = bisect_right(self._pasted.restarts, offset)

    def _add(self, cut: Cut, offset: int, alike: int) -> None:
        if alike == _SHORTEST_FOLDED:
            for kept in (self.cuts, self._offsets, self._repeats):
                del kept[2 - alike :]
        if alike >= _SHORTEST_FOLDED:
            self._repeats[-1] = alike
            return
        cut.listed = self._pasted.texts.get(offset, "")
        self.cuts.append(cut)
        self._offsets.append(offset)
        self._repeats.append(1)

    def _pads_on(self, cut: Cut, offset: int) -> bool:
        """Whether it is padding, and repeats the one before it."""
        last, data = self.cuts[-1] if self.cuts else None, cut.data
        if last is None or last.segment is not cut.segment or last.data != data:
            return False
        is_padding = set(data) in ({0}, {0xFF}) or (
            last.line is not None and _PADDING.match(last.line.printed.lstrip()) is not None
        )
        return is_padding and not self._is_marked(offset - cut.size, 2 * cut.size)

    def _is_marked(self, offset: int, size: int) -> bool:
        marks = self._pasted.marks
        return bisect_left(marks, offset) < bisect_left(marks, offset + size)
