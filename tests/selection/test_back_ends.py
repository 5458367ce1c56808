"""The pass that reads llvm-tblgen's selector back ends, on the small target BPF of two releases."""

import dataclasses

import pytest
from msgspec.structs import replace

from webref.catalog.selection.matcher import read_leaves
from webref.catalog.selection.operands import dag_signature
from webref.indexer.build import Build
from webref.indexer.passes import selection, tblgen
from webref.model.places import Place
from webref.model.selection.patterns import Pattern, PatternTables, RootPatterns, Term
from webref.model.source.corpus import Unit
from webref.sources.cmake import back_end_of
from webref.sources.corpus import plan_corpus
from webref.sources.locate import open_source
from webref.sources.request import Request
from webref.store.database import Database
from webref.store.facts import Facts
from webref.verify.checks.patterns import compare

MATCHER = """
/*  0*/ OPC_Scope, 9,
/*  2*/  OPC_CheckPatternPredicate0, // (A)
/*  3*/  OPC_Scope, 4,
/*  5*/   OPC_MorphNodeTo0,
          // Src: (a) - Complexity = 3
          // Dst: (X)
/*  6*/  /*Scope*/ 4,
/*  7*/   OPC_MorphNodeTo0,
          // Src: (b) - Complexity = -2
          // Dst: (X)
/*  8*/  0,
/*  9*/ /*Scope*/ 4,
/* 10*/  OPC_MorphNodeTo0,
         // Src: (c) - Complexity = 1
         // Dst: (X)
static const char *PATTERN_MATCH_TABLE[] = {
"(a) -> (X)",
"(b) -> (X)",
"(c) -> (X)",

};
static const char *INCLUDE_PATH_TABLE[] = {
"T.td:1",
"T.td:2",
"./T.td:3",

};
"""


def test_a_predicate_holds_for_the_branches_below_it_and_no_others():
    leaves = [
        (leaf.source, leaf.predicate, leaf.complexity, str(leaf.place)) for leaf in read_leaves(MATCHER)
    ]
    assert leaves == [("(a)", "(A)", 3, "T.td:1"), ("(b)", "(A)", -2, "T.td:2"), ("(c)", "", 1, "T.td:3")]


@pytest.mark.parametrize(
    ("printed", "stored", "agrees"),
    [
        ("{ *:[i64] m1:[i64] m2:[i64] }", ("i64",), True),
        ("{ *:[i64] m1:[i64] m2:[i32] }", ("i64|i32",), True),
        ("{ *:[i32 i64] }", ("i32|i64",), True),
        ("{ *:[i64] m1:[i64] }:{ *:[i64] m1:[i64] }", ("i64", "i64"), True),
        ("{ *:[i64] m1:[i64] m2:[i32] }", ("i64",), False),
        ("{ *:[i64] m1:[i32] }", ("i64", "i32"), False),
        ("{ *:[i64] }:{ *:[i64] }", ("i64",), False),
    ],
)
def test_the_check_compares_the_types_of_each_value_over_all_hardware_modes(printed, stored, agrees):
    matcher = f"// Src: (a:{printed}) - Complexity = 3\n// Dst: (X)"
    pattern = Pattern(Term("operation", "a", stored), "(a)", "(X)", (), 0, 3, Place("T.td", 1), "", None, 1)
    tables = PatternTables(
        unit="T", name="", gates=(), predicates={}, tests={}, operators={}, counts={}, has_global_isel=False
    )
    result = compare(matcher, tables, [RootPatterns(unit="T", name="a", patterns=(pattern,))])
    assert (not result.mismatches) == agrees


