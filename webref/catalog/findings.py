"""Runs every catalog module on a unit."""

from collections.abc import Callable, Iterable, Iterator

from webref.catalog.builtins.facts import derive as builtins
from webref.catalog.context import Context
from webref.catalog.encodings.decoding import derive as decoding
from webref.catalog.encodings.formats import derive as encoding_formats
from webref.catalog.encodings.machine_code import derive as machine_code
from webref.catalog.encodings.mc_examples import derive as mc_examples
from webref.catalog.instructions.opcodes import derive as opcodes
from webref.catalog.instructions.operand_syntax import derive as operand_syntax
from webref.catalog.instructions.patterns import derive as patterns
from webref.catalog.instructions.register_classes import derive as register_classes
from webref.catalog.instructions.table import derive as instruction_table
from webref.catalog.instructions.written import derive as written_syntax
from webref.catalog.intrinsics.calls import derive as intrinsic_tests
from webref.catalog.intrinsics.facts import derive as intrinsics
from webref.catalog.intrinsics.nodes import derive as generic_nodes
from webref.catalog.intrinsics.pattern_types import derive as pattern_types
from webref.catalog.intrinsics.selection import derive as intrinsic_selection
from webref.catalog.ir_instructions import derive as ir_instructions
from webref.catalog.opencl.facts import derive as opencl_builtins
from webref.catalog.operations.facts import derive as operations
from webref.catalog.processors.facts import derive as processors
from webref.catalog.processors.features import derive as features
from webref.catalog.processors.hardware import derive as hardware
from webref.catalog.records.classes import derive as classes
from webref.catalog.records.named import derive as named_records
from webref.catalog.registers.asm_codes import derive as asm_codes
from webref.catalog.registers.conventions import derive as calling_conventions
from webref.catalog.registers.register_file import derive as register_file
from webref.catalog.registers.uses import derive as register_uses
from webref.catalog.scheduling.latencies import derive as latencies
from webref.catalog.selection.actions import derive as actions
from webref.catalog.selection.nodes import derive as nodes
from webref.catalog.tables.facts import derive as tables
from webref.catalog.terms import derive as terms
from webref.catalog.vendor_texts import derive as vendor_texts
from webref.catalog.vendor_texts import with_vendor_text
from webref.model.errors import RecordShapeError
from webref.model.facts import Finding, Notice

# By what a notice calls their facts.
DERIVERS: dict[str, Callable[[Context], Iterable[Finding]]] = {
    "builtins": builtins,
    "calling conventions": calling_conventions,
    "classes": classes,
    "codes of inline assembly": asm_codes,
    "decoding": decoding,
    "encoding formats": encoding_formats,
    "features": features,
    "hardware": hardware,
    "instruction table": instruction_table,
    "intrinsic selection": intrinsic_selection,
    "intrinsic tests": intrinsic_tests,
    "intrinsics": intrinsics,
    "IR instructions": ir_instructions,
    "generic intrinsics' nodes": generic_nodes,
    "patterns' types": pattern_types,
    "latencies": latencies,
    "machine code": machine_code,
    "mc examples": mc_examples,
    "named records": named_records,
    "nodes": nodes,
    "opcodes": opcodes,
    "opencl builtins": opencl_builtins,
    "operand syntax": operand_syntax,
    "operation actions": actions,
    "operations": operations,
    "patterns": patterns,
    "processors": processors,
    "register classes": register_classes,
    "registers": register_file,
    "registers' uses": register_uses,
    "tables": tables,
    "terms": terms,
    "written syntax": written_syntax,
    "vendors' texts": vendor_texts,
}


def findings(context: Context) -> Iterator[Finding]:
    """Records of an unforeseen shape cost one module's facts, with a notice, and not the snapshot.

    Any other error is a fault of webref's, and keeps its traceback.
    """
    for subject, derive in DERIVERS.items():
        try:
            yield from [with_vendor_text(context, found) for found in derive(context)]
        except RecordShapeError as error:
            yield Notice(context.unit.name, f"The {subject} could not be worked out: {error}")
