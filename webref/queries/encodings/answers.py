"""What the decoder and the assembler answer. Both show instructions in the same way."""

from typing import TypeVar

from msgspec import Struct

from webref.decode.dialect import BytePart
from webref.decode.llvm.assembler import Fixup
from webref.decode.llvm.statements import LineError
from webref.decode.machine import Machine
from webref.decode.packed import PackedField
from webref.decode.text import Part
from webref.pastes.pasted import OtherWay
from webref.queries.arguments import Window
from webref.queries.encodings.layouts import RecordEncoding
from webref.queries.encodings.requests import DecodeRequest, EncodeRequest


class OtherReading(Struct):
    record: str
    mnemonic: str | None
    text: str
    size: int
    processors: list[str]
    summary: str  # of the processors
    needs: str  # its predicates' conditions


class Nearest(Struct):
    record: str
    mnemonic: str | None
    text: str
    off_bits: list[int]  # numbered as in the diagram, the highest first
    unused_fields: list[str]  # those that hold them, where that is all that is wrong
    encoding: RecordEncoding | None


class Decoded(Struct, kw_only=True):
    """With a null `record` and a null `assembly`, these bytes match nothing."""

    offset: int
    size: int
    bytes: str
    record: str | None = None
    mnemonic: str | None = None
    text: str | None = None  # in the record's own syntax
    raw_operands: list[str] = []  # C++ prints these; the text has `<field=value>` for each
    warning: str | None = None
    fields: dict[str, int] = {}
    trailing: dict[str, int] = {}  # what follows the record's own bits, such as a literal
    candidates: list[str] = []
    readings: list[OtherReading] = []  # without a processor, all; with one, others' where it has none
    parts: list[Part] = []
    encoding: RecordEncoding | None = None
    address: int = 0
    assembly: str | None = None  # llvm-objdump's text, without symbols and comments
    headline: str | None = None  # the best text that there is; with a fixup, the line as it was written
    target: int | None = None  # the address that it branches or refers to
    is_marked: bool = False  # the paste points at it
    run: int = 0  # counts the separate pieces of code in a paste, whose addresses have nothing in common
    repeats: int = 1  # where padding is folded, the number of equal instructions that it stands for
    needs: str | None = None  # the features that its record asks for
    byte_parts: list[BytePart] = []  # in place of a diagram, for X86
    packed: list[PackedField] = []
    nearest: Nearest | None = None
    other_modes: list[str] = []  # those in which bytes that match nothing are an instruction
    # From the assembler.
    line: int | None = None
    source: str | None = None
    cpu: str | None = None
    fixups: list[Fixup] = []
    open_bits: list[int] = []  # those that the fixups fill in


class Encoding(Struct):
    """One of the different results that a line has."""

    bytes: str
    text: str
    records: list[str]
    packed: list[PackedField]
    processors: list[str]
    summary: str  # empty where processors were not compared
    mode: str
    syntax: str | None


class Refusal(Struct):
    message: str
    processors: list[str]
    summary: str


class Compared(Struct):
    """A line on every processor, and in every syntax that it can be in."""

    line: int
    text: str
    encodings: list[Encoding]
    refusals: list[Refusal]


class Copies(Struct):
    """The shown instructions, or all if that is asked for; a line each."""

    bytes: str
    words: str | None
    directives: str


class DecoderForm(Struct, kw_only=True):
    unit: str
    request: DecodeRequest | EncodeRequest
    processors: list[str] = []
    modes: list[str] = []
    needs_processor: bool = False
    has_assembler: bool = False
    example: DecodeRequest | None = None
    example_line: str | None = None
    syntaxes: list[str] = []


class DecodePage(DecoderForm, kw_only=True):
    read_as: str | None = None
    cpu: str | None = None
    mode: str | None = None
    instructions: list[Decoded] = []
    total: int = 0
    unmatched: int = 0  # bytes
    window: Window = Window()
    syntax: str | None = None
    other_way: OtherWay | None = None
    tool: str | None = None  # the one that gave the text, with its version and options
    notices: list[str] = []
    is_complete: bool = True  # False where a tool was missing or late, so that the answer can change
    copies: Copies | None = None
    # From the assembler.
    errors: list[LineError] = []
    error_count: int = 0
    enabled: list[str] = []  # features that were turned on because a line needs them
    compared: list[Compared] = []
    awaits_comparison: bool = False  # it was left out for the sake of a quick first answer
    fits_explain: bool = False  # the text is a compiler's whole output, whose directives `explain` reads


class RefusedPage(DecoderForm, kw_only=True):
    """The form again, so that the input can be mended."""

    error: str
    is_supported: bool


Form = TypeVar("Form", bound=DecoderForm)


def with_choices(form: Form, machine: Machine) -> Form:
    dialect = machine.dialect
    form.processors, form.modes = list(machine.processors), [mode.name for mode in dialect.modes]
    form.needs_processor, form.syntaxes = dialect.needs_processor, list(dialect.toolchain.syntaxes)
    form.has_assembler = bool(dialect.modes[0].triple)
    form.example = DecodeRequest(dialect.example) if dialect.example else None
    form.example_line = dialect.example_line or None
    return form
