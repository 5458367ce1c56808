"""llc, on modules of LLVM IR."""

import re
from collections.abc import Sequence

from webref.compiler.answers import answer_of
from webref.compiler.batches import Batcher, Output
from webref.tools.runner import Limits, Run

# These add each instruction's record and bytes as comments, and change no code.
_ENCODING = "-show-mc-encoding"
ANNOTATING = ("-asm-show-inst", _ENCODING)

_DECLARATION = re.compile(r"^declare .*\n", re.MULTILINE)
_CALLED_INTRINSIC = re.compile(r"^\t[a-z][^;#\n]*\b(llvm\.[a-z][\w.]+)", re.MULTILINE)
_POSITION = re.compile(r"<stdin>:(\d+):\d+: error")
_CALLEE = re.compile(r"@llvm\.[\w.]+\(")


class Llc(Batcher):
    """Modules share a batch best when they hold only declarations and their function."""

    def run(self, arguments: Sequence[str], sources: Sequence[str], limits: Limits) -> Run:
        return answer_of(self.tool, [*arguments, *ANNOTATING], "".join(_declared_once(sources)), limits)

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
    return (_ENCODING,) if "Not supported instr" in (output.error or "") else ()


def _declared_once(sources: Sequence[str]) -> list[str]:
    seen: set[str] = set()

    def unless_seen(declaration: re.Match[str]) -> str:
        is_new = declaration[0] not in seen
        seen.add(declaration[0])
        return declaration[0] if is_new else "\n"

    return [_DECLARATION.sub(unless_seen, source) for source in sources]
