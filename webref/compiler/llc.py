"""llc, on modules of LLVM IR."""

import re
from collections.abc import Sequence
from dataclasses import replace

from webref.compiler.answers import answer_of
from webref.compiler.assembly import LISTED
from webref.compiler.batches import Batcher, Output
from webref.tools.runner import Limits, Run

# These add each instruction's record and bytes as comments, and change no code.
_ENCODING = "-show-mc-encoding"
_RECORDS = "-asm-show-inst"
# Lists each function's records on standard error, as they are just before they are printed.
_LISTING = "-print-after=stack-frame-layout"

_DECLARATION = re.compile(r"^declare .*\n", re.MULTILINE)
_CALLED_INTRINSIC = re.compile(r"^\t[a-z][^;#\n]*\b(llvm\.[a-z][\w.]+)", re.MULTILINE)
_POSITION = re.compile(r"<stdin>:(\d+):\d+: error")
_CALLEE = re.compile(r"@llvm\.[\w.]+\(")
_NOT_ENCODED = re.compile(r"Not supported instr|Unsupported instruction :")
_IN_PRINTER = re.compile(r"Running pass '.*Printer' on function")
_LISTED_FUNCTION = re.compile(
    r"^# \*\*\* IR Dump.*\n# Machine code for function (\S+):((?s:.*?))^# End .*\n", re.MULTILINE
)
_LISTED_RECORD = re.compile(r"^  (?:[^=\n(]* = )?(?:[a-z-]+ (?=[A-Za-z]))*(\w+)(?: |$)", re.MULTILINE)


class Llc(Batcher):
    """Modules share a batch best when they hold only declarations and their function."""

    _needs_listing = False

    def run(self, arguments: Sequence[str], sources: Sequence[str], limits: Limits) -> Run:
        """An llc can crash as it annotates a virtual register, as 22's does for NVPTX. It then gets to list
        the records in place of that."""
        module = "".join(_declared_once(sources))
        if not self._needs_listing:
            annotated = answer_of(self.tool, [*arguments, _RECORDS, _ENCODING], module, limits)
            if not _crashed_in_printer(annotated):
                return annotated
        listed = answer_of(self.tool, [*arguments, _LISTING, _ENCODING], module, limits)
        if not self._needs_listing and _crashed_in_printer(listed):
            return annotated
        self._needs_listing = True
        return _with_listings(listed)

    def compile(self, arguments: Sequence[str], sources: Sequence[str]) -> list[Output]:
        return [self._unless_unknown(output) for output in super().compile(arguments, sources)]

    def _unless_unknown(self, output: Output) -> Output:
        """A tree can have an intrinsic that llc lacks, and llc then calls a function of that name."""
        if "llvm." in output.assembly and (unknown := _CALLED_INTRINSIC.search(output.assembly)):
            return Output(error=f"llc {self.tool.version} does not know {unknown[1]}, and emits a call to it")
        return output

    def suspects(self, stderr: str, sources: Sequence[str]) -> list[int]:
        """The parser gives a line, and the verifier quotes each call that it refuses."""
        if position := _POSITION.search(stderr):
            line = int(position[1])
            for at, source in enumerate(_declared_once(sources)):
                if (line := line - source.count("\n")) <= 0:
                    return [at]
        callees = {callee.rstrip("(") for callee in _CALLEE.findall(stderr)}
        callees.update(re.findall(r"^ptr (@llvm\.[\w.]+)$", stderr, re.MULTILINE))
        return [at for at, source in enumerate(sources) if any(f"{name}(" in source for name in callees)]


def needed_to_fail(output: Output) -> tuple[str, ...]:
    """The further option without which llc would print the code, as only its bytes cannot be made."""
    return (_ENCODING,) if _NOT_ENCODED.search(output.error or "") else ()


def _crashed_in_printer(run: Run) -> bool:
    return run.crashed and "LLVM ERROR" not in run.stderr and _IN_PRINTER.search(run.stderr) is not None


def _with_listings(run: Run) -> Run:
    """Moves each function's records from standard error to the start of its assembly."""
    records = {name: _LISTED_RECORD.findall(text) for name, text in _LISTED_FUNCTION.findall(run.stderr)}
    stdout = re.sub(
        r"(\S+) -- Begin function (\S+)\n",
        lambda start: f"{start[0]}{start[1]} {LISTED}{' '.join(records.get(start[2], ()))}\n",
        run.stdout,
    )
    return replace(run, stdout=stdout, stderr=_LISTED_FUNCTION.sub("", run.stderr))


def _declared_once(sources: Sequence[str]) -> list[str]:
    seen: set[str] = set()

    def unless_seen(declaration: re.Match[str]) -> str:
        is_new = declaration[0] not in seen
        seen.add(declaration[0])
        return declaration[0] if is_new else "\n"

    return [_DECLARATION.sub(unless_seen, source) for source in sources]
