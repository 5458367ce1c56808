"""Intrinsics.td and a small target, with the real tools and includes of each recent LLVM."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from webref.model.instructions.registers import RegisterClassFact
from webref.model.intrinsics.intrinsic import Intrinsic
from webref.model.records.tables import Table
from webref.queries.instructions.target import target_of
from webref.sources.cache import cached
from webref.tools.finding import tool_version

pytestmark = pytest.mark.llvm

BEFORE_22 = "def Address : RegisterOperand<Narrow>;\n"
FROM_22 = """
def Roomy : HwMode<[HasLoad]>;
def Address : RegClassByHwMode<[DefaultMode, Roomy], [Narrow, Wide]>;
defm : RemapAllTargetPseudoPointerOperands<Address>;
"""


def includes(version):
    script = Path(__file__).with_name("get_includes.py")
    return cached(
        f"test-includes/{version}",
        lambda folder: subprocess.run([sys.executable, script, version, folder], check=True),
    )


@pytest.fixture(scope="module", params=[19, 20, 21, 22])
def major(request):
    return request.param


@pytest.fixture(scope="module")
def snapshot(major, tool, build, fixtures, tmp_path_factory):
    version = tool_version(tool("llvm-tblgen", major))
    tree = shutil.copytree(fixtures / "versions", tmp_path_factory.mktemp("versions") / "tree")
    shutil.copytree(includes(version) / "include", tree / "llvm/include")
    (tree / "llvm/lib/Target/Pebble/Version.td").write_text(FROM_22 if major >= 22 else BEFORE_22)
    (tree / "llvm/CMakeLists.txt").write_text(f"set(LLVM_VERSION_MAJOR {major})\n")
    return build(tree, "--quick", "--target", "Pebble")


def intrinsic(snapshot, name):
    return snapshot.facts.get(Intrinsic, "Intrinsics", name)


def test_llvms_tools_confirm_all_that_they_can(snapshot, webref):
    checks = (f"--check={name}" for name in ("intrinsics", "opcodes", "tables"))
    done = webref("verify", "--strict", "--json", "--index", snapshot.folder.parent, *checks)
    assert done.returncode == 0, done.stdout
    counts = {row["check"]: row["checked"] for row in json.loads(done.stdout)}
    assert counts["intrinsic examples"] == counts["intrinsic names"] > 13_000
    assert counts["opcode flags"] > 250
    assert counts["table rows"] == 3


def test_nothing_is_unknown_but_what_the_tree_lacks(snapshot):
    notices = [notice.text for notice in snapshot.manifest.notices]
    assert [text for text in notices if "the tree has no" not in text] == []


def test_numbers_and_inferred_flags(snapshot):
    target = target_of(snapshot, "Pebble")
    fetch, tally, where = (target.forms[name] for name in ("FETCH", "TALLY", "WHERE"))
    assert target.forms["PHI"].number == 0
    assert (tally.number, where.number) == (fetch.number + 1, fetch.number + 2)
    assert ["MayLoad" in target.flags(form) for form in (fetch, tally)] == [True, False]
    assert len(snapshot.facts.get(Table, "Pebble", "OpTable").generated_lines) == 3


def test_an_operand_whose_class_depends_on_the_mode(snapshot, major, api):
    if major >= 22:
        address = snapshot.facts.get(RegisterClassFact, "Pebble", "Address")
        assert (address.widths, address.value_types, len(address.members)) == ((32, 64), ("i32", "i64"), 8)
    # Register 2 is r2 in one mode and w2 in the other, so the decoder names neither.
    text = "where r1, <from=2>" if major >= 22 else "where r1, r2"
    assert api(snapshot, "decode/Pebble", bytes="36")["instructions"][0]["text"] == text


def test_another_name_for_a_processor(snapshot, api):
    assert api(snapshot, "opcode/Pebble/fetch")["processors"] == ["boulder", "rock"]


def test_declarations(snapshot, major):
    mmx = "x86_mmx" if major == 19 else "<1 x i64>"
    expected = {
        "llvm.x86.mmx.padd.b": f"declare {mmx} @llvm.x86.mmx.padd.b({mmx}, {mmx})",
        "llvm.vector.reduce.fmax": "declare float @llvm.vector.reduce.fmax.v4f32(<4 x float>)",
        "llvm.ptrmask": "declare ptr @llvm.ptrmask.p0.i64(ptr, i64)",
        "llvm.wasm.ref.is_null.exn": "declare i32 @llvm.wasm.ref.is_null.exn()",
    }
    if major >= 21:
        third = "<4 x i32>"
        expected["llvm.vector.interleave3"] = (
            f"declare <12 x i32> @llvm.vector.interleave3.v12i32({third}, {third}, {third})"
        )
    assert {name: intrinsic(snapshot, name).declaration for name in expected} == expected
    assert intrinsic(snapshot, "llvm.wasm.ref.is_null.exn").signature("f") == "i32 f(exnref)"


def test_comments_name_and_explain_arguments(snapshot):
    ordered = intrinsic(snapshot, "llvm.amdgcn.ds.ordered.add").arguments
    assert (ordered[0].name, ordered[-1].name) == ("M0", "wave_done")
    assert "waveID" in ordered[0].note.text
    scale = intrinsic(snapshot, "llvm.amdgcn.div.scale").arguments
    assert [argument.name for argument in scale] == ["Numerator", "Denominator", "Select_quotient"]
    assert "1 = Numerator" in scale[2].note.text
    assert [each.name for each in intrinsic(snapshot, "llvm.riscv.vsetvli").arguments] == [
        "AVL",
        "VSEW",
        "VLMUL",
    ]
