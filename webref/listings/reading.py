"""Reads a listing's text into statements, and takes note of its directives. None of them is ever run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from webref.listings.styles import Style
from webref.pastes.listed_lines import FILLER, Listed
from webref.pastes.listings import listed_assembly

LONGEST_STATEMENT = 1000

# A compiler's text has these, and no disassembler's has.
_OF_A_COMPILER = re.compile(r"\.(?:type|globl|p2align|visible)\s")
_LABEL = re.compile(r"(?:([\w.$@?]+)|\"([^\"]*)\"):(?![:\d])\s*")
_HEADING = re.compile(
    r"(?:[0-9a-f]{1,16} )?<(.*)>(?: \(File Offset: \w+\))?:"
    r"|Dump of assembler code for function (.*):|\S+`(.*):"
)
_RELOCATION = re.compile(r"(?:[0-9a-f]{1,16}:\s+)?(?:R|IMAGE_REL|\w+_RELOC)_\w+\s+(\S.*)")
_ASSIGNMENT = re.compile(r"([\w.$]+|\"[^\"]*\") ?= ?(.*)")
_FUNCTION_TYPE = re.compile(r"(.*?) ?, ?(?:[@%#]function|STT_FUNC)")
_PTX_FUNCTION = re.compile(r"\.(?:entry|func) (?:\([^()]*\) ?)?([\w$]+)")
_QUOTED = re.compile(r"\"([^\"]*)\"")
_STATED = re.compile(r"(\w+) ?: (.+)")
_LOCATION = re.compile(r"(\d{1,9}) (\d{1,9})\b")
_INLINED_AT = re.compile(r"@\[ (\S+):(\d{1,9}):\d+")

_SETTING = frozenset({".set", ".equ", ".equiv"})
_SECTIONS = frozenset({".section", ".text", ".data", ".bss", ".rodata", ".size"})
_DATA = re.compile(
    r"\.(?:[248]?byte|short|h?word|[xd]word|long|quad|asci[iz]|string|zero|space|fill|inst.*|insn)"
)
# What they enclose is assembled any number of times, or not at all.
_UNEXPANDED = re.compile(r"\.(?:if\w*|else\w*|endif|rept|irpc?|endr|macro|include|incbin)")
_BLOCK_ENDS = {
    ".macro": (".endm", ".endmacro"),
    ".amdgpu_metadata": (".end_amdgpu_metadata",),
    ".amdgpu_pal_metadata": (".end_amdgpu_pal_metadata",),
    ".amd_kernel_code_t": (".end_amd_kernel_code_t",),
}


@dataclass(slots=True)
class Statement:
    line: int
    text: str  # without its labels and its comment
    comment: str = ""
    labels: Sequence[str] = ()
    address: int | None = None
    source_line: int | None = None
    relocation: str = ""  # the symbol that the linker will put into it
    relocated_to: int | None = None  # that symbol's address, where an object file tells it
    follows_gap: bool = False  # something that was not read can run before it


@dataclass
class Listing:
    statements: list[Statement] = field(default_factory=list)
    is_disassembly: bool = False
    has_compiler_comments: bool = False
    is_cut_off: bool = False  # it ends inside a macro, a descriptor or the metadata
    functions: set[str] = field(default_factory=set)  # the labels that are declared to be such
    exported: set[str] = field(default_factory=set)
    symbols: dict[str, str] = field(default_factory=dict)  # with their expressions
    descriptors: dict[str, dict[str, str]] = field(default_factory=dict)  # by kernel, without `.amdhsa_`
    # By function, what comments such as `; NumVgprs: 4` say after its code.
    stated: dict[str, dict[str, str]] = field(default_factory=dict)
    metadata: range = range(0)  # the positions of the lines inside `.amdgpu_metadata`
    unexpanded: list[str] = field(default_factory=list)  # the directives that an assembler would expand


def read_listing(lines: Sequence[str], style: Style, comment: str, source_file: str = "") -> Listing:
    """`lines` are stripped. `comment` is the assembler's sign for one."""
    return _Reader(lines, style, comment, source_file).read()


