"""Keeps each released module importable by its old path, with the functions and classes that it had.

webref's own code never imports through this table. Add a row when you move or rename something released;
tests/test_released_names.py fails until you do.
"""

import importlib
import sys
from collections.abc import Sequence
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

# From the old place to the new, both below `webref`. A place is a module, or `module:name`.
MOVED = {
    "catalog.assembly_strings": "catalog.instructions.assembly_strings",
    "catalog.availability": "catalog.processors.availability",
    "catalog.builtin_lists": "catalog.builtins.lists",
    "catalog.builtin_macros": "catalog.builtins.macros",
    "catalog.builtin_signatures": "catalog.builtins.signatures",
    "catalog.builtin_signatures:Signature": "catalog.builtins.signatures:BuiltinPrototype",
    "catalog.builtins": "catalog.builtins.facts",
    "catalog.classes": "catalog.records.classes",
    "catalog.decoding": "catalog.encodings.decoding",
    "catalog.encoding_formats": "catalog.encodings.formats",
    "catalog.features": "catalog.processors.features",
    "catalog.instruction_info": "catalog.instructions.info",
    "catalog.instruction_sets": "catalog.scheduling.instruction_sets",
    "catalog.instruction_table": "catalog.instructions.table",
    "catalog.instructions": "catalog.instructions.records",
    "catalog.intrinsic_attributes": "catalog.intrinsics.attributes",
    "catalog.intrinsic_comments": "catalog.intrinsics.comments",
    "catalog.intrinsic_examples": "catalog.intrinsics.examples",
    "catalog.intrinsic_lowering": "catalog.intrinsics.lowering",
    "catalog.intrinsic_manuals": "catalog.intrinsics.manuals",
    "catalog.intrinsic_names": "catalog.intrinsics.names",
    "catalog.intrinsic_selection": "catalog.intrinsics.selection",
    "catalog.intrinsic_tests": "catalog.intrinsics.calls",
    "catalog.intrinsic_types": "catalog.intrinsics.types",
    "catalog.intrinsics": "catalog.intrinsics.facts",
    "catalog.ir_types": "catalog.intrinsics.ir_types",
    "catalog.latencies": "catalog.scheduling.latencies",
    "catalog.machine_code": "catalog.encodings.machine_code",
    "catalog.mc_examples": "catalog.encodings.mc_examples",
    "catalog.mc_tests": "catalog.encodings.mc_tests",
    "catalog.named_records": "catalog.records.named",
    "catalog.opcodes": "catalog.instructions.opcodes",
    "catalog.opencl_builtins": "catalog.opencl.facts",
    "catalog.opencl_comments": "catalog.opencl.comments",
    "catalog.opencl_sections": "catalog.opencl.sections",
    "catalog.opencl_types": "catalog.opencl.types",
    "catalog.operand_syntax": "catalog.instructions.operand_syntax",
    "catalog.patterns": "catalog.instructions.patterns",
    "catalog.predicates": "catalog.processors.predicates",
    "catalog.processors": "catalog.processors.facts",
    "catalog.register_classes": "catalog.instructions.register_classes",
    "catalog.relatives": "catalog.instructions.relatives",
    "catalog.scheduling": "catalog.scheduling.costs",
    "catalog.spellings": "catalog.instructions.spellings",
    "catalog.table_columns": "catalog.tables.columns",
    "catalog.table_lines": "catalog.tables.lines",
    "catalog.tables": "catalog.tables.facts",
    "catalog.targets.amdgpu_availability": "catalog.targets.amdgpu.availability",
    "catalog.targets.amdgpu_decoding": "catalog.targets.amdgpu.decoding",
    "catalog.targets.amdgpu_docs": "catalog.targets.amdgpu.docs",
    "catalog.targets.amdgpu_intrinsics": "catalog.targets.amdgpu.intrinsics",
    "catalog.targets.amdgpu_opcodes": "catalog.targets.amdgpu.opcodes",
    "catalog.verifier_rules": "catalog.intrinsics.verifier_rules",
    "cli.show.encoding": "cli.show.encodings",
    "cli.show.instruction": "cli.show.instruction_parts",
    "cli.show.intrinsic": "cli.show.intrinsics",
    "cli.show.latency": "cli.show.scheduling",
    "cli.show.opcodes": "cli.show.instructions",
    "cli.show.record": "cli.show.records",
    "cli.show.symbol": "cli.show.source",
    "cli.show.table": "cli.show.tables",
    "cpp.declarators:Signature": "cpp.declarators:ParameterList",
    "decode.dialect:dialect_of": "decode.dialects:dialect_of",
    "decode.targets.aarch64": "decode.targets.aarch64.dialect",
    "decode.targets.aarch64_immediates": "decode.targets.aarch64.immediates",
    "decode.targets.amdgpu": "decode.targets.amdgpu.dialect",
    "decode.targets.amdgpu_features": "decode.targets.amdgpu.features",
    "decode.targets.amdgpu_images": "decode.targets.amdgpu.images",
    "decode.targets.amdgpu_modifiers": "decode.targets.amdgpu.modifiers",
    "decode.targets.amdgpu_scalar_controls": "decode.targets.amdgpu.scalar_controls",
    "decode.targets.amdgpu_sources": "decode.targets.amdgpu.sources",
    "export.selection:Selection": "export.selection:ExportedPart",
    "model.encodings:Signature": "model.encodings:OperandTypes",
    "model.facts:ENTRY_KINDS": "model.kinds:ENTRY_KINDS",
    "model.intrinsics:Selection": "model.intrinsics:IntrinsicSelection",
    "model.latency": "model.scheduling",
    "model.opcodes": "model.instructions",
    "queries.builtin": "queries.builtins.page",
    "queries.classes": "queries.records.classes",
    "queries.decode": "queries.encodings.decode",
    "queries.decode:Decoded": "queries.encodings.answers:Decoded",
    "queries.decode:DecoderForm": "queries.encodings.answers:DecoderForm",
    "queries.decode:OtherReading": "queries.encodings.answers:OtherReading",
    "queries.decode:find_processor": "queries.encodings.requests:find_processor",
    "queries.diagram": "queries.encodings.diagram",
    "queries.encoding_format": "queries.encodings.formats",
    "queries.encodings": "queries.encodings.layouts",
    "queries.examples": "queries.instructions.examples",
    "queries.feature": "queries.processors.feature",
    "queries.instruction": "queries.instructions.parts",
    "queries.instruction:Absence": "queries.instructions.availability:Absence",
    "queries.instruction:Availability": "queries.instructions.availability:Availability",
    "queries.instruction:availability": "queries.instructions.availability:availability",
    "queries.instruction:Signature": "queries.instructions.parts:OperandList",
    "queries.intrinsic": "queries.intrinsics.page",
    "queries.latency": "queries.scheduling.latency",
    "queries.lines": "queries.source.lines",
    "queries.opcode": "queries.instructions.opcode",
    "queries.opencl": "queries.opencl.page",
    "queries.operand_syntax": "queries.instructions.operand_syntax",
    "queries.processor": "queries.processors.processor",
    "queries.record": "queries.records.record",
    "queries.record_roles": "queries.records.roles",
    "queries.references": "queries.source.references",
    "queries.search": "queries.search.results",
    "queries.search_decoding": "queries.search.decoding",
    "queries.search_definitions": "queries.search.definitions",
    "queries.search_help": "queries.search.help",
    "queries.search_lines": "queries.search.lines",
    "queries.selection": "queries.intrinsics.selection",
    "queries.source": "queries.source.files",
    "queries.spans": "queries.source.spans",
    "queries.symbol": "queries.source.symbol",
    "queries.symbol_sections": "queries.source.symbol_sections",
    "queries.tables": "queries.tables.page",
    "queries.target": "queries.instructions.target",
    "queries.values": "queries.records.values",
    "queries.variants": "queries.instructions.variants",
    "queries.versions": "queries.diff.versions",
    "queries.x86_encoding": "decode.targets.x86_bytes",
    "sources.includes": "parsing.includes",
    "sources.layout:Selection": "sources.layout:WantedFiles",
    "tablegen.lexer": "parsing.lexer",
    "tablegen.parser": "parsing.parser",
    "tablegen.preprocessor": "parsing.preprocessor",
    "tablegen.preprocessor:Selection": "parsing.preprocessor:Preprocessed",
    "tablegen.syntax": "parsing.syntax",
    "tablegen.unit_syntax": "parsing.unit_syntax",
    "tablegen.value_parser": "parsing.value_parser",
    "verify.triples": "tools.triples",
    "web.pages.intrinsics:builtin": "web.pages.builtins:builtin",
    "web.pages.opcodes": "web.pages.instructions",
    "web.pages.opcodes:feature": "web.pages.processors:feature",
    "web.pages.opcodes:processor": "web.pages.processors:processor",
    "web.pages.review": "web.pages.diff",
    "web.source_html": "web.fragments.source",
    "search.filters:belongs": "search.file_filter:belongs",
    "search.name_table:arrange": "search.name_rows:arrange",
    "search.name_table:filter_members": "search.name_rows:filter_members",
    "search.name_table:terms_of": "search.name_rows:terms_of",
}

