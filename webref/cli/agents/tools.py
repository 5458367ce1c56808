"""The tools. Each asks a query, and prints as the command of the same name does.

A model reads their docstrings, and the descriptions of their arguments.
"""

import threading
from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import Field

from webref.cli.agents.answers import answer
from webref.cli.commands.search import print_search, searched
from webref.cli.compiled_code import print_compiled
from webref.cli.listing import print_listing
from webref.cli.machine_code import print_machine_code, read_bytes, read_lines
from webref.cli.show.page import find_page, page_text, print_others, what_was_cut
from webref.cli.show.source import print_passage
from webref.cli.transcript import transcribing
from webref.model.errors import BadInputError
from webref.model.kinds import ENTRY_KINDS
from webref.queries.compiling.page import compile_page
from webref.queries.compiling.request import CompileRequest
from webref.queries.encodings.requests import DecodeRequest, EncodeRequest
from webref.queries.explain.answers import ExplainRequest
from webref.queries.explain.page import explain_page
from webref.queries.naming import machine_called, unit_called, unit_of_assembly
from webref.queries.source.passage import passage_at
from webref.store.index import Index
from webref.store.snapshot import Snapshot

P = TypeVar("P")

SnapshotName = Annotated[
    str, Field(description="An indexed LLVM. Default: the usual one, or else one that has what you name")
]
Part = Annotated[int, Field(ge=1, description="Which part of a long answer")]
Cpu = Annotated[str, Field(description="A processor, such as gfx942, MI300X, znver4 or neoverse-v2")]
Target = Annotated[str, Field(description="Such as AMDGPU, X86, AArch64 or RISCV. Not needed beside cpu")]
Mode = Annotated[str, Field(description="Such as wave64, thumb or rv32")]
Features = Annotated[str, Field(description="As in -mattr: +zba,-c")]
Syntax = Annotated[str, Field(description="For X86: att or intel")]

_HOW_TO_ASK = 'Repeat the call with section="NAME" for one in full, or with all=true for the whole page.'
_COMPILERS_AT_ONCE = 2


