"""Reads the decoding conflicts from what llvm-tblgen says as it generates a disassembler."""

import re
from collections.abc import Iterator
from textwrap import dedent

from webref.model.encodings.conflicts import Conflict, DecodingConflicts
from webref.model.facts import Finding, Notice
from webref.sources.tblgen import BackEndRun

_REPORT = re.compile(r"^Decoding Conflict:\n((?:[ \t].*\n)+)", re.MULTILINE)
# The bits stand after the name in LLVM 19, and before it in 22. A name can follow that of its encoding.
_NAME_FIRST = re.compile(r"^\t(?:\S+:)?(\S+) [01_]+$", re.MULTILINE)
_BITS_FIRST = re.compile(r"^ +[01_]+  (?:\S+:)?(\S+)$", re.MULTILINE)
_X86_REPORT = re.compile(r"^Error: (Primary decode conflict: (\S+) would overwrite (\S+))", re.MULTILINE)


def conflict_findings(unit: str, run: BackEndRun) -> Iterator[Finding]:
    """A conflict is a result, though newer releases then end with status 1."""
    conflicts = read_conflicts(run.stderr)
    failure = "" if conflicts else run.failure
    yield DecodingConflicts(unit=unit, name="", conflicts=conflicts, failure=failure)
    if failure:
        yield Notice(unit, f"Decoding conflicts could not be looked for: {failure}")


def read_conflicts(messages: str) -> tuple[Conflict, ...]:
    """Each set of records once, though tblgen repeats it for each hardware mode or ModRM byte."""
    reports: dict[frozenset[str], str] = {}
    for report in _REPORT.findall(messages):
        rows = [*_NAME_FIRST.finditer(report), *_BITS_FIRST.finditer(report)]
        reports.setdefault(frozenset(row[1] for row in rows), dedent("\n".join(row[0] for row in rows)))
    for report, *records in _X86_REPORT.findall(messages):
        reports.setdefault(frozenset(records), report)
    return tuple(Conflict(tuple(sorted(records)), report) for records, report in reports.items())
