"""`verify` tells a pass from a check that did not run, and both from one that does not apply."""

import json

import pytest

from webref.model.errors import WebrefError
from webref.verify.result import Result
from webref.verify.runner import CHECKS


def lacking_its_tool(_bench):
    raise WebrefError("llvm-mc is not installed")


@pytest.mark.parametrize(
    ("check", "verdict", "reason", "statuses"),
    [
        (lambda _: [Result("c", "U", "t", checked=2, agreed=2)], "ok", "", (0, 0)),
        (lambda _: [Result("c", "U", "t", checked=2, agreed=1)], "mismatch", "", (1, 1)),
        (lambda _: [Result("c", "U", "t")], "not run", "it found nothing to compare", (0, 1)),
        (lambda _: [Result("c", "U", "t", checked=1, agreed=1, not_run="half")], "not run", "half", (0, 1)),
        (lacking_its_tool, "not run", "llvm-mc is not installed", (0, 1)),
        (
            lambda _: [Result("c", "U", "t", not_run="no GPU", applies=False)],
            "does not apply",
            "no GPU",
            (0, 0),
        ),
        (CHECKS["opencl"], "does not apply", "the snapshot has no unit of this kind", (0, 0)),
    ],
)
def test_each_outcome_has_its_verdict_and_exit_status(run, monkeypatch, check, verdict, reason, statuses):
    monkeypatch.setitem(CHECKS, "opencl", check)
    status, table, errors = run("verify", "--check", "opencl")
    strict_status, output, _ = run("verify", "--check", "opencl", "--strict", "--json")
    assert (status, strict_status) == statuses
    assert [(row["verdict"], row["not_run"]) for row in json.loads(output)] == [(verdict, reason)]
    assert table.lower().split("\n")[1].endswith(f"{verdict}: {reason.lower()}" if reason else verdict)
    assert ("1 of 1 checks did not run" in errors) == (verdict == "not run")
