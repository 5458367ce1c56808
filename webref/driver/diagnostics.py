"""Reads what clang and llc say into messages, each at its line of the reader's source."""

import re
import signal
from collections.abc import Callable

from msgspec import Struct

from webref.driver.programs import MEMORY
from webref.tools.runner import Run

_MOST, _LONGEST, _MOST_DETAILS = 50, 1000, 12
_PROGRAM = re.compile(r"^(?:\S*(?:llc|clang)[\w.-]*: (?:error: (?=\S*llc[\w.-]*: ))?)+")
_PLACE = r"(?P<file>[^:\n]+):(?P<line>\d+):(?P<column>\d+): "
_SEVERITY = r"(?:fatal )?(?P<severity>error|warning|note|LLVM ERROR): "
# The front ends put the place first, and the back end the severity.
_FORMS = [re.compile(each) for each in (_PLACE + _SEVERITY, _SEVERITY + _PLACE, _SEVERITY)]
_INCLUDED = re.compile(r"In file included from (?:<stdin>:(\d+))?")
_COOKIE = re.compile(r"!srcloc = (\d+)")
_SELECTED_LINE = re.compile(r"(?:<stdin>|\bsource):(\d+)")
_IGNORED = re.compile(
    r"\d+ (?:error|warning)s? .*generated|PLEASE |Stack dump|\d+\.\t| *#?\d+ +\S*(?:0x|lib|llc|clang)"
)
_PASS = re.compile(r"Running pass ['\"].*")
_NO_MEMORY = re.compile(r"out of memory|bad_alloc|Cannot allocate memory")


class Diagnostic(Struct):
    severity: str  # error or warning
    message: str
    line: int = 0  # of the source; 0 where the tool names none
    column: int = 0
    details: list[str] = []  # its notes, and what it quotes


def diagnostics_of(
    name: str, run: Run, line_of_cookie: Callable[[str], int] | None = None
) -> list[Diagnostic]:
    """A run that failed gives at least one error."""
    if run.stopped:
        return [Diagnostic("error", run.stopped)]
    if run.status and _NO_MEMORY.search(run.stderr):
        return [Diagnostic("error", f"{name} was stopped at the limit of {MEMORY >> 30} GB of memory")]
    found = _read(run.stderr, line_of_cookie)
    if run.status and not any(each.severity == "error" for each in found):
        ending = f"ended with status {run.status}"
        if run.status < 0:
            ending = f"crashed ({signal.strsignal(-run.status)})"
        where = "".join(f". {each}" for each in _PASS.findall(run.stderr)[-1:])
        found.append(Diagnostic("error", f"{name} {ending}{where}"[:_LONGEST]))
    return sorted(found, key=lambda each: each.severity != "error")[:_MOST]


def _read(output: str, line_of_cookie: Callable[[str], int] | None) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    including = 0
    for whole in output.split("\n"):
        text = _PROGRAM.sub("", whole[:_LONGEST])
        if included := _INCLUDED.match(text):
            including = int(included[1] or including)
        elif (cookie := _COOKIE.search(text)) and found:
            found[-1].line = line_of_cookie(cookie[1]) if line_of_cookie else 0
        elif start := next(filter(None, (form.match(text) for form in _FORMS)), None):
            _add(found, start, including)
        elif text.strip() and not _IGNORED.match(text):
            if not found:  # such as the verifier's findings, and a processor that llc does not know
                found.append(Diagnostic("warning", text))
            elif len(found[-1].details) < _MOST_DETAILS:
                found[-1].details.append(text)
    for each in found:
        if not each.line and (selected := _SELECTED_LINE.search(each.message)):
            each.line = int(selected[1])
    return found


def _add(found: list[Diagnostic], start: re.Match[str], including: int) -> None:
    place, message = start.groupdict(), start.string[start.end() :]
    is_own = place.get("file") == "<stdin>" or (start.re is _FORMS[1] and place["file"] != "<inline asm>")
    line, column = (int(place["line"]), int(place["column"])) if is_own else (0, 0)
    if start["severity"] != "note":
        severity = "warning" if start["severity"] == "warning" else "error"
        message = start.string if start["severity"] == "LLVM ERROR" else message
        found.append(Diagnostic(severity, message, line or including, column))
    elif found:
        found[-1].line = found[-1].line or line
        if len(found[-1].details) < _MOST_DETAILS:
            found[-1].details.append(f"line {line}: {message}" if line else message)
