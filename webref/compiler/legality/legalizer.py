"""llc's legalizer alone, on functions of MIR, and the reading of what it leaves."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from webref.compiler.answers import Tally, answer_of
from webref.compiler.batches import FUNCTION, Batcher, Output, is_missed
from webref.model.selection.legality import ARTIFACTS, Step, Verdict, mir_function
from webref.sources.tools import Compiler
from webref.store.results import ResultCache
from webref.tools.runner import Limits, Run

# With these, a function that cannot be legalized gets a remark, and llc goes on.
_KEEP_GOING = ("-global-isel-abort=2", "-pass-remarks-missed=gisel-legalize", "-simplify-mir")

_NUMBER = rf"{FUNCTION}_(\d+)_"
_BODY = re.compile(rf"^name: +{_NUMBER}\n(?:.*\n)*?body: +\|\n((?: .*\n|\n)*)", re.MULTILINE)
_REMARK = re.compile(rf"(unable to legalize instruction: .*) \(in function: {_NUMBER}\)")
_ENDED_IN = re.compile(rf"Running pass '.*' on function '@{_NUMBER}'")
_REFUSED_AT = re.compile(rf"^- function: +{_NUMBER}|<stdin>:(\d+):\d+: ", re.MULTILINE)
_FATAL = re.compile(r"^LLVM ERROR: .*", re.MULTILINE)
_INSTRUCTION = re.compile(r"^    (?:[^=\n]* = )?(?:[a-z-]+ )*(?P<opcode>[A-Z]\w*)(?P<rest>.*)", re.MULTILINE)
_TYPE = re.compile(r"%\d+(?::\w+)?\(([^()]*)\)")
_INTRINSIC = re.compile(r"intrinsic\(@([\w.]+)\)")
_CALLEE = re.compile(r"&(\w+)")
_USE_TYPE = re.compile(r"(?<=\d)\([^()]*\)")
_FRAME = frozenset({"IMPLICIT_DEF", "KILL"})
_INCIDENTAL = ARTIFACTS | {"COPY", "G_CONSTANT", "G_FCONSTANT", "G_IMPLICIT_DEF", "G_BITCAST", "G_INSERT"}


class LegalizerRuns(Batcher):
    """An output's `assembly` is the function's body afterwards. It has none where llc gave no verdict."""

    largest_batch = 768
    smallest_batch = 128

    def __init__(self, tool: Compiler, cache: ResultCache, tally: Tally) -> None:
        super().__init__(tool, cache, tally)
        self._endless: set[tuple[str, bool]] = set()
        self._sent: list[str] = []

    def run(self, arguments: Sequence[str], sources: Sequence[str], limits: Limits) -> Run:
        """A function takes a fraction of a millisecond, unless a target's rules go round in a circle. That
        costs a second to find out, so the opcode's other vectors, or its other scalars, are then left out."""
        self._sent = ["" if _family(each) in self._endless else each for each in sources]
        brief = replace(limits, cpu_seconds=1)
        run = answer_of(self.tool, [*arguments, *_KEEP_GOING], "".join(self._sent), brief)
        if run.ran_out_of_cpu and len(sources) == 1:
            self._endless.add(_family(sources[0]))
        return run

    def settled(self, run: Run, count: int) -> tuple[dict[int, Output], int]:
        if run.status == 0:
            errors = {int(at): error for error, at in _REMARK.findall(run.stderr)}
            bodies = {int(at): body for at, body in _BODY.findall(run.stdout)}
            return {at: Output(bodies.get(at, ""), errors.get(at)) for at in range(count)}, 0
        ended = _ENDED_IN.findall(run.stderr)
        if count > 1 and (run.ran_out_of_cpu or not ended):
            return {}, 0
        last, fatal = int(ended[-1]) if ended else 0, _FATAL.search(run.stderr)
        return {last: Output(error=fatal[0] if ended and fatal else None)}, last

    def suspects(self, stderr: str, sources: Sequence[str]) -> list[int]:
        """The verifier names a function, and the parser a line."""
        found = _REFUSED_AT.search(stderr)
        if found is None or found[1]:
            return [int(found[1])] if found else []
        line = int(found[2])
        return [at for at, source in enumerate(self._sent) if (line := line - source.count("\n")) <= 0][:1]


def _family(source: str) -> tuple[str, bool]:
    return source.partition("G_")[2].partition(" ")[0], "<" in source


def source_of(body: str) -> str:
    return mir_function(FUNCTION, body)


@lru_cache(1 << 12)  # processors mostly agree
def verdict_of(opcode: str, body: str, output: Output) -> Verdict | None:
    if output.error and not is_missed(output.error):
        failure = Verdict("fails", error=output.error)
        # The legalizer turns to artifacts once all else is legal, so it has dealt with the opcode itself.
        if not output.assembly or opcode in ARTIFACTS or failure.stuck_at not in ARTIFACTS:
            return failure
    if not output.assembly:
        return None
    left = _working(output.assembly)
    if list(map(_shape, left)) == list(map(_shape, _working(source_of(body)))):
        return Verdict("legal")
    calls = tuple(dict.fromkeys(_CALLEE.findall(output.assembly)))
    generic = [each for each in left if each["opcode"].startswith("G_") or not calls]
    principal = [each for each in generic if each["opcode"] not in _INCIDENTAL]
    counts = Counter((_operation(each), _types(each)) for each in principal or ([] if calls else left))
    return Verdict("rewritten", tuple(Step(*key, count) for key, count in counts.items()), calls)


def _working(body: str) -> list[re.Match[str]]:
    return [each for each in _INSTRUCTION.finditer(body) if each["opcode"] not in _FRAME]


def _shape(instruction: re.Match[str]) -> str:
    """llc prints the types of some operands too, and its own spelling of an access to memory."""
    return _USE_TYPE.sub("", instruction[0].partition(" :: ")[0])


def _operation(instruction: re.Match[str]) -> str:
    intrinsic = _INTRINSIC.search(instruction["rest"])
    return intrinsic[1] if intrinsic else instruction["opcode"]


def _types(instruction: re.Match[str]) -> str:
    """llc prints a type once for each type index, and for every result."""
    return ", ".join(dict.fromkeys(_TYPE.findall(instruction[0])))