class _Reader:
    def __init__(self, lines: Sequence[str], style: Style, comment: str, source_file: str) -> None:
        self._lines, self._style, self._source_file = lines, style, source_file
        self._listed = {} if any(map(_OF_A_COMPILER.match, lines)) else listed_assembly(lines)
        self._listing = Listing(is_disassembly=bool(self._listed))
        signs = filter(None, ("//", re.escape(comment), style.other_comment, "^[#;]", r"/\*"))
        self._comment = re.compile("|".join(signs))
        self._labels: list[str] = []
        self._function = ""  # the last that was declared and labelled
        self._descriptor: dict[str, str] | None = None
        self._kernel = ""  # whose descriptor that is
        self._macros: set[str] = set()
        self._files: dict[str, str] = {}
        self._source_line: int | None = None
        self._skipping_to: tuple[str, ...] = ()
        self._in_comment = self._follows_gap = self._is_open = False

    def read(self) -> Listing:
        for at, line in enumerate(self._lines):
            if self._skipping_to:
                self._skip(at, line)
            elif at in self._listed:
                self._add_listed(at, self._listed[at])
            elif line and not self._is_of_disassembler(line) and (line[0] == "." or not self._listed):
                self._read_line(at, line)
        self._listing.is_cut_off = bool(self._skipping_to) or self._descriptor is not None
        return self._listing

    def _skip(self, at: int, line: str) -> None:
        if line.lower().startswith(self._skipping_to):
            if line.startswith(".end_amdgpu_metadata"):
                self._listing.metadata = range(self._listing.metadata.start, at)
            self._skipping_to = ()

    def _is_of_disassembler(self, line: str) -> bool:
        if line[-1] == ":" and (heading := _HEADING.fullmatch(line)):
            self._labels.append(heading[1] or heading[2] or heading[3] or "")
            return True
        if self._listed and self._listing.statements and (relocation := _RELOCATION.fullmatch(line)):
            last = self._listing.statements[-1]
            last.relocation = last.relocation or relocation[1]
        return line != ".text" and FILLER.match(line) is not None

    def _add_listed(self, at: int, listed: Listed) -> None:
        code, comment = self._split(listed.text)
        if code := " ".join(code.split()):
            self._add(at, code, comment).address = int(listed.digits, 16)

    def _split(self, line: str) -> tuple[str, str]:
        """Its code and its comment."""
        pieces, at = [], 0
        while at < len(line):
            if self._in_comment:
                if (end := line.find("*/", at)) < 0:
                    break
                at, self._in_comment = end + 2, False
            found = self._comment.search(line, at)
            pieces.append(line[at : found.start() if found else None])
            if not found or found[0] != "/*" or '"' in pieces[-1]:
                return "".join(pieces), line[found.end() :].strip() if found else ""
            at, self._in_comment = found.end(), True
        return "".join(pieces), ""

    def _read_line(self, at: int, line: str) -> None:
        code, comment = self._split(line)
        code, start = " ".join(code.split()), 0
        if comment.startswith(("%bb.", "-- Begin function")):
            self._listing.has_compiler_comments = True
        if comment.startswith("-- Begin function "):
            self._listing.functions.add(comment.removeprefix("-- Begin function "))
        while label := _LABEL.match(code, start):
            self._add_label(label[1] or label[2])
            start = label.end()
        code = code[start:]
        if not code:
            if self._function and (stated := _STATED.fullmatch(comment)):
                self._listing.stated.setdefault(self._function, {})[stated[1]] = stated[2]
        elif code[0] == ".":
            name, _, rest = code.partition(" ")
            self._read_directive(at, name.lower(), rest, comment)
        elif self._is_open:
            last = self._listing.statements[-1]
            last.text = f"{last.text} {code}"[:LONGEST_STATEMENT]
            self._is_open = self._style.terminator not in code
        elif "=" in code and (assigned := _ASSIGNMENT.fullmatch(code)) and not self._is_register(assigned[1]):
            self._set(assigned[1], assigned[2])
        elif code.strip("{}(); ") and code[0] != "}":
            self._add(at, code, comment)
            self._is_open = self._style.terminator not in code
            self._follows_gap = code.partition(" ")[0] in self._macros

    def _set(self, symbol: str, value: str) -> None:
        """One that has several values in turn counts as having none."""
        name, value, symbols = symbol.strip('" '), value.strip(), self._listing.symbols
        symbols[name] = value if symbols.get(name, value) == value else ""

    @staticmethod
    def _is_register(name: str) -> bool:
        """BPF and Hexagon write instructions as `r0 = r1`."""
        return re.fullmatch(r"[rwpv]\d\d?(?:\.\w+)?|sp|lr|fp", name) is not None

    def _add(self, at: int, code: str, comment: str) -> Statement:
        text = code[:LONGEST_STATEMENT]
        statement = Statement(at + 1, text, comment, self._labels or (), None, self._source_line)
        statement.follows_gap, self._follows_gap, self._labels = self._follows_gap, False, []
        self._listing.statements.append(statement)
        return statement

    def _add_label(self, name: str) -> None:
        if name in self._listing.functions:
            self._function, self._source_line, self._labels = name, None, []
        self._labels.append(name)

    def _read_directive(self, at: int, name: str, rest: str, comment: str) -> None:
        listing = self._listing
        if name == ".loc":
            self._locate(rest, comment)
        elif name.startswith(".amdhsa_") or name == ".end_amdhsa_kernel":
            self._describe(name, rest)
        elif name in _SETTING:
            symbol, _, value = rest.partition(",")
            self._set(symbol, value)
        elif name == ".type" and (typed := _FUNCTION_TYPE.fullmatch(rest)):
            listing.functions.add(typed[1].strip('"'))
        elif name in (".globl", ".global"):
            listing.exported.add(rest.strip('"'))
        elif name == ".file" and (paths := _QUOTED.findall(rest)):
            self._files[rest.partition('"')[0].strip()] = paths[-1]
        elif name in _SECTIONS or _DATA.fullmatch(name):
            # A function can start with data, and a label before a section's end names no code.
            self._labels = [label for label in self._labels if label in listing.functions and name != ".size"]
            self._follows_gap |= name not in _SECTIONS
        elif _UNEXPANDED.fullmatch(name):
            self._follows_gap = True
            listing.unexpanded.append(name)
            self._macros.update(re.findall(r"[\w.$]+", rest)[: name == ".macro"])
        elif self._style.terminator and (declared := _PTX_FUNCTION.search(f"{name} {rest}")):
            listing.functions.add(declared[1])
            self._add_label(declared[1])
        if name == ".amdgpu_metadata":
            listing.metadata = range(at + 1, at + 1)
        self._skipping_to = _BLOCK_ENDS.get(name, ())

    def _describe(self, name: str, rest: str) -> None:
        if name == ".amdhsa_kernel":
            self._kernel, self._descriptor = rest.strip('"'), {}
        elif self._descriptor is None:
            return
        elif name == ".end_amdhsa_kernel":  # only now is a missing line known to mean its default
            self._listing.descriptors[self._kernel], self._descriptor = self._descriptor, None
        else:
            self._descriptor[name.removeprefix(".amdhsa_")] = rest

    def _locate(self, rest: str, comment: str) -> None:
        """Code that was inlined from a header belongs to the line that called it."""
        main = _base_name(self._source_file or self._files.get("", ""))
        own = _LOCATION.match(rest)
        places = [(self._files.get(own[1], ""), own[2])] if own else []
        places += _INLINED_AT.findall(comment[:LONGEST_STATEMENT])
        lines = (int(line) for path, line in places if main and _base_name(path) == main)
        self._source_line = next(lines, None) or None


def _base_name(path: str) -> str:
    return path.rpartition("/")[2]