class Tools:
    def __init__(self, index: Index, default_snapshot: str) -> None:
        self._index, self._default = index, default_snapshot
        self._compiling = threading.Semaphore(_COMPILERS_AT_ONCE)

    def search(
        self,
        query: str,
        cpu: Annotated[
            str, Field(description="Find only this processor's instructions, intrinsics and features")
        ] = "",
        target: Target = "",
        limit: Annotated[int, Field(ge=0, le=1000, description="So many entries and files")] = 0,
        snapshot: SnapshotName = "",
        part: Part = 1,
    ) -> str:
        """Find instructions, intrinsics, builtins, processors, options and lines of LLVM's source.

        Give parts of a name, a few plain words ("dot product bf16"), or paste a line of assembly or IR, or a
        compiler's error. Filters: kind:opcode, kind:intrinsic, kind:builtin, kind:c-intrinsic, path:X.
        In source: refs:Name, defs:Name, "exact text", /regex/. Then `show` a name that it lists.
        """
        opened = self._open(snapshot)
        unit, cpus = machine_called(opened, target, cpu) if cpu.strip() else (unit_called(opened, target), "")
        filters = {"cpu": cpus.partition(":")[0], "target": target and unit, "n": limit}
        given = {"q": query} | {key: value for key, value in filters.items() if value}
        return _printed(opened, print_search, searched(self._index, opened, given), part)

    def show(
        self,
        name: str,
        cpu: Cpu = "",
        section: Annotated[str, Field(description="One that an answer named, or words of its title")] = "",
        kind: Annotated[str, Field(description=f"For an ambiguous name: {', '.join(ENTRY_KINDS)}")] = "",
        target: Target = "",
        all: Annotated[bool, Field(description="The whole page, in parts")] = False,
        snapshot: SnapshotName = "",
        part: Part = 1,
    ) -> str:
        """The reference page of one name: a mnemonic, an LLVM or C intrinsic, a builtin, an IR instruction,
        a processor, a feature, a register, an option, a pass, a TableGen record, a C++ symbol or FILE:LINE.

        It has the meaning, syntax, encoding, latency, compiled code and source line. With cpu, it first says
        whether that processor has it, and leaves out the others. A processor's page with another as cpu
        lists what the two do not share. A processor's page also has its occupancy and LDS limits.
        """
        opened, kind = self._open(snapshot), kind.strip().lower()
        if kind and kind not in ENTRY_KINDS:
            raise BadInputError(f"there is no kind {kind[:40]!r}; choose from {', '.join(ENTRY_KINDS)}")
        found = find_page(opened, name, kind or None, target or None, cpu)
        cut = page_text(self._index, opened, found, [section] if section.strip() else [], all)
        with transcribing() as others:
            print_others(found)
        ending = f"{what_was_cut(cut, _HOW_TO_ASK)}\n{_origin(opened)}".strip()
        return answer([*cut.sections, *others.sections], ending, part)

    def decode(
        self,
        bytes: Annotated[str, Field(description="`0a 00 cd d3`, words like `D3CD000A`, or a pasted dump")],
        target: Target = "",
        cpu: Cpu = "",
        mode: Mode = "",
        features: Features = "",
        syntax: Syntax = "",
        snapshot: SnapshotName = "",
        part: Part = 1,
    ) -> str:
        """Machine code to instructions, with each one's record and fields. Without cpu, it lists how the
        processors differ."""
        opened = self._open(snapshot)
        unit, cpu = machine_called(opened, target, cpu) if cpu.strip() else (unit_called(opened, target), "")
        page = read_bytes(opened, unit, DecodeRequest(bytes, cpu, mode, features, syntax))
        return _printed(opened, print_machine_code, page, part)

    def encode(
        self,
        text: Annotated[str, Field(description="Lines of assembly")],
        target: Target = "",
        cpu: Cpu = "",
        mode: Mode = "",
        features: Features = "",
        syntax: Syntax = "",
        snapshot: SnapshotName = "",
        part: Part = 1,
    ) -> str:
        """Assemble with llvm-mc: the bytes and fields of each line, or why it is refused. Use it to check any
        assembly that you write. Without cpu, it lists which processors take each line."""
        opened = self._open(snapshot)
        target = target if (target + cpu).strip() else unit_of_assembly(opened, text)
        unit, cpu = machine_called(opened, target, cpu)
        page = read_lines(opened, unit, EncodeRequest(text, cpu, mode, features, syntax))
        return _printed(opened, print_machine_code, page, part)

    def compile(
        self,
        source: Annotated[str, Field(description="One whole file. It can include only Clang's own headers")],
        language: Annotated[
            str, Field(description="ir, c, cpp, opencl or hip. By default the text tells")
        ] = "",
        target: Target = "",
        cpu: Annotated[str, Field(description="A processor, or several parted by commas")] = "",
        level: Annotated[str, Field(description="As after -O. Default: 2")] = "",
        mode: Mode = "",
        features: Features = "",
        fast_math: bool = False,
        snapshot: SnapshotName = "",
        part: Part = 1,
    ) -> str:
        """Compile a kernel or a function with clang and llc, in a sandbox. It gives the annotated assembly
        and, for a GPU, the registers and the occupancy; or else the compiler's errors."""
        opened = self._open(snapshot)
        if not source.strip():
            raise BadInputError("there is no source; give the text of a file")
        unit, cpus = machine_called(opened, target, cpu)
        request = CompileRequest(source, language, (cpus,), level, mode, fast_math, features)
        with self._compiling:
            page = compile_page(opened, unit, request)
        return _printed(opened, print_compiled, page, part)

    def explain(
        self,
        text: Annotated[str, Field(description="A compiler's assembly, or a disassembly")],
        target: Target = "",
        cpu: Cpu = "",
        loop: Annotated[
            str, Field(description="For llvm-mca's throughput: a loop's label, its line, or all")
        ] = "",
        snapshot: SnapshotName = "",
        part: Part = 1,
    ) -> str:
        """Annotate assembly: each line's meaning and latency, the loops and the spills, and for a GPU what
        each wait is for, the registers and the occupancy."""
        opened = self._open(snapshot)
        if not text.strip():
            raise BadInputError("there is no text; give assembly or a disassembly")
        unit, cpu = machine_called(opened, target, cpu) if cpu.strip() else (unit_called(opened, target), "")
        page = explain_page(opened, unit, ExplainRequest(text, cpu, loop))
        return _printed(opened, print_listing, page, part)

    def source(
        self,
        path: Annotated[str, Field(description="A file of LLVM. The end of its path will do")],
        line: Annotated[int, Field(ge=0, lt=10**9)] = 1,
        last_line: Annotated[int, Field(ge=0, lt=10**9, description="Default: some around line")] = 0,
        snapshot: SnapshotName = "",
        part: Part = 1,
    ) -> str:
        """Numbered lines of LLVM's source, tests, docs or generated tables, such as another answer cites."""
        opened = self._open(snapshot)
        return _printed(opened, print_passage, passage_at(opened, path, line, last_line), part)

    def _open(self, name: str) -> Snapshot:
        return self._index.open(name.strip() or self._default)


def _printed(snapshot: Snapshot, printer: Callable[[P], None], page: P, part: int) -> str:
    with transcribing() as transcript:
        printer(page)
    return answer(transcript.sections, _origin(snapshot), part)


def _origin(snapshot: Snapshot) -> str:
    version = snapshot.manifest.provenance.llvm_version
    return f"From snapshot {snapshot.name}" + (
        f" (LLVM {version})." if version and version != snapshot.name else "."
    )
