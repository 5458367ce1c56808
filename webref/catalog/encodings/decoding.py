"""The table that the decoder works from. Rows share their lists of operands, predicates and so on."""

import re
from collections.abc import Iterator
from functools import lru_cache

from webref.catalog.context import Context
from webref.catalog.encodings.formats import format_members
from webref.catalog.encodings.machine_code import Encoded
from webref.catalog.instructions.records import Instruction
from webref.catalog.instructions.register_classes import RegisterSets, classes_by_mode, is_register_class
from webref.catalog.positions import Positions
from webref.catalog.processors.availability import Availability
from webref.catalog.targets.known import target_hooks
from webref.model.encodings.bits import Layout, Piece
from webref.model.encodings.formats import (
    OWN_DECODER,
    DecodingTable,
    OperandType,
    OperandTypes,
    Registers,
    Row,
)
from webref.model.errors import RecordShapeError
from webref.model.records.record import Record, RecordSet
from webref.model.records.values import Dag, Ref, Value

_TIE = re.compile(r"\$(\w+)[\w.]*\s*=\s*\$(\w+)")
_SYNTAX_TOKEN = re.compile(r"\\.|\$\{[^}]*\}|[{|}]|[^\\${|}]+|.", re.DOTALL)
_SIGNATURE_FIELDS = ("OutOperandList", "InOperandList", "Constraints")


def derive(context: Context) -> Iterator[DecodingTable]:
    if decodable := context.shared(Encoded).decodable:
        builder = _Builder(context)
        yield builder.table([builder.row(instruction, layout) for instruction, layout in decodable.items()])


class _Builder:
    def __init__(self, context: Context) -> None:
        self._context, self._records = context, context.records
        self._availability = context.shared(Availability)
        self._register_sets = context.shared(RegisterSets)
        self._format_names = context.shared(format_members).keys()
        self._hooks = context.shared(target_hooks)
        self._namespaces, self._syntaxes = Positions[str](), Positions[str]()
        self._pieces = Positions[tuple[Piece, ...]]()
        self._gates, self._formats = Positions[tuple[str, ...]](), Positions[tuple[str, ...]]()
        self._traits = Positions[tuple[tuple[str, int], ...]]()
        self._types = Positions[str]()
        self._signatures: list[OperandTypes] = []
        self._signature_at: dict[tuple[int, ...], int] = {}

    def row(self, instruction: Instruction, layout: Layout) -> Row:
        record = instruction.record
        traits = self._hooks.decoding_traits(record)
        syntax = self._hooks.printed_syntax(record, traits, _printed(record.string("AsmString")))
        if record.string("DecoderMethod"):
            traits[OWN_DECODER] = 1
        return Row(
            name=record.name,
            mnemonic=instruction.mnemonic,
            mask=f"{layout.mask:x}",
            bits=f"{layout.bits & layout.mask:x}",
            is_parser_only=record.flag("isAsmParserOnly"),
            size=layout.width // 8,
            namespace=self._namespaces[record.string("DecoderNamespace")],
            syntax=self._syntaxes[syntax or record.name],
            pieces=self._pieces[layout.pieces],
            signature=self._signature(record),
            gate=self._gates[self._availability.predicates(record)],
            traits=self._traits[tuple(traits.items())],
            formats=self._formats[tuple(name for name in record.classes if name in self._format_names)],
        )

    def table(self, rows: list[Row]) -> DecodingTable:
        types = [_operand_type(self._records, name) for name in self._types]
        classes = dict.fromkeys(kind.register_class for kind in types if kind.register_class)
        return DecodingTable(
            unit=self._context.unit.name,
            name="",
            rows=rows,
            namespaces=list(self._namespaces),
            syntaxes=list(self._syntaxes),
            pieces=list(self._pieces),
            signatures=self._signatures,
            gates=list(self._gates),
            traits=[dict(traits) for traits in self._traits],
            formats=list(self._formats),
            types=types,
            registers={name: self._registers(self._records[name]) for name in classes},
            symbols=self._hooks.decoding_symbols(),
        )

    def _signature(self, record: Record) -> int:
        key = tuple(
            record.field_ids[record.layout[name]] for name in _SIGNATURE_FIELDS if name in record.layout
        )
        if key not in self._signature_at:
            self._signature_at[key] = len(self._signatures)
            self._signatures.append(self._read_signature(record))
        return self._signature_at[key]

    def _read_signature(self, record: Record) -> OperandTypes:
        signature = OperandTypes({}, {}, {})
        for dag in filter(None, (record.dag("OutOperandList"), record.dag("InOperandList"))):
            for argument, name in zip(dag.args, dag.names, strict=True):
                self._add_operand(signature, argument, name or "")
        for first, second in _TIE.findall(record.string("Constraints")):
            signature.ties.update({first: second, second: first})
        return signature

    def _add_operand(self, signature: OperandTypes, argument: Value, name: str) -> None:
        """A complex operand's parts are named in the instruction or in the operand's MIOperandInfo."""
        kind = argument.operator if isinstance(argument, Dag) else argument
        record = self._records.get(kind.name) if isinstance(kind, Ref) else None
        if record is None:
            return
        info = record.dag("MIOperandInfo")
        if info and info.args:
            names = argument.names if isinstance(argument, Dag) else info.names
            parts = {
                part: of for part, of in zip(names, info.args, strict=False) if part and isinstance(of, Ref)
            }
            for part, of in parts.items():
                signature.types.setdefault(part, self._types[of.name])
            if len(info.args) > 1:
                signature.parts[name] = tuple(parts)
        signature.types[name] = self._types[record.name]

    def _registers(self, register_class: Record) -> Registers:
        # A mode that widens a class does so to align its registers, and the text still names the first.
        classes = classes_by_mode(self._records, register_class)
        types = (self._records.get(name) for each in classes for name in each.refs("RegTypes")[:1])
        width = min((kind.integer("Size") or 0 for kind in types if kind), default=0)
        if not self._hooks.numbers_registers_by_encoding:
            return Registers(width, ())
        try:
            names = self._register_sets.members(register_class.name)
        except RecordShapeError:
            names = []
        members = [record for name in names if (record := self._records.get(name))]  # tuples are no records
        return Registers(width, tuple(map(_member, members)) if len(members) == len(names) else ())


@lru_cache(maxsize=1 << 14)
def _printed(assembly: str) -> str:
    """As LLVM's default printer writes it: of `{a|b}` the first, and optional parts too."""
    kept, choices = [], []  # which alternative each open brace is at
    for token in _SYNTAX_TOKEN.findall(assembly):
        if token == "{":
            choices.append(0)
        elif token == "}" and choices:
            choices.pop()
        elif token == "|" and choices:
            choices[-1] += 1
        elif not any(choices):
            kept.append("$$" if token == "\\$" else token.removeprefix("\\"))
    return " ".join("".join(kept).split())


def _operand_type(records: RecordSet, name: str) -> OperandType:
    record = records[name]
    register_class = name if is_register_class(record) else record.ref("RegClass")
    methods = map(record.string, ("PrintMethod", "DecoderMethod", "EncoderMethod", "OperandType"))
    print_method, decoder_method, encoder_method, operand_type = methods
    return OperandType(name, print_method, decoder_method, encoder_method, operand_type, register_class or "")


def _member(register: Record) -> tuple[int, str, str]:
    name = register.string("AsmName") or register.name
    return register.integer("HWEncoding") or 0, name, next(iter(register.strings("AltNames")), "")
