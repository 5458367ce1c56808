"""Options, passes and RUN lines, as the readers find them in small pieces of text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.catalog.codegen.options import defined_options
from webref.catalog.codegen.passes import conditions, head_comment, legacy_passes
from webref.catalog.codegen.run_lines import asked_for
from webref.catalog.codegen.statements import CppFile
from webref.compiler.codegen.pipelines import read_steps

OPTIONS = r"""#define DEBUG_TYPE "toy"
// static cl::opt<bool> Gone("gone");
static cl::opt<bool> Fast(DEBUG_TYPE "-fast", cl::desc("Go (very) \"fast\", "
                                                       "always"), cl::init(1));
cl::opt<unsigned>
    Limit{cl::Hidden, "limit", cl::init(/* many */ 40u)};
static cl::opt<Mode> How("how", cl::init(Mode::B),
  cl::values(clEnumValN(Mode::A, "a", "The first"), clEnumValN(Mode::B, "b", "The second")));
static cl::opt<Mode> Unnamed(cl::values(clEnumValN(Mode::A, "only-a", "Just A")));
static cl::opt<int, true> Kept("kept", cl::location(Toy::Count));
static cl::alias Short("f", cl::aliasopt(Fast));
extern cl::opt<bool> Elsewhere;
bool isOn(const cl::opt<bool> &Opt) { return Opt; }
#ifndef NDEBUG
static cl::list<std::string> Only("only", cl::value_desc("name"));
#endif
#ifdef CHECKS
static cl::opt<bool> Check("check", cl::init(true));
#else
static cl::opt<bool> Check("check", cl::init(false));
#endif
"""

PASSES = """//===- Toy.cpp - Folds ----===//
//
// Part of the LLVM Project, under a licence.
//
//===----------------------===//
/// \\file
/// Folds things.
///
///   a -> b
//===----------------------===//

#define DEBUG_TYPE "toy-fold"
static const char Title[] = "Toy " "Folding";
class Fold : public MachineFunctionPass {
  struct Inner : Base {};
  StringRef getPassName() const override { return "Toy Fold Operands"; }
};
struct Bare : public FunctionPass { StringRef getPassName() const override { return "Bare"; } };
INITIALIZE_PASS_BEGIN(Fold, DEBUG_TYPE, Title, false, false)
INITIALIZE_PASS_END(Fold, DEBUG_TYPE, Title, false, false)
char &llvm::FoldID = Fold::ID;
FunctionPass *llvm::createFoldPass() { return new Fold(); }
"""

STRUCTURE = """Pass Arguments:  -tti -inline -domtree -loops -licm -machinedomtree
Target Transform Information
  ModulePass Manager
    Inliner
      FunctionPass Manager
        Dominator Tree Construction
    FunctionPass Manager
      Dominator Tree Construction
      Natural Loop Information
      Loop Pass Manager
        Loop Invariant Code Motion
      Toy Printer
      Machine Dominators
*** IR Dump Before Inliner (inline) ***
*** IR Dump Before Loop Invariant Code Motion (licm) ***
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_options_have_what_their_definitions_say(ending):
    file = CppFile("Toy.cpp", OPTIONS.replace("\n", ending))
    found = {option.fact.name: option.fact for option in defined_options(file)}
    assert {name: (own.place.line, own.default, own.argument) for name, own in found.items()} == {
        "toy-fast": (3, "true", ""),
        "limit": (5, "40", "uint"),
        "how": (7, "b", "value"),
        "only-a": (9, None, ""),
        "kept": (10, None, "int"),
        "f": (11, None, ""),
        "only": (15, None, "name"),
        "check": (20, "false", ""),
    }
    assert found["toy-fast"].description == 'Go (very) "fast", always'
    assert [value.description for value in found["how"].values] == ["The first", "The second"]
    assert (found["f"].alias_of, found["kept"].variable) == ("toy-fast", "Count")
    assert (found["only"].guard, found["limit"].guard) == ("#ifndef NDEBUG", "")


def test_a_string_has_the_texts_that_the_code_compares_it_with():
    code = """cl::opt<std::string> Way("way");
void f() {
  StringRef Own = Attr ? Attr.get() : Way;
  if (Own == "a" || X.Own == "no" || Way == "b") {}
}
void g(StringRef Own) { if (Own == "other") {} }
"""
    (own,) = defined_options(CppFile("Toy.cpp", code))
    assert sorted(value.name for value in own.fact.values) == ["a", "b"]


def test_a_default_that_is_no_literal_is_kept_as_written():
    (own,) = defined_options(CppFile("Toy.cpp", 'cl::opt<unsigned> Most("most", cl::init(~0U));'))
    assert (own.fact.default, own.fact.initialiser, own.needs_default) == (None, "~0U", True)


def test_a_default_that_depends_on_the_build_is_left_to_llc():
    first = next(own for own in defined_options(CppFile("Toy.cpp", OPTIONS)) if own.fact.name == "check")
    assert (first.fact.default, first.needs_default) == (None, True)


def test_a_pass_has_its_names_and_the_comment_of_its_file():
    fold, bare = legacy_passes(CppFile("Toy.cpp", PASSES))
    assert (fold.name, fold.titles, fold.place.line) == ("toy-fold", ["Toy Fold Operands", "Toy Folding"], 19)
    assert fold.handles == {"FoldID", "createFoldPass"}
    assert (bare.name, bare.titles) == ("", ["Bare"])
    assert head_comment(PASSES) == "Folds things.\n\n  a -> b"


def test_an_option_governs_only_its_own_branch():
    code = "if (Level) {\n if (On) addPass(&A);\n addPass(createB(On));\n}\n"
    code += "if (On) { insertPass(&D, &C); } else addPass(&D);"
    found = [
        (words & {"A", "createB", "C", "D"}, at.line)
        for _, words, at in conditions(CppFile("", code), {"On"})
    ]
    assert found == [({"A"}, 2), ({"C"}, 5)]


@pytest.mark.parametrize(
    ("text", "options", "passes"),
    [
        ("; RUN: llc -a=1 --b < %s | FileCheck -check-prefix=X %s", "a b", ""),
        ("# RUN: not llc -run-pass x,y \\\n# RUN:  -c -o - %s", "run-pass c o", "x y"),
        ("; RUN: opt -passes='f(g<no-h>),require<i>' %s\n; RUN: diff -u a b", "passes", "f g require i"),
        ("// RUN: %clang_cc1 -triple x -mllvm -d=2 %s", "d", ""),
        ("; llc -a", "", ""),
    ],
)
def test_run_lines_name_only_what_llvm_s_tools_are_given(text, options, passes):
    found = list(asked_for(text.encode()))
    assert [name for name, is_pass, _ in found if not is_pass] == options.split()
    assert [name for name, is_pass, _ in found if is_pass] == passes.split()


def test_a_title_gets_a_name_only_where_its_position_proves_it():
    assert [(step.name, step.work) for step in read_steps(STRUCTURE)] == [
        ("inline", "IR"),
        ("domtree", "analysis"),
        ("loops", "analysis"),
        ("licm", "IR"),
        ("toy-printer", ""),
        ("machine-dominators", ""),
    ]


@given(st.integers(0, len(OPTIONS + PASSES)), st.integers(0, 60))
def test_damaged_source_is_read_without_a_fault(start, length):
    text = (OPTIONS + PASSES)[:start] + (OPTIONS + PASSES)[start + length :]
    file = CppFile("Toy.cpp", text)
    places = [own.fact.place for own in defined_options(file)] + [own.place for own in legacy_passes(file)]
    assert all(1 <= place.line <= text.count("\n") + 1 for place in places)
