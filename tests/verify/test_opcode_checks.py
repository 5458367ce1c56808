"""The checks of opcodes and processors pass on real LLVM, and fail on a damaged fact."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace

from webref.model.instructions.instruction import InstructionTable, OpcodeFact
from webref.model.processors import FeatureFact, ProcessorFact
from webref.store.database import DATABASE_FILE, writing
from webref.store.facts import write_findings
from webref.store.snapshot import Snapshot
from webref.verify.bench import Bench
from webref.verify.checks import availability, opcodes, processors

pytestmark = pytest.mark.llvm


@pytest.fixture(scope="module")
def damaged(llvm, tmp_path_factory):
    table = llvm.facts.get(InstructionTable, "R600", "")
    table.forms["ADD"] = replace(table.forms["ADD"], number=1)
    table.forms["MUL"] = replace(table.forms["MUL"], flags=table.forms["RETURN"].flags)
    facts = [
        table,
        replace(llvm.facts.get(FeatureFact, "R600", "fp64"), description="Something else"),
        replace(llvm.facts.get(ProcessorFact, "R600", "cayman"), name="caiman"),
        *(
            replace(fact, processors=())
            for fact in llvm.facts.all(OpcodeFact, "AMDGPU")
            if "ds_" in fact.name
        ),
    ]
    folder = tmp_path_factory.mktemp("damaged")
    shutil.copy(llvm.folder / DATABASE_FILE, folder)
    with closing(sqlite3.connect(folder / DATABASE_FILE)) as database, database:
        keys = [(fact.kind, fact.unit, fact.name) for fact in facts]
        database.executemany("DELETE FROM facts WHERE kind = ? AND unit = ? AND name = ?", keys)
    with writing(folder / DATABASE_FILE) as writer:
        write_findings(writer, facts)
    yield Snapshot(folder)
    shutil.rmtree(folder)


def subjects(result):
    assert result.has_failed
    return [mismatch.partition(":")[0] for mismatch in result.mismatches]


def test_only_the_damaged_number_and_flags_differ(damaged, tmp_path):
    numbers, flags = opcodes.check_unit(Bench(damaged, tmp_path, print), damaged.unit("R600"))
    assert (subjects(numbers), subjects(flags)) == (["ADD"], ["MUL"])


def test_only_the_damaged_processor_and_feature_differ(damaged, tmp_path):
    listed, features = processors.check_unit(Bench(damaged, tmp_path, print), damaged.unit("R600"))
    assert (subjects(listed), subjects(features)) == (["whether there is a caiman"], ["fp64"])


def test_an_unlisted_processor_counts_only_if_llvm_mc_takes_it(llvm, tmp_path, monkeypatch):
    monkeypatch.setattr(processors, "_ROW", re.compile(r"^  (?!cedar )(\S+) +- (.*)\.$", re.MULTILINE))
    stored = llvm.facts.all
    invented = replace(stored(ProcessorFact, "R600")[0], name="larch")
    monkeypatch.setattr(
        llvm.facts, "all", lambda kind, unit: [*stored(kind, unit), *[invented] * (kind is ProcessorFact)]
    )
    listed, _ = processors.check_unit(Bench(llvm, tmp_path, print), llvm.unit("R600"))
    assert subjects(listed) == ["whether there is a larch"]


def test_a_target_that_llvm_mc_lists_nothing_for_is_not_run(llvm, tmp_path):
    results = processors.check_unit(
        Bench(llvm, tmp_path, print), replace(llvm.unit("R600"), name="Lanai", known_as="Lanai")
    )
    assert [result.not_run for result in results] == ["llvm-mc prints no lists for Lanai"] * 2


def test_availability_agrees_until_it_is_damaged(llvm, damaged, tmp_path):
    unit = llvm.unit("AMDGPU")
    sound = availability.check_processors(Bench(llvm, tmp_path, print), unit, ["gfx900", "gfx1200"])
    assert sound.agreed == sound.checked > 4000
    assert availability.check_processors(Bench(damaged, tmp_path, print), unit, ["gfx900"]).has_failed
