"""AMDGPU's answers to the catalog's questions. The modules beside this one work them out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from webref.catalog.context import Context
from webref.catalog.instructions.assembly_strings import leading_word, syntax_of
from webref.catalog.targets.amdgpu import availability, decoding, docs, intrinsics, opcodes, syntax
from webref.catalog.targets.amdgpu.hardware import gpus
from webref.catalog.targets.hooks import TargetHooks
from webref.model.instructions.instruction import Operand, operands_of
from webref.model.instructions.operand_syntax import LabelledText
from webref.model.places import Place
from webref.model.records.record import Record

_MODE_WORD = re.compile(r" (offen|idxen|addr64|tfe|lds|gds|done|row_en)\b")
# These stand for a conversion, or for the high half of a register.
_MORE_THAN_MODIFIERS = re.compile("MadMix|ModsHi")


class Amdgpu(TargetHooks):
    mapping_titles = opcodes.MAPPING_TITLES
    pseudo_mapping_class = opcodes.PSEUDO_MAPPING_CLASS
    numbers_registers_by_encoding = False
    assembler_decides = True

    mnemonic = staticmethod(opcodes.without_encoding_suffix)
    printed_suffix = staticmethod(opcodes.encoding_suffix)
    is_stand_in = staticmethod(opcodes.is_stand_in)
    operation_of = staticmethod(opcodes.operation_of)
    base_opcode = staticmethod(opcodes.base_opcode)
    modes = staticmethod(availability.modes)
    generation = staticmethod(availability.generation)
    implicit_predicates = staticmethod(availability.implicit_predicates)
    printed_syntax = staticmethod(decoding.completed_syntax)
    can_select = staticmethod(intrinsics.can_select)
    hardware = staticmethod(gpus)
    documented_syntax = staticmethod(docs.documented_syntax)

    def syntax(self, text: str, dialect: str) -> tuple[str, str]:
        return opcodes.spaced(text), opcodes.special_dialect(dialect)

    def written_syntax(self, record: Record) -> str:
        text = syntax_of(record.string("AsmString"))
        if not leading_word(text):
            return ""
        return opcodes.spaced(decoding.completed_syntax(record, self._reader.traits(record), text))

    def operand_words(self, name: str, types: Mapping[str, Record | None], pseudo: Record) -> tuple[str, str]:
        return syntax.operand_words(self.records, name, types, pseudo)

    def optional_words(self, name: str, kind: Record) -> str:
        return syntax.modifier_words(self.records, name, kind)

    def pseudo_real_pairs(self) -> Iterable[tuple[Record, Record]]:
        return opcodes.pseudo_real_pairs(self.records)

    def documented_operands(self, context: Context) -> Iterator[LabelledText]:
        for path in docs.note_files(context.files):
            yield from docs.labelled_texts(path, context.text(path) or "")

    def is_source_modifier(self, complex_pattern: Record) -> bool:
        return complex_pattern.ref("Ty") == "untyped" and not _MORE_THAN_MODIFIERS.search(
            complex_pattern.name
        )

    def is_told_by_processors(self, predicate: Record) -> bool:
        """How 16-bit registers are written changes no value. A processor can have both wave sizes."""
        is_by_features = predicate.flag("AssemblerMatcherPredicate") and "isWave" not in predicate.name
        return is_by_features or "True16" in predicate.name

    def is_mode(self, operand: Operand, value: int | None) -> bool:
        """A number for a source's modifiers is one that nobody writes."""
        if operand.name.endswith("_modifiers"):
            return value is None
        kind = self.records.get(operand.type)
        parser = kind and self.records.get(kind.ref("ParserMatchClass"))
        return operand.name == "cpol" or (parser is not None and parser.flag("IsOptional"))

    def fixed_modes(self, written: Record) -> list[str]:
        """An atomic returns its old value only with the lowest bit of the cache policy."""
        words = _MODE_WORD.findall(written.string("AsmString"))
        is_by_policy = any(each.type.startswith("CPol_GLC") for each in operands_of(written))
        return words + ["cpol[0]"] * is_by_policy

    def is_special_form(self, record: Record) -> bool:
        return record.flag("DPP") or record.flag("SDWA")

    def goes_unsaid(self, operand: Operand, value: int | None) -> bool:
        """A modifier that is off. For a packed source, off is 8: its high half stays high."""
        is_off = value == (8 if operand.type.startswith("Packed") else 0) and operand.name != "offset"
        return (is_off and self.is_mode(operand, None)) or operand.name == "swz"

    def decoding_traits(self, record: Record) -> dict[str, int]:
        return self._reader.traits(record)

    def decoding_symbols(self) -> dict[str, dict[int, tuple[str, ...]]]:
        return self._reader.symbols()

    def tabled_intrinsics(self) -> Iterable[tuple[str, str, Place]]:
        return intrinsics.image_base_opcodes(self.records)

    def emitted_forms(self) -> dict[str, str]:
        return intrinsics.untied_forms(self.records)

    def argument_names(self, intrinsic: Record) -> list[str]:
        return intrinsics.image_argument_names(self.records, intrinsic)

    @cached_property
    def _reader(self) -> decoding.Reader:
        return decoding.Reader(self.records)


class R600(TargetHooks):
    can_select = staticmethod(intrinsics.can_select)
