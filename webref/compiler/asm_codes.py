"""Asks llc which registers each constraint of inline assembly gives, and what each modifier prints."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from msgspec.structs import replace

from webref.compiler.answers import answer_of
from webref.compiler.batches import FUNCTION, Batcher, Output
from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.places import Place
from webref.model.registers.asm_codes import Allocation, AsmCode, Constraint, Modifier, Printing, Probe, in_ir
from webref.model.registers.register_file import RegisterFile
from webref.sources.layout import TARGETS
from webref.store.facts import Facts
from webref.text.lines import decode_text
from webref.tools.runner import Limits, Run

# By their names in TableGen: each as in IR, and its least size in bits.
_USUAL_TYPES = {
    **{f"i{bits}": (f"i{bits}", bits) for bits in (8, 16, 32, 64, 128)},
    "f32": ("float", 32),
    "f64": ("double", 64),
}
_OTHER_TYPES = {  # tried where one of the target's classes has them
    "i1": ("i1", 1),
    "f16": ("half", 16),
    "f80": ("x86_fp80", 80),
    "v16i1": ("<16 x i1>", 16),
    **{f"v{count}i32": (f"<{count} x i32>", 32 * count) for count in (2, 3, 4, 8, 16, 32)},
    **{f"nxv{count}i32": (f"<vscale x {count} x i32>", 32 * count) for count in (2, 4, 8, 16)},
    "nxv16i1": ("<vscale x 16 x i1>", 16),
}
_UNTRIED = ("m", "X")  # memory, and anything at all
# Of a constraint's registers, those that a modifier is tried on.
_MODIFIED_TYPES = ("i32", "i64", "float", "<4 x i32>", "<vscale x 4 x i32>")
_OTHER_OPERANDS = (("i", "i32 42"), ("i", "i32 0"), ("m", "ptr elementtype(i32) %p"))

_MARK = "@@"
_SELECTING = ("-print-after=finalize-isel", "-stop-after=finalize-isel", "-filetype=null")
_PRINTING = ("-no-integrated-as",)  # so that the text is printed, and not parsed
_FINISHED = re.compile(
    rf"(?:# Machine code for|-- Begin) function {FUNCTION}_(\d+)_\b(.*?)(?:# End machine|-- End function)",
    re.DOTALL,
)
_RUNNING = re.compile(rf"Running pass '.*' on function '@{FUNCTION}_(\d+)_'")
_USE = re.compile(r"\$0:\[reguse(?::(\w+))?\](.*?)(?:, \$\d+:|$)")
_CODE = re.compile(r"[A-Za-z][A-Za-z0-9]{0,2}")
_LITERAL = re.compile(r"'([A-Za-z0-9])'|\"([A-Za-z][A-Za-z0-9]{0,2})\"")
_SECOND_LETTER = re.compile(r"\bConstraint\[1\]")


class _Prober(Batcher):
    """Gives each function's lines that hold the mark. llc goes on after a statement that it refuses."""

    largest_batch = 512

    def run(self, arguments: Sequence[str], sources: Sequence[str], limits: Limits) -> Run:
        return answer_of(self.tool, arguments, "".join(sources), limits)

    def settled(self, run: Run, count: int) -> tuple[dict[int, Output], int]:
        outputs = {
            int(at): Output("\n".join(line for line in text.split("\n") if _MARK in line))
            for at, text in _FINISHED.findall(run.stderr + run.stdout)
        }
        failed = [int(at) for at in _RUNNING.findall(run.stderr)[-1:]] if not run.ran_out_of_cpu else []
        if not outputs and count == 1:
            failed = [0]
        return {at: Output() for at in failed} | outputs, max(failed, default=0)


