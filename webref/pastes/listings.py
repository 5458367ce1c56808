"""Listings of llvm-objdump, objdump, llvm-mc and debuggers, and lines of plain numbers."""

import re
from collections.abc import Sequence

from webref.model.errors import BadInputError
from webref.pastes.numbers import HEX, NotBytesError, Numbers
from webref.pastes.pasted import Conventions, Pasted

# `=>` is gdb's mark for the current instruction, `->` lldb's, and `*` that of Linux's decodecode.
ADDRESS = re.compile(
    r"(?P<arrow>[=-]> *)?(?:0x)?(?P<digits>[0-9a-f]{1,16})(?: <.*?>)?:(?P<star>\*?)\s+", re.IGNORECASE
)
# Headers, footers and relocations.
FILLER = re.compile(
    r"(?:[0-9a-f]{1,16} )?<.*>:$|Disassembly of section |\.\.\.$"
    r"|[0-9a-f]{1,16}:\s+(?:R|IMAGE_REL|\w+_RELOC)_[A-Z0-9]"
    r"|\.text$|(?:Dump of assembler code|End of assembler dump|Address range )|\S.*:\s+file format "
)

_ENCODING = re.compile(r"encoding: ?\[([^\]]*)", re.IGNORECASE)
_ADDRESS_IN_COMMENT = re.compile(r"// ?([0-9a-f]{6,16}):([^<;/]*)", re.IGNORECASE)
# Bytes before a tab, as with `--no-leading-addr`; or after a symbol, as with `--prefix-addresses`.
_BYTES_BEFORE_TEXT = re.compile(
    r"(?:(?P<digits>[0-9a-f]{8,16}) <[^>]*> )?(?P<bytes>(?:[0-9a-f]{2})++(?: (?:[0-9a-f]{2})++)*+)"
    r"(?: +\t|\t(?![0-9a-f]+\b))[a-z<]"
)
_JUMP_ARROWS = " \t|/\\,'+>X-"  # of `objdump --visualize-jumps`
_DECIMAL_COLUMNS = re.compile(r"-?\d+(?:\t-?\d+)+")
_LABEL = re.compile(r"[\w.$]+:")
_COLUMN_GAP = re.compile(r"\t| {2}")


class Listing:
    def __init__(self, conventions: Conventions) -> None:
        self._conventions, self._numbers = conventions, Numbers(conventions)
        self._origins: list[tuple[int, int]] = []
        self._last_address = -1
        self._marked: int | None = None
        self.source = ""

    def read(self, lines: Sequence[str]) -> Pasted:
        has_encodings = any(map(_ENCODING.search, lines))
        for line in lines:
            is_label = line.endswith(":") and (self.source or _LABEL.fullmatch(line))
            if not is_label and not FILLER.match(line):
                self._add(line, has_encodings)
        numbers = self._numbers
        source = self.source or ("directives" if numbers.has_directives else "")
        return Pasted(tuple(numbers.groups), source, tuple(self._origins), self._marked, numbers.is_data)

    def _add(self, line: str, has_encodings: bool) -> None:
        if has_encodings and (encoding := _ENCODING.search(line)):
            if "A" in encoding[1].replace(" ", "").split(",") or re.search(r"0b[01]*[A-Z]|'", encoding[1]):
                raise NotBytesError(
                    "the encoding has a fixup (`A`) that the linker fills in; put a byte there"
                )
            self.source = "llvm-mc's encoding comments"
            self._numbers.add(encoding[1])
        elif comment := _ADDRESS_IN_COMMENT.search(line):
            self.source = "llvm-objdump's lines"
            self._add_at(comment[1], comment[2])
        elif (address := ADDRESS.match(line)) and not line.startswith(".", address.end()):
            self.source = "a listing with addresses"
            if address["arrow"] or address["star"]:
                self._marked = self._numbers.size
            self._add_at(address["digits"], self._byte_column(line[address.end() :]))
        elif (listed := _BYTES_BEFORE_TEXT.match(line)) and (self.source or not listed["bytes"].isalpha()):
            self.source = "a listing"  # and not assembly that starts with a mnemonic such as `fadd`
            if listed["digits"]:
                self._add_at(listed["digits"], listed["bytes"])
            else:
                self._numbers.add(listed["bytes"])
        else:
            self._numbers.add_line(line)

    def _add_at(self, digits: str, numbers: str) -> None:
        """An address inside the line before is only a line's number, and breaks no run."""
        try:
            address = self._conventions.read_address(digits)
        except ValueError:
            raise BadInputError(f"{digits!r} is no address of this target's listings") from None
        offset, start = self._origins[-1] if self._origins else (0, 0)
        if not self._origins or not self._last_address < address <= start + self._numbers.size - offset:
            self._origins.append((self._numbers.size, address))
        self._last_address = address
        self._numbers.add(numbers)

    def _byte_column(self, rest: str) -> str:
        """The groups of equal width that come before the assembly text."""
        if _DECIMAL_COLUMNS.fullmatch(rest):
            raise BadInputError("this dump is in decimal; ask for hexadecimal, as with gdb's `x/32xb`")
        column, *after = _COLUMN_GAP.split(rest.lstrip(_JUMP_ARROWS) or rest, maxsplit=1)
        words = column.split()
        if words[0].lower().startswith("0x"):  # a debugger's dump of memory has no assembly text
            self._numbers.is_data = True
            return rest
        count = 1
        while count < len(words) and len(words[count]) == len(words[0]) and HEX.fullmatch(words[count]):
            count += 1
        following = (words[count:] or "".join(after).split(None, 1) or ["end"])[0]
        if words[count - 1].isalpha() and (following.endswith(",") or following[0] in "0123456789%$#"):
            # Operands follow at once, so a mnemonic such as `bc` or `fadd` was taken for bytes.
            if count == 1 and not (after and HEX.fullmatch(following)):
                raise NotBytesError("the listing has no bytes")
            count -= not after
        return " ".join(words[:count])