_OLD_MODULES = frozenset(f"webref.{place.partition(':')[0]}" for place in MOVED)


def _moved(old_module: str, name: str) -> object:
    """The `__getattr__` of an old module."""
    old = old_module.removeprefix("webref.")
    if place := MOVED.get(f"{old}:{name}"):
        module, _, new_name = place.partition(":")
        return getattr(importlib.import_module(f"webref.{module}"), new_name)
    if old in MOVED and not name.startswith("_") and not _is_submodule(old_module, name):
        return getattr(importlib.import_module(f"webref.{MOVED[old]}"), name)
    raise AttributeError(f"module {old_module!r} has no attribute {name!r}")


def _is_submodule(package: str, name: str) -> bool:
    """An old module can be a package now, and `from package import module` asks for an attribute first."""
    folders = vars(sys.modules[package]).get("__path__")
    return bool(folders and PathFinder.find_spec(f"{package}.{name}", folders))


class _Forwarding(Loader):
    """Loads whatever stands at an old path now, and has it look up missing names in the table."""

    def __init__(self, present: Loader | None) -> None:
        self._present = present

    def exec_module(self, module: ModuleType) -> None:
        if self._present:
            module.__loader__ = self._present
            self._present.exec_module(module)
        vars(module)["__getattr__"] = partial(_moved, module.__name__)


class OldPaths(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Forwarding(spec.loader)
        return spec