def probe_codes(workshop: Workshop) -> Iterator[Finding]:
    """LangRef's codes, and those that the target's C++ spells and that llc turns out to take."""
    prober = _Prober(workshop.llc.tool, workshop.cache, workshop.llc.tally)
    setups, facts, unit = workshop.setups, Facts(workshop.catalog), workshop.unit.name
    tool = f"llc {prober.tool.version}"

    listed: dict[str, AsmCode] = {each.name: each for each in facts.all(Constraint, unit)}
    spelled = _spelled_in(workshop, "ISelLowering.cpp", ("getConstraintType", "getRegForInlineAsmConstraint"))
    candidates = dict.fromkeys((*listed, *spelled))
    codes = [code for code in candidates if _CODE.fullmatch(code) and code not in _UNTRIED]
    sizes = _Sizes(facts.get(RegisterFile, unit, ""))
    # Most codes give no register, and trying each with every type on all of a GPU's processors is slow.
    at_the_ends = _allocations(prober, [setups[0], setups[-1]], codes, sizes, list(sizes.types))
    with_a_word = _allocations(prober, setups, codes, sizes, ["i32"])
    giving = [code for code in codes if at_the_ends[code] or with_a_word[code]]
    allocations = _allocations(prober, setups, giving, sizes, list(sizes.types))
    for code in codes:
        probe = Probe(
            unit=unit, name=f"constraint/{code}", tool=tool, processors=tuple(s.cpu for s in setups)
        )
        probe = replace(probe, handled_at=spelled.get(code), allocations=tuple(allocations[code]))
        yield from _findings(Constraint, code, probe, code in listed)

    listed = {each.name: each for each in facts.all(Modifier, unit)}
    spelled = _spelled_in(workshop, "AsmPrinter.cpp", ("PrintAsmOperand", "PrintAsmMemoryOperand"))
    codes = [code for code in dict.fromkeys((*listed, *spelled)) if len(code) == 1 and code.isalpha()]
    printings = _printings(prober, setups[-1], codes, _operands(allocations, setups[-1].cpu))
    for code in codes:
        probe = Probe(unit=unit, name=f"modifier/{code}", tool=tool, processors=(setups[-1].cpu,))
        probe = replace(probe, handled_at=spelled.get(code), printings=tuple(printings[code]))
        yield from _findings(Modifier, code, probe, code in listed)


def _findings(kind: type[AsmCode], code: str, probe: Probe, is_listed: bool) -> Iterator[Finding]:
    if is_listed:
        yield probe
    elif probe.handled_at and (probe.allocations or probe.printings):
        fact = kind(unit=probe.unit, name=code, meanings=(), place=probe.handled_at)
        yield from (probe, fact, fact.entry(probe.gist))


class _Sizes:
    """The types to try, and whether registers can hold one. llc selects for an operand that is too large,
    and only fails later or drops its upper bits."""

    def __init__(self, file: RegisterFile | None) -> None:
        classes = file.classes if file else []
        held = {name for each in classes for name in each.value_types}
        self.types = dict(
            own for name, own in (_USUAL_TYPES | _OTHER_TYPES).items() if name in {*held, *_USUAL_TYPES}
        )
        self._of_classes = {each.name: max(each.widths) for each in classes if each.widths}
        names = (register.name.lower() for register in (file.registers if file else ()))
        self._of_registers = dict(zip(names, file.widths() if file else (), strict=True))

    def can_hold(self, row: Allocation) -> bool:
        wanted = self.types[row.type]
        if row.registers:
            return sum(self._of_registers.get(name, 0) for name in row.registers) >= wanted
        return self._of_classes.get(row.register_class, wanted) * row.count >= wanted


def _spelled_in(workshop: Workshop, file_ending: str, functions: Sequence[str]) -> dict[str, Place]:
    """The letters and short strings in those functions of the target's, each with its first line."""
    found: dict[str, Place] = {}
    paths = [
        path for path in workshop.tree.walk(f"{TARGETS}/{workshop.unit.target}") if path.endswith(file_ending)
    ]
    for function, path in product(functions, paths):
        text = decode_text(workshop.tree.read(path) or b"")
        if body := re.search(rf"^(?:\w.*)?\w::{function}\((?s:.*?)^}}", text, re.MULTILINE):
            first = text.count("\n", 0, body.start()) + 1
            for code, line in codes_in(body[0]):
                found.setdefault(code, Place(path, first + line))
    return found


