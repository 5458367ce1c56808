"""Legality and actions, against what AMDGPULegalizerInfo.cpp and the targets' lowering say."""

import subprocess

import pytest
from msgspec.structs import replace

from webref.catalog.selection.actions import statements_in
from webref.compiler.answers import Tally
from webref.compiler.legality.legalizer import LegalizerRuns, source_of, verdict_of
from webref.model.selection.legality import EVERY_NODE, Actions, Legality, Legalizer, Verdict
from webref.sources.tools import Compiler
from webref.store.results import ResultCache
from webref.verify.bench import Bench
from webref.verify.checks.legality import check_actions, check_legality

LOWERING = """
static const unsigned Counts[] = {ISD::CTLZ, ISD::CTPOP};
Toy::Toy() {
  for (MVT VT : Types) {
    if (VT == MVT::i1)
      continue;
    for (unsigned Op : Counts)
      setOperationAction(Op, VT, /* slow */ Expand);
  }
  if (hasCount())
    setOperationAction({ISD::CTPOP, ISD::A, ISD::B, ISD::C,
                        ISD::D}, MVT::i32, Legal);
  else
    setOperationAction(ISD::CTPOP, MVT::i32, Custom);
  // setOperationAction(ISD::CTPOP, MVT::i64, Legal);
  setTruncStoreAction(MVT::i32, MVT::i8, Expand);
  for (unsigned Op = 0; Op < ISD::BUILTIN_OP_END; ++Op)
    switch (Op) {
    case ISD::LOAD:
      break;
    default:
      setOperationAction(Op, MVT::v2i8, Expand);
    }
}
"""


def test_statements_come_with_what_encloses_them():
    found = [
        (node, each.place.line, each.call, each.within) for node, each in statements_in("Toy.cpp", LOWERING)
    ]
    assert [each[1:] for each in found if each[0] == "ISD::CTPOP"] == [
        (
            8,
            "setOperationAction(Op, VT, Expand)",
            ("for (MVT VT : Types)", "unless (VT == MVT::i1)", "for (unsigned Op : Counts)"),
        ),
        (11, "setOperationAction({ISD::CTPOP, …}, MVT::i32, Legal)", ("if (hasCount())",)),
        (14, "setOperationAction(ISD::CTPOP, MVT::i32, Custom)", ("else of if (hasCount())",)),
    ]
    assert [each[:2] for each in found[-2:]] == [("ISD::STORE", 16), (EVERY_NODE, 22)]


def binary(opcode, type_):
    operands = f"%0:_({type_}) = IMPLICIT_DEF\n%1:_({type_}) = IMPLICIT_DEF"
    return f"{operands}\n%2:_({type_}) = {opcode} %0, %1\nKILL implicit %2"


@pytest.mark.parametrize("major", [19, 22])
def test_a_batch_gives_each_its_own_verdict(tool, tmp_path, major):
    runs = LegalizerRuns(Compiler(tool("llc", major), str(major)), ResultCache(tmp_path / "cache"), Tally())
    asked = [("G_ADD", "s32"), ("G_UNHEARD_OF", "s32"), ("G_FMAD", "s32"), ("G_FREM", "s32"), ("G_ADD", "s8")]
    outputs = runs.compile(
        ["-mtriple=aarch64", "-x", "mir", "-run-pass=legalizer"], [source_of(binary(*each)) for each in asked]
    )
    legal, unknown, _, call, widened = (
        verdict_of(each[0], binary(*each), output) for each, output in zip(asked, outputs, strict=True)
    )
    assert (legal, unknown, call) == (Verdict("legal"), None, Verdict("rewritten", (), ("fmodf",)))
    assert [(step.opcode, step.types) for step in widened.becomes] == [("G_ADD", "s32")]


@pytest.mark.llvm
def test_an_addition_of_64_bits_is_legal_only_from_gfx12(llvm, api, client_of, webref):
    rows = {row["cpu"]: row for row in api(llvm, "node/AMDGPU/G_ADD")["legality"] if row["types"] == ["s64"]}
    assert (rows["gfx942"]["outcome"], rows["gfx942"]["becomes"]) == ("rewritten", ["G_UADDO", "G_UADDE"])
    assert (rows["gfx1200"]["outcome"], rows["gfx1200"]["becomes"]) == ("legal", [])
    assert "G_UADDE" in client_of(llvm).get(f"/{llvm.name}/node/AMDGPU/G_ADD").text
    options = ("--kind", "node", "--target", "AMDGPU", "--section", "legality", "--cpu", "gfx942")
    shown = webref("show", "G_ADD", *options, "--index", llvm.folder.parent, "--snapshot", llvm.name).stdout
    assert "G_UADDE" in shown and "gfx1200" not in shown


@pytest.mark.llvm
def test_the_pages_command_runs(llvm, api, tool):
    page = api(llvm, "node/AMDGPU/G_FPOW")
    assert {row["outcome"] for row in page["legality"] if row["types"] == ["s64"]} == {"fails"}
    command = page["legalizing"]["table"]["command"].replace("llc", str(tool("llc")), 1)
    assert "amdgcn.exp2" in subprocess.run(["sh", "-c", command], capture_output=True, text=True).stdout


@pytest.mark.llvm
def test_a_nodes_actions_are_its_own_targets(llvm, api):
    page = api(llvm, "node/AMDGPU/ctpop")
    files = {place["path"].rpartition("/")[2] for place in page["actions"]}
    assert {"AMDGPUISelLowering.cpp", "SIISelLowering.cpp"} <= files and "R600ISelLowering.cpp" not in files
    assert page["legality"] == []


@pytest.mark.llvm
def test_a_quick_snapshot_has_actions_and_says_how_to_get_legality(older, api):
    assert api(older, "node/AMDGPU/ctpop")["actions"]
    assert "without --quick" in api(older, "node/AMDGPU/G_ADD")["legalizing"]["note"]


@pytest.mark.llvm
def test_the_checks_tell_sound_facts_from_damaged_ones(llvm, tmp_path):
    bench, legalizer = Bench(llvm, tmp_path, print), llvm.facts.get(Legalizer, "AMDGPU", "")
    first = replace(legalizer, arguments=dict(list(legalizer.arguments.items())[:1]))
    fact = llvm.facts.get(Legality, "AMDGPU", "G_ADD")
    trials = [replace(each, verdicts=(Verdict("legal"),) * len(each.verdicts)) for each in fact.trials]
    sound, damaged = (check_legality(bench, first, [each]) for each in (fact, replace(fact, trials=trials)))
    assert sound.checked == 3 and not sound.has_failed and damaged.has_failed
    actions = llvm.facts.all(Actions, "AMDGPU")
    assert not check_actions(bench, "AMDGPU", actions).has_failed
    assert check_actions(bench, "AMDGPU", actions[::2]).has_failed
