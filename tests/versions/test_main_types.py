"""The types and properties of LLVM's main branch, on a fixture of the same shape, and those of no version."""

from functools import partial

import pytest
from msgspec.structs import replace

from webref.catalog.context import Context
from webref.catalog.instructions.info import read_instruction_info
from webref.catalog.intrinsics.facts import derive
from webref.catalog.intrinsics.refusals import without_refused
from webref.model.facts import Notice
from webref.model.intrinsics.intrinsic import Intrinsic
from webref.model.source.corpus import Provenance, Unit
from webref.sources.tblgen import dump_records
from webref.sources.tools import Tblgen
from webref.sources.tree import FolderTree
from webref.tablegen.evaluate import evaluate


@pytest.fixture(scope="module")
def found(tool, fixtures):
    unit = Unit(name="Intrinsics", root="MainTypes.td", include_folders=(), files=("MainTypes.td",))
    tree = FolderTree(fixtures / "versions")
    run = partial(evaluate, tree=tree, run=partial(dump_records, Tblgen(tool("llvm-tblgen", 19), "19.1.7")))
    provenance = Provenance(tblgen_version="23.0.0git")
    return list(derive(Context(unit, run(unit), tree, unit.files, (unit,), provenance, run)))


@pytest.fixture(scope="module")
def facts(found):
    return {fact.name.removeprefix("llvm."): fact for fact in found if isinstance(fact, Intrinsic)}


@pytest.mark.parametrize(
    ("name", "signature", "declaration"),
    [
        ("second", "T0 (T1, T1)", "i32 @llvm.second.i32.v4f32(<4 x float>, <4 x float>)"),
        (
            "past",
            "T0 (pointer for each element of T0, T1, T1)",
            "<4 x i32> @llvm.past.v4i32.v4p0.i32(<4 x ptr>, i32, i32)",
        ),
        ("fifth", "one of 5 equal parts of T0 (T0)", "<4 x i32> @llvm.fifth.v20i32(<20 x i32>)"),
        ("each", "i1 for each element of T0 (T0)", "<4 x i1> @llvm.each.v4p0(<4 x ptr>)"),
        ("reference", 'target("wasm.externref") ()', 'target("wasm.externref") @llvm.reference()'),
    ],
)
def test_dependent_and_constrained_types(facts, name, signature, declaration):
    assert (facts[name].signature(""), facts[name].declaration) == (signature, f"declare {declaration}")


def test_a_constraint_is_told_in_words(facts):
    assert facts["second"].type_parameters[1].accepts == "any vector of a floating-point type"
    assert facts["past"].type_parameters[1].accepts == "any integer type, but no vector"


def test_what_is_not_known_is_a_notice_and_no_fact(found, facts):
    undeclared = {name: fact.signature("") for name, fact in facts.items() if not fact.declaration}
    assert undeclared == {"mirrored": "? (?, i1)", "odd": "? (?, ?)", "tokens": "? ()"}
    assert facts["guess"].memory == "Its use of memory is unknown, as webref cannot read IntrTelepathic."
    assert [each.text for each in found if isinstance(each, Notice)] == [
        *(
            f"There is no declaration or example for llvm.{name}, as webref does not know the type {kind}."
            for name, kind in (
                ("mirrored", "LLVMMirroredType"),
                ("odd", "AnyOddType"),
                ("tokens", "LLVMAnyType"),
            )
        ),
        "webref does not know what IntrTelepathic means, in llvm.guess.",
    ]


def test_limits_on_memory(facts):
    assert facts["peek"].memory == "Reads memory, and never writes. It reads only TargetMem0."
    assert facts["poke"].memory == (
        "May read and write memory. It writes only memory that its pointer arguments point to."
    )


def test_a_stated_name_and_range(facts):
    assert facts["sized"].signature("") == "void (i32 size)"
    assert "call void @llvm.sized(i32 2)" in facts["sized"].example


@pytest.mark.parametrize(("is_release", "keeps_declaration"), [(True, False), (False, True)])
def test_what_llvm_as_refuses_is_not_shown(facts, tool, is_release, keeps_declaration):
    def renamed(fact, name):
        texts = {field: getattr(fact, field).replace(fact.name, name) for field in ("declaration", "example")}
        return replace(fact, name=name, **texts)

    given = [facts["sized"], renamed(facts["second"], "llvm.ctpop")]
    sound, misdeclared, *notices = without_refused(tool("llvm-as"), Provenance(is_release=is_release), given)
    assert sound == facts["sized"]
    assert (misdeclared.example, bool(misdeclared.declaration)) == ("", keeps_declaration)
    assert "llvm.ctpop" in notices[0].text and "incorrect" in notices[0].text


def test_an_opcode_row_that_contradicts_the_enumeration_is_left_out():
    rows = "".join(
        f"  {{ {at},\t0|(1ULL<<MCID::Call), 0x0ULL }},  // {name}\n" for at, name in enumerate("BBx")
    )
    text = f"  A = 0,\n  B = 1,\n  C = 2,\n  INSTRUCTION_LIST_END = 3\n{rows}"
    assert {name: info.number for name, info in read_instruction_info(text).items()} == {"B": 1, "C": 2}