def codes_in(body: str) -> Iterator[tuple[str, int]]:
    """After `case 'Y':`, a letter inside a test of `Constraint[1]` is the second of a code such as `Yz`."""
    first, depth = "", None
    for number, line in enumerate(body.split("\n")):
        code, indent = line.partition("//")[0], len(line) - len(line.lstrip())
        if _SECOND_LETTER.search(code):
            depth = indent
        elif depth is not None and code.strip() and indent < depth:
            depth = None
        for letter, word in _LITERAL.findall(code):
            first = letter if letter and depth is None else first
            yield word or (letter if depth is None else first + letter), number


def _function(text: str, constraint: str, operand: str) -> str:
    """An input, as llc refuses one of the wrong kind, where such an output can crash it."""
    call = f'call void asm sideeffect "{text}", "{constraint}"({operand})'
    return f"define void @{FUNCTION}(ptr %p) nounwind {{\n  {call}\n  ret void\n}}\n"


def _allocations(
    prober: _Prober, setups: Sequence[Setup], codes: Sequence[str], sizes: _Sizes, types: Sequence[str]
) -> dict[str, list[Allocation]]:
    """Processors that give the same share a row."""
    trials = list(product(codes, types))
    sources = [_function(_MARK, in_ir(code), f"{type_name} undef") for code, type_name in trials]
    outputs = [prober.compile((*setup.llc_arguments, *_SELECTING), sources) for setup in setups]
    found: dict[str, list[Allocation]] = defaultdict(list)
    for (code, type_name), *results in zip(trials, *outputs, strict=True):
        givers: dict[Allocation, list[str]] = defaultdict(list)
        for setup, output in zip(setups, results, strict=True):
            if given := _USE.search(output.assembly):
                fixed, count = tuple(re.findall(r"\$([a-z]\w*)", given[2])), given[2].count("%")
                row = Allocation(
                    type=type_name, processors=(), register_class=given[1] or "", registers=fixed
                )
                givers[replace(row, count=count or len(fixed))].append(setup.cpu)
        found[code] += (
            replace(row, processors=tuple(cpus)) for row, cpus in givers.items() if sizes.can_hold(row)
        )
    return found


def _operands(allocations: Mapping[str, Sequence[Allocation]], cpu: str) -> list[tuple[str, str]]:
    """A code and a type for each register class, the general ones first."""
    chosen: dict[str, tuple[str, str]] = {}
    for code in sorted(allocations, key=lambda code: (code != "r", len(code), code.isupper())):
        for row in allocations[code]:
            if (
                cpu in row.processors
                and row.register_class
                and row.count == 1
                and row.type in _MODIFIED_TYPES
            ):
                chosen.setdefault(row.register_class, (code, row.type))
    return list(chosen.values())


def _printings(
    prober: _Prober, setup: Setup, codes: Sequence[str], registers: Sequence[tuple[str, str]]
) -> dict[str, list[Printing]]:
    operands = [*((code, f"{type_name} undef") for code, type_name in registers), *_OTHER_OPERANDS]
    trials = list(product(codes, operands))
    sources = [
        _function(
            f"{_MARK}$0{_MARK}${{0:{code}}}{_MARK}", "*m" if constraint == "m" else in_ir(constraint), operand
        )
        for code, (constraint, operand) in trials
    ]
    found: dict[str, list[Printing]] = defaultdict(list)
    outputs = prober.compile((*setup.llc_arguments, *_PRINTING), sources)
    for (code, (constraint, operand)), output in zip(trials, outputs, strict=True):
        pieces = output.assembly.split(_MARK)[1:-1]
        is_new = pieces not in ([row.plain, row.modified] for row in found[code])
        if len(pieces) == 2 and all(pieces) and is_new:
            shown = "ptr" if constraint == "m" else operand.removesuffix(" undef")
            row = Printing(constraint=constraint, operand=shown, plain=pieces[0], modified=pieces[1])
            found[code].append(row)
    return found
