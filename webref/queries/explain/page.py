"""The annotated listing: of a compiler's assembly, of a disassembly, or of an object file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from webref.listings import flow
from webref.listings.amdgpu.resources import Resources
from webref.listings.flow import Routine, Step
from webref.listings.reading import Listing, read_listing
from webref.model.errors import BadInputError
from webref.queries.encodings.requests import is_decodable, machine_of, tools_for
from webref.queries.explain.answers import (
    WHOLE,
    ExplainPage,
    ExplainRequest,
    Function,
    Line,
    Loop,
    Throughput,
)
from webref.queries.explain.assembling import Assembled, assemble
from webref.queries.explain.confined import ConfinedTools
from webref.queries.explain.given import Given, code_units, read_given, style_for
from webref.queries.explain.gpu import GpuAnnotator
from webref.queries.explain.instructions import Instructions, Known
from webref.queries.explain.throughput import MOST_ANALYSED, throughput
from webref.queries.instructions.target import target_of
from webref.store import pacing
from webref.store.snapshot import Snapshot

_COSTLY_LINES = 3000
_MOST_LANES = 8
_SPILL = re.compile(r"-byte (?:Folded )?(Spill|Reload)")


def empty_page(snapshot: Snapshot, unit: str) -> ExplainPage:
    unit = snapshot.unit(unit).name
    if unit not in code_units(snapshot):
        raise BadInputError(f"{unit} has no instructions; choose one of {', '.join(code_units(snapshot))}")
    return ExplainPage(unit=unit, processors=list(target_of(snapshot, unit).processors))


def explain_page(
    snapshot: Snapshot,
    unit: str,
    request: ExplainRequest,
    data: bytes | None = None,
    *,
    must_confine: bool = True,
) -> ExplainPage:
    """`data` is a file, which takes the place of `request.text`. `unit` may be empty.

    With `must_confine`, llvm-objdump and llvm-mca run only where the kernel can confine them.
    """
    if unit:
        page = empty_page(snapshot, unit)
        if not data and not request.text.strip():
            return page
        unit = page.unit
    tools = ConfinedTools(tools_for(snapshot), must_confine)
    given = read_given(snapshot, unit, request, data or None, tools)
    if len(given.lines) > _COSTLY_LINES:
        pacing.declare_costly()
    return _Explainer(snapshot, given, request, tools).page()


class _Explainer:
    def __init__(
        self, snapshot: Snapshot, given: Given, request: ExplainRequest, tools: ConfinedTools
    ) -> None:
        self._snapshot, self._given, self._request, self._tools = snapshot, given, request, tools
        self._style, toolchain = style_for(snapshot, given.unit)
        self._listing = read_listing(given.lines, self._style, toolchain.comment, request.source_file)
        if given.file:
            self._listing.functions.update(given.file.functions)
            self._listing.symbols.update(given.file.constants)
            for statement in self._listing.statements:
                statement.relocated_to = given.file.label_addresses.get(statement.address or 0)
        self._instructions = Instructions(snapshot, given.unit, given.cpu, self._style)
        self._pieces, self._class_of = cache(self._instructions.pieces), cache(self._instructions.class_of)
        self._known = self._identify({statement.text: None for statement in self._listing.statements})

    def page(self) -> ExplainPage:
        given, listing = self._given, self._listing
        if not any(known.mnemonic for known in self._known.values()):
            raise BadInputError(
                f"there is no instruction of {given.unit} here; give assembly or an object file"
            )
        page = empty_page(self._snapshot, given.unit)
        page.cpu, page.read_as, page.notices = (
            given.cpu or None,
            _read_as(given, listing),
            list(self._notices()),
        )
        gpu = None
        if self._snapshot.unit(given.unit).known_as == "AMDGPU":
            gpu = GpuAnnotator(self._snapshot, given, listing, self._instructions)
            page.notices += gpu.notices()
        traits = (self._known[statement.text].traits for statement in listing.statements)
        steps = [Step(s, t.flow, t.has_delay_slot) for s, t in zip(listing.statements, traits, strict=True)]
        routines = flow.routines(listing, steps, self._style)
        names = Counter(routine.name for routine in routines)
        if gpu and len(names) < len(routines):
            twice = names.most_common(1)[0][0]
            page.notices.append(f"Functions that share a name, as {twice} does, are shown without resources.")
        for routine in routines:
            function = self._function(routine)
            if gpu:
                gpu.annotate(routine, function, is_unique=names[routine.name] == 1)
            function.classes = dict(Counter(line.kind for line in function.lines).most_common())
            page.functions.append(function)
        page.registers = self._instructions.registers
        if chosen := self._request.loop.strip():
            page.throughput = self._throughput(page.functions, chosen)
        return page

    def _identify(self, texts: dict[str, None]) -> dict[str, Known]:
        known = {text: self._instructions.known(text) for text in texts}
        asked = [text for text in texts if known[text].is_open or not self._style.has_telling_mnemonics]
        for text, assembled in self._assemble(asked).items():
            known[text] = self._instructions.known(text, assembled.record)
        return known

    def _assemble(self, texts: Sequence[str]) -> dict[str, Assembled]:
        snapshot, given = self._snapshot, self._given
        if (
            not texts
            or not is_decodable(snapshot, given.unit)
            or snapshot.unit(given.unit).known_target.is_virtual
        ):
            return {}
        return assemble(snapshot, machine_of(snapshot, given.unit), self._tools.plain, given.cpu, texts)

    def _notices(self) -> Iterator[str]:
        if self._listing.is_cut_off:
            yield "The text ends inside a macro, a kernel's descriptor or the metadata, which was left out."
        given = self._given
        if given.named_cpu not in ("", given.cpu):
            yield f"The text is for {given.named_cpu}, and is read here as for {given.cpu}."
        if given.file and given.file.others:
            yield f"The bundle also has code for {', '.join(given.file.others)}; choose that to read it."
        openers = (name for name in dict.fromkeys(self._listing.unexpanded) if not name.startswith(".e"))
        if unexpanded := ", ".join(list(openers)[:5]):
            yield f"Directives are never run, so nothing is included, repeated or left out for {unexpanded}."
        if unknown := [each.line for each in self._listing.statements if not self._known[each.text].mnemonic]:
            more = f", and {len(unknown) - 1:,} more" * (len(unknown) > 1)
            yield f"No opcode of {given.unit} was found for line {unknown[0]}{more}."

    def _function(self, routine: Routine) -> Function:
        numbers = [step.statement.line for step in routine.steps]
        lines: list[Line] = []
        for step, loop in zip(routine.steps, routine.loop_at, strict=True):
            statement, known = step.statement, self._known[step.statement.text]
            spill = "-byte" in statement.comment and _SPILL.search(statement.comment)
            line = Line(
                line=statement.line,
                text=statement.text,
                mnemonic=known.mnemonic,
                note=known.meaning,
                kind=self._class_of(known.traits.kind, self._pieces(statement.text)),
                latency=known.traits.latency,
                labels=routine.labels_at(len(lines)) if statement.labels else (),
                address=statement.address,
                source_line=statement.source_line,
                loop=numbers[loop.header] if loop else None,
                spill=spill[1].lower() if spill else "",
                pieces=self._pieces(statement.text),
            )
            if statement.relocation and not statement.relocation.startswith(".L"):
                line.note = f"{line.note}; the linker fills in {statement.relocation}".lstrip("; ")
            lines.append(line)
        lanes = flow.lanes(routine.targets, _MOST_LANES)
        for source, target in routine.targets.items():
            lines[source].target, lines[source].lane = numbers[target], lanes.get(source)
        spills = Counter(line.spill for line in lines)
        is_told = self._listing.has_compiler_comments or spills[""] < len(lines)
        return Function(
            name=routine.name,
            resources=Resources(),
            classes={},
            spills=spills["spill"] if is_told else None,
            reloads=spills["reload"] if is_told else None,
            loops=[_loop(loop, lines) for loop in routine.loops],
            lines=lines,
        )

    def _throughput(self, functions: Sequence[Function], chosen: str) -> Throughput:
        header, lines = _loop_lines(functions, chosen)
        refusal = ""
        if self._snapshot.unit(self._given.unit).known_target.is_virtual:
            refusal = f"{self._given.unit} is a virtual target, which llvm-mca cannot time"
        elif not self._given.cpu:
            refusal = "llvm-mca needs a processor; choose one"
        elif len(lines) > MOST_ANALYSED:
            refusal = f"llvm-mca is asked about at most {MOST_ANALYSED:,} instructions"
        if refusal:
            return Throughput(loop=header, instructions=len(lines), error=refusal)
        pacing.declare_costly()
        assembled = self._assemble(list(dict.fromkeys(line.text for line in lines)))
        return throughput(machine_of(self._snapshot, self._given.unit), self._tools, header, lines, assembled)


def _read_as(given: Given, listing: Listing) -> str:
    return "an object file" if given.file else "a disassembly" if listing.is_disassembly else "assembly"


def _loop(loop: flow.Loop, lines: Sequence[Line]) -> Loop:
    header = lines[loop.header]
    return Loop(
        line=header.line,
        label="".join(header.labels[-1:]),
        first=lines[loop.first].line,
        last=lines[loop.last].line,
        instructions=loop.size,
        depth=loop.depth,
        parent=lines[loop.parent.header].line if loop.parent else None,
    )


def _loop_lines(functions: Sequence[Function], chosen: str) -> tuple[int | None, list[Line]]:
    if chosen == WHOLE:
        return None, [line for function in functions for line in function.lines]
    for function in functions:
        for loop in (each for each in function.loops if chosen in (str(each.line), each.label)):
            members = {loop.line}
            for inner in sorted(function.loops, key=lambda each: each.depth):
                members.update([inner.line] if inner.parent in members else [])
            return loop.line, [line for line in function.lines if line.loop in members]
    known = ", ".join(each.label or str(each.line) for function in functions for each in function.loops[:10])
    raise BadInputError(
        f"there is no loop {chosen[:60]!r}; choose from {known[:300]}{', ' * bool(known)}{WHOLE}"
    )