def test_a_back_end_gets_the_root_and_the_flags_of_its_own_unit():
    class Tree:
        def read(self, path):
            return b"""set(LLVM_TARGET_DEFINITIONS Other.td)
                tablegen(LLVM O.inc -gen-dag-isel -other)
                set(LLVM_TARGET_DEFINITIONS T.td)
                tablegen(LLVM T.inc -gen-dag-isel
                         -wide=1) # tablegen(LLVM G.inc -gen-global-isel)"""

    unit = Unit(name="T", root="t/TGISel.td", include_folders=(), files=("t/TGISel.td", "t/T.td"))
    stated = back_end_of(Tree(), unit, "--gen-dag-isel")
    assert (stated.root, stated.flags) == ("t/T.td", ("--gen-dag-isel", "--wide=1"))
    assert back_end_of(Tree(), unit, "--gen-global-isel") is None


@pytest.fixture(scope="module", params=["19.1.7", "22.1.8"])
def bpf(request, tmp_path_factory):
    """A build that has evaluated BPF, and its unit."""
    asked, work = Request(request.param, targets=("BPF",), quick=True), tmp_path_factory.mktemp("bpf")
    corpus = dataclasses.replace(plan_corpus(open_source(asked, print), asked, print), quick=False)
    build = Build(corpus, "test", work, work / "units")
    for unit in corpus.units:
        for job in tblgen.jobs(build, unit) if unit.name != "OpenCL" else ():
            job.run()
    return build, corpus.units[-1]


def run_pass(build, unit):
    jobs = selection.jobs(build, unit)
    jobs[-1].part.unlink(missing_ok=True)
    for job in jobs:
        job.run()
    return Facts(Database(jobs[-1].part))


@pytest.mark.llvm
def test_every_pattern_is_stored_and_the_check_can_fail(bpf):
    facts, matcher = run_pass(*bpf), selection.DAG_ISEL.result(*bpf).stdout.decode()
    tables, roots = facts.get(PatternTables, "BPF", ""), facts.all(RootPatterns, "BPF")
    assert not facts.notices()
    assert not compare(matcher, tables, roots).mismatches
    assert "webref lacks" in compare(matcher, tables, roots[1:]).mismatches[0]
    backwards = [replace(root, patterns=root.patterns[::-1]) for root in roots]
    assert "out of order" in compare(matcher, tables, backwards).mismatches[0]

    swaps = facts.get(RootPatterns, "BPF", "ISD::BSWAP").patterns
    assert {(p.source_text, p.result_text, tables.gates[p.gate].predicates) for p in swaps} == {
        ("(i64 (bswap GPR:$src))", "(BSWAP64 $src)", ("BPFHasBswap",)),
        ("(i64 (bswap GPR:$src))", "(BE64 $src)", ("BPFIsLittleEndian",)),
        ("(i64 (bswap GPR:$src))", "(LE64 $src)", ("BPFIsBigEndian",)),
    }
    assert all(pattern.global_isel.imported for pattern in swaps)
    branches = facts.get(RootPatterns, "BPF", "BPFISD::BR_CC").patterns
    reason = "Pattern operator lacks an equivalent Instruction (BPFISD::BR_CC)"
    assert {pattern.global_isel.reason for pattern in branches} == {reason}
    assert facts.get(RootPatterns, "BPF", "int_bpf_load_byte").patterns[0].instructions == ("LD_ABS_B",)


@pytest.mark.llvm
def test_operands_of_one_type_refer_to_the_first(bpf):
    build, unit = bpf
    records = build.records(unit)
    operands, _ = dag_signature(records, records["fadd"])
    assert [each.type for each in operands] == ["floating point", *["the same type as result"] * 2]


@pytest.mark.llvm
@pytest.mark.parametrize("failing", ["DAG_ISEL", "GLOBAL_ISEL"])
def test_a_back_end_that_fails_costs_only_its_own_facts(bpf, monkeypatch, failing):
    monkeypatch.setattr(
        selection, failing, dataclasses.replace(getattr(selection, failing), options=("--nope",))
    )
    facts = run_pass(*bpf)
    (notice,) = facts.notices()
    assert "could not be worked out" in notice.text
    assert "--nope" in notice.text
    patterns = [pattern for root in facts.all(RootPatterns, "BPF") for pattern in root.patterns]
    assert {pattern.global_isel for pattern in patterns} == ({None} if failing == "GLOBAL_ISEL" else set())
