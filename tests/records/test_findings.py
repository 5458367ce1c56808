"""Records of another shape cost their facts. A fault of webref's own must not pass for that."""

from types import SimpleNamespace

import pytest

from webref.catalog import findings
from webref.model.facts import Notice
from webref.model.records.record import RecordSet

CONTEXT = SimpleNamespace(unit=SimpleNamespace(name="Toy"), records=RecordSet([], {}, {}, {}))


def test_a_missing_record_costs_one_subject_with_a_notice(monkeypatch):
    derivers = {"gears": lambda context: [context.records["Gear"]], "rest": lambda context: ["kept"]}
    monkeypatch.setattr(findings, "DERIVERS", derivers)
    notice = Notice("Toy", "The gears could not be worked out: there is no record Gear")
    assert list(findings.findings(CONTEXT)) == [notice, "kept"]


@pytest.mark.parametrize("fault", [TypeError, AttributeError, KeyError, ValueError])
def test_a_fault_keeps_its_traceback(monkeypatch, fault):
    def derive(context):
        raise fault

    monkeypatch.setattr(findings, "DERIVERS", {"gears": derive})
    with pytest.raises(fault):
        list(findings.findings(CONTEXT))


@pytest.mark.llvm
def test_real_llvm_has_only_the_expected_notices(llvm, cpus):
    assert [notice.text.partition(":")[0] for notice in llvm.manifest.notices] == [
        "Binary files are left out"
    ]
    assert cpus.manifest.notices == ()
