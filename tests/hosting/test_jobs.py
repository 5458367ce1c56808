"""A job waits for the files that it declares it reads, and must write those that it declares it writes."""

import shutil
from functools import partial
from unittest.mock import Mock

import pytest

from webref.indexer.jobs import Job, run_jobs


def test_a_job_waits_for_what_it_reads_whatever_the_order(tmp_path):
    a, b, c = (tmp_path / name for name in "abc")
    jobs = [
        Job("c", partial(shutil.copyfile, b, c), [b], [c]),
        Job("b", partial(shutil.copyfile, a, b), [a], [b]),
        Job("a", partial(a.write_text, "passed on"), [], [a]),
    ]
    run_jobs(jobs, tmp_path, Mock())
    assert c.read_text() == "passed on"


@pytest.mark.parametrize(("declared", "message"), [("reads", "no job writes"), ("writes", "left out a file")])
def test_a_false_declaration_stops_the_run(tmp_path, declared, message):
    with pytest.raises(AssertionError, match=message):
        run_jobs([Job("idle", int, **{declared: [tmp_path / "file"]})], tmp_path, Mock())
