"""The warnings of a diff, and its added instructions, on real targets with the real llvm-tblgen."""

import re
import shutil

import pytest

from webref.catalog.encodings.conflicts import read_conflicts
from webref.sources.locate import open_source
from webref.sources.request import Request

pytestmark = pytest.mark.llvm

TWIN = """
def TWIN16r : II16r<0b001, (outs GR16:$rd), (ins GR16:$rs), "twin\\t$rs",
                    [(set GR16:$rd, (ctpop GR16:$rs))]>;
def : Pat<(bitreverse GR16:$x), (TWIN16r GR16:$x)>;
"""


@pytest.fixture(scope="module")
def patched(build, tool, tmp_path_factory):
    """patched(target, file, edit, *options) gives the names of a base and of its patch, and their index."""
    llvm = open_source(Request("22.1.8"), print).tree.root / "llvm"

    def index_both(target, file, edit, *options):
        root = tmp_path_factory.mktemp(target)
        tree = root / "tree"
        for folder in ("llvm/Target", "llvm/TableGen", "llvm/CodeGen", "llvm/IR"):
            shutil.copytree(
                llvm / "include" / folder,
                tree / folder,
                ignore=shutil.ignore_patterns("*.h", "*.def", "Intrinsics?*.td"),
            )
        shutil.copytree(
            llvm / "lib/Target" / target,
            tree,
            ignore=shutil.ignore_patterns("*.h", "*.cpp"),
            dirs_exist_ok=True,
        )
        # Other targets' intrinsics are nine tenths of the records.
        intrinsics = tree / "llvm/IR/Intrinsics.td"
        own = (llvm / "include/llvm/IR/IntrinsicsBPF.td").read_text()
        intrinsics.write_text(
            re.sub(r'include "llvm/IR/Intrinsics\w+\.td"', "", intrinsics.read_text()) + own
        )
        options = ("--td", f"{target}.td", "-I", ".", "--tblgen", tool("llvm-tblgen", 22), *options)
        base = build(tree, *options, name="base", index=root / "index")
        (tree / file).write_text(edit((tree / file).read_text()))
        return base, build(tree, *options, name="patch", index=root / "index")

    return index_both


@pytest.fixture(scope="module")
def twins(patched):
    return patched("MSP430", "MSP430InstrInfo.td", lambda text: text + TWIN, "--quick")


def diff(client_of, old, new):
    return client_of(new).get(f"/api/v1/diff/{old.name}/{new.name}").json


def test_a_quick_diff_warns_of_an_encoding_that_is_taken(twins, client_of):
    (warning,) = diff(client_of, *twins)["warnings"]
    assert (warning["kind"], warning["records"]) == ("decoding-conflict", ["SWPB16r", "TWIN16r"])
    assert diff(client_of, *reversed(twins))["warnings"] == []


def test_an_added_instruction_has_its_syntax_bits_and_patterns(twins, client_of):
    (added,) = diff(client_of, *twins)["added_instructions"]
    assert (added["name"], added["syntax"]) == ("TWIN16r", "twin $rs")
    # TI's guide gives SWPB as 0x1080, with the register in the low four bits.
    assert added["bits"].replace(" ", "") == f"{0x108:012b}rs"
    assert [(each["source"], each["result"]) for each in added["patterns"]] == [
        ("(set GR16:$rd, (ctpop GR16:$rs))", ""),
        ("(bitreverse GR16:$x)", "(TWIN16r GR16:$x)"),
    ]


@pytest.mark.parametrize("form", ["page", "text", "markdown"])
def test_every_form_of_the_diff_has_both(twins, client_of, webref, form):
    if form == "page":
        shown = client_of(twins[1]).get("/diff/base/patch").text
    else:
        options = ["--markdown"] * (form == "markdown")
        shown = webref("diff", "base", "patch", "--index", twins[1].folder.parent, *options).stdout
    assert "cannot tell SWPB16r from TWIN16r" in shown
    assert "twin $rs" in shown and "(bitreverse GR16:$x)" in shown


def test_a_pattern_that_gets_a_cpp_predicate_is_lost_to_global_isel(patched, client_of):
    def edit(text):
        fragment = "def odd_neg : PatFrag<(ops node:$a), (sub 0, node:$a), [{ return N->hasOneUse(); }]>;\n"
        return fragment + text.replace("(ineg i64:$src)", "(odd_neg i64:$src)")

    (warning,) = diff(client_of, *patched("BPF", "BPFInstrInfo.td", edit))["warnings"]
    assert (warning["kind"], warning["records"]) == ("pattern-not-imported", ["NEG_64"])
    assert "predicate" in warning["message"]


@pytest.mark.parametrize(
    "report",
    [
        "Decoding Conflict:\n\t\t0001....\n\tB 0001____\n\tEncoding:A 0001____\n",
        "Decoding Conflict:\n    0001....\n    0001____  B\n    0001____  Encoding:A\nerror: conflict\n",
        "Error: Primary decode conflict: B would overwrite A\nModRM   1\n" * 2,
    ],
    ids=["19", "22", "X86"],
)
def test_each_way_that_tblgen_reports_a_conflict(report):
    assert [each.records for each in read_conflicts(report)] == [("A", "B")]
