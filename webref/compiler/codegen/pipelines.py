"""The passes that llc runs for a target, in their order.

-debug-pass=Structure prints every pass's title, and apart from those the names of the registered ones.
-print-before-all gives title and name together, but not for analyses, which are paired by their position.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from webref.compiler.answers import answer_of
from webref.compiler.workshop import Workshop
from webref.model.codegen.passes import Pipeline, Pipelines, PipelineStep, Work
from webref.tools.runner import DEFAULT_LIMITS

_LEVELS = ("-O2", "-O0", "-O2 -global-isel")
_PRINTING = ("-debug-pass=Structure", "-print-before-all")
# Loop passes print nothing without a loop.
_LOOP = """define void @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 1000
  br i1 %done, label %end, label %loop
end:
  ret void
}
"""

_STRUCTURE = re.compile(
    r"^Pass Arguments: (.*)\n((?:(?!Pass Arguments: |(?:[#;] )?\*\*\*).+\n)+)", re.MULTILINE
)
_DUMP = re.compile(r"(# )?\*\*\* IR Dump Before (.*) \((\S+)\) \*\*\*")
_MANAGER = re.compile(r"Pass Manager$")
_PRINTER = re.compile(r"Print (?:Module|Function|Loop|Region|CallGraph) IR|MachineFunction Printer")


def pipelines(workshop: Workshop) -> Iterator[Pipelines]:
    """A target without GlobalISel refuses that option, and so has no such pipeline."""
    llc, found = workshop.llc.tool, list[Pipeline]()
    for level in _LEVELS:
        arguments = (*workshop.setups[-1].llc_arguments, *level.split())
        run = answer_of(llc, [*arguments, *_PRINTING], function_for(level), DEFAULT_LIMITS)
        steps = () if run.status else read_steps(run.stderr)
        if steps and all(steps != other.steps for other in found):
            found.append(Pipeline(level, arguments, steps))
    if found:
        yield Pipelines(unit=workshop.unit.name, name="", llc_version=llc.version, pipelines=tuple(found))


def function_for(level: str) -> str:
    """-O0 has no loop passes, and R600 cannot compile a loop there."""
    return "define void @f() {\n  ret void\n}\n" if level == "-O0" else _LOOP


def read_steps(printed: str) -> tuple[PipelineStep, ...]:
    structure = _STRUCTURE.search(printed)
    if not structure:
        return ()
    names = [name.removeprefix("-") for name in structure[1].split()]
    names = [name for name in names if name not in ("print-module", "print-function", "machineinstr-printer")]
    constant, titles = _titles(structure[2].splitlines())
    known: dict[str, set[str]] = defaultdict(set)
    works: dict[str, Work] = {}
    for is_machine, title, name in _DUMP.findall(printed):
        known[title].add(name)
        works[name] = "MIR" if is_machine else "IR"
    titles = constant + titles
    # What the first round learns of analyses parts the stretches that also hold an unregistered pass.
    for title, name in zip(titles, _paired(titles, names, known), strict=True):
        known[title].update(filter(None, [name]))
    steps = zip(titles, _paired(titles, names, known), strict=True)
    return tuple(
        PipelineStep(name, title, works.get(name, "analysis"))
        if name
        else PipelineStep(slug(title), title, "")
        for title, name in list(steps)[len(constant) :]
    )


def slug(title: str) -> str:
    """What webref calls a pass that has no name."""
    return "-".join(re.findall(r"[a-z0-9]+", title.lower()))


def _titles(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those of the passes that only hold data, and of those that run.

    What stands below a pass, and not below a manager, are analyses that the pass runs itself.
    """
    constant = [line for line in lines if not line.startswith(" ")]
    titles, depth_of_pass = [], None
    for line in lines[len(constant) :]:
        title, depth = line.strip(), len(line) - len(line.lstrip())
        if depth_of_pass is None or depth <= depth_of_pass:
            depth_of_pass = None if _MANAGER.search(title) else depth
            if depth_of_pass is not None and not _PRINTER.fullmatch(title):
                titles.append(title)
    return constant, titles


def _paired(titles: Sequence[str], names: Sequence[str], known: Mapping[str, set[str]]) -> list[str]:
    """Each title's name, or nothing. Between two known passes, equally many titles and names pair up."""
    paired: list[str] = []
    used = 0

    def fill(title_at: int, name_at: int) -> None:
        count = title_at - len(paired)
        paired.extend(names[used:name_at] if name_at - used == count else [""] * count)

    for at, title in enumerate(titles):
        reach = range(used, min(used + at - len(paired) + 1, len(names)))
        found = next((index for index in reach if names[index] in known.get(title, ())), None)
        if found is not None:
            fill(at, found)
            paired.append(names[found])
            used = found + 1
    fill(len(titles), len(names))
    return paired
