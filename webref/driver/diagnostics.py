"""Reads what clang and llc say into messages, each at its line of the reader's source."""

import re
import signal

from msgspec import Struct

from webref.driver.modules import Module
from webref.driver.programs import MEMORY
from webref.tools.runner import Run

_MOST, _LONGEST, _MOST_DETAILS = 50, 1000, 12
_PROGRAM = re.compile(r"^(?:\S*(?:llc|clang)[\w.-]*: (?:error: (?=\S*llc[\w.-]*: ))?)+")
_PLACE = r"(?P<file>[^:\n]+):(?P<line>\d{1,9}):(?P<column>\d{1,9}): "
_SEVERITY = r"(?:fatal )?(?P<severity>error|warning|note|LLVM ERROR): "
# The front ends put the place first, and the back end the severity.
_FORMS = [re.compile(each) for each in (_PLACE + _SEVERITY, _SEVERITY + _PLACE, _SEVERITY)]
_INCLUDED = re.compile(r"In file included from (?:<stdin>:(\d{1,9}))?")
_COOKIE = re.compile(r"!srcloc = (\d+)")
_CALLED_A_LINE = re.compile(r" at line (\d+)$")  # which is a cookie too
_SELECTED_LINE = re.compile(r"<stdin>:(\d{1,9})")
_INTRINSIC = re.compile(r"\bllvm\.[\w.]+")
_COUNT = re.compile(r"\d+ (?:error|warning)s? .*generated")
_CRASH_REPORT = re.compile(r"^PLEASE |^Stack dump|^error: clang frontend command failed")
_NOT_VERIFIED = re.compile(r"input module (?:cannot be verified|is broken)")
_PASS = re.compile(r"Running pass ['\"].*")
_NO_MEMORY = re.compile(r"out of memory|bad_alloc|Cannot allocate memory")


class Diagnostic(Struct):
    severity: str  # error or warning
    message: str
    line: int = 0  # of the source; 0 where the tool names none
    column: int = 0
    details: list[str] = []  # its notes, and what it quotes


def diagnostics_of(name: str, run: Run, module: Module | None = None) -> list[Diagnostic]:
    """Errors come first, and a run that failed gives at least one. `module` is llc's input."""
    if run.stopped:
        return [Diagnostic("error", run.stopped)]
    if run.status and _NO_MEMORY.search(run.stderr):
        return [Diagnostic("error", f"{name} was stopped at the limit of {MEMORY >> 30} GB of memory")]
    found = _read(run.stderr, module)
    if found and _NOT_VERIFIED.search(run.stderr):  # its findings come first, and have no severity
        found[0].severity = "error"
        found = found[:1]
    if run.status and not any(each.severity == "error" for each in found):
        found.append(Diagnostic("error", _crash(name, run)))
    found = sorted(found, key=lambda each: each.severity != "error")[:_MOST]
    for each in found:
        if module and not each.line and each.severity == "error":
            each.line = _line_by_its_words(each, module)
    return found


def _crash(name: str, run: Run) -> str:
    cause = signal.strsignal(-run.status) if run.status < 0 else f"status {run.status}"
    where = "".join(f". {each}" for each in _PASS.findall(run.stderr)[-1:])
    return f"{name} crashed ({cause}){where}"[:_LONGEST]


def _read(output: str, module: Module | None) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    including = 0
    for whole in output.split("\n", _MOST * _MOST_DETAILS)[:-1]:
        text = _PROGRAM.sub("", whole[:_LONGEST])
        if _CRASH_REPORT.search(text):
            break
        if included := _INCLUDED.match(text):
            including = int(included[1] or including)
        elif (cookie := _COOKIE.search(text)) and found and module:
            found[-1].line = module.line_of_assembly(cookie[1])
        elif start := next(filter(None, (form.match(text) for form in _FORMS)), None):
            _add(found, start, including)
        elif text.strip() and not _COUNT.match(text):
            if not found:  # such as a processor that llc does not know
                found.append(Diagnostic("warning", text))
            elif len(found[-1].details) < _MOST_DETAILS:
                found[-1].details.append(text)
    return found


def _add(found: list[Diagnostic], start: re.Match[str], including: int) -> None:
    place, message = start.groupdict(), start.string[start.end() :]
    line, column = (int(place["line"]), int(place["column"])) if place.get("file") == "<stdin>" else (0, 0)
    if start["severity"] != "note":
        severity = "warning" if start["severity"] == "warning" else "error"
        message = start.string if start["severity"] == "LLVM ERROR" else message
        found.append(Diagnostic(severity, message, line or including, column))
    elif found:
        found[-1].line = found[-1].line or line
        if len(found[-1].details) < _MOST_DETAILS:
            found[-1].details.append(f"line {line}: {message}" if line else message)


def _line_by_its_words(error: Diagnostic, module: Module) -> int:
    """The back end names an intrinsic or a node's location, and the verifier quotes an instruction."""
    if cookie := _CALLED_A_LINE.search(error.message):
        error.message = error.message[: cookie.start()]
        return module.line_of_assembly(cookie[1])
    if located := _SELECTED_LINE.search(error.message):
        return int(located[1])
    if intrinsic := _INTRINSIC.search(error.message):
        return module.line_with(f"@{intrinsic[0]}")
    quoted = (text.strip() for text in error.details[:2] if len(text.strip()) > 1)
    return next(filter(None, map(module.line_with, quoted)), 0)
