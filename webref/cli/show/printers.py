"""How the terminal shows each kind of entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from webref.cli.show import (
    c_intrinsics,
    classes,
    codegen,
    compiled,
    encodings,
    instructions,
    intrinsics,
    opencl,
    processors,
    records,
    registers,
    selection,
    source,
    tables,
    terms,
)
from webref.model.intrinsics.c_intrinsics import C_INTRINSIC
from webref.queries.arguments import Arguments
from webref.queries.builtins.page import builtin_page
from webref.queries.c_intrinsics.page import c_intrinsic_page
from webref.queries.codegen.option import option_page
from webref.queries.codegen.passes import pass_page
from webref.queries.compiled.ir import ir_page
from webref.queries.encodings.formats import format_page
from webref.queries.instructions.opcode import opcode_page
from webref.queries.intrinsics.page import intrinsic_page
from webref.queries.narrowing.code import builtin_for, c_intrinsic_for, code_for, intrinsic_for
from webref.queries.narrowing.instructions import format_for, opcode_for, record_for, register_for
from webref.queries.opencl.page import opencl_page
from webref.queries.processors.feature import feature_page
from webref.queries.processors.processor import compared_with, processor_page
from webref.queries.records.classes import class_page, multiclass_page
from webref.queries.records.record import record_page
from webref.queries.registers.asm_code import constraint_page, modifier_page
from webref.queries.registers.convention import convention_page
from webref.queries.registers.register import register_page
from webref.queries.registers.register_class import register_class_page
from webref.queries.selection.node import node_on, node_page
from webref.queries.source.files import file_page
from webref.queries.source.symbol import symbol_page
from webref.queries.tables.page import table_page
from webref.queries.terms.page import term_page
from webref.store.snapshot import Snapshot

P = TypeVar("P")


@dataclass(frozen=True)
class Shown(Generic[P]):
    load: Callable[[Snapshot, str, str], P]  # takes the unit and the name
    print: Callable[[P], None]
    # The page with only what holds for one processor. None where nothing of it depends on the processor.
    narrow: Callable[[Snapshot, P, str], P] | None = None


PRINTERS: dict[str, Shown[Any]] = {
    C_INTRINSIC: Shown(
        lambda snapshot, _, name: c_intrinsic_page(snapshot, name),
        c_intrinsics.print_c_intrinsic,
        c_intrinsic_for,
    ),
    "class": Shown(class_page, classes.print_class),
    "multiclass": Shown(multiclass_page, classes.print_multiclass),
    "ir": Shown(lambda snapshot, _, name: ir_page(snapshot, name), compiled.print_ir_instruction, code_for),
    "encoding": Shown(format_page, encodings.print_format, format_for),
    "opcode": Shown(opcode_page, instructions.print_opcode, opcode_for),
    "intrinsic": Shown(
        lambda snapshot, _, name: intrinsic_page(snapshot, name), intrinsics.print_intrinsic, intrinsic_for
    ),
    "builtin": Shown(
        lambda snapshot, _, name: builtin_page(snapshot, name), intrinsics.print_builtin, builtin_for
    ),
    "opencl": Shown(lambda snapshot, _, name: opencl_page(snapshot, name), opencl.print_opencl, code_for),
    "option": Shown(lambda snapshot, _, name: option_page(snapshot, name), codegen.print_option),
    "pass": Shown(lambda snapshot, _, name: pass_page(snapshot, name), codegen.print_pass),
    "processor": Shown(processor_page, processors.print_processor, compared_with),
    "feature": Shown(feature_page, processors.print_feature),
    "record": Shown(record_page, records.print_record, record_for),
    "register": Shown(register_page, registers.print_register, register_for),
    "register-class": Shown(register_class_page, registers.print_register_class),
    "calling-convention": Shown(convention_page, registers.print_convention),
    "constraint": Shown(constraint_page, registers.print_asm_code),
    "modifier": Shown(modifier_page, registers.print_asm_code),
    "node": Shown(node_page, selection.print_node, node_on),
    "symbol": Shown(lambda snapshot, _, name: symbol_page(snapshot, name, Arguments()), source.print_symbol),
    "file": Shown(lambda snapshot, _, path: file_page(snapshot, path, Arguments()), source.print_file),
    "table": Shown(
        lambda snapshot, unit, name: table_page(snapshot, unit, name, Arguments()),
        tables.print_searchable_table,
    ),
    "term": Shown(lambda snapshot, _, name: term_page(snapshot, name), terms.print_term),
}
