"""Intrinsics, builtins and their links, on a toy tree whose facts can be read off its files."""

import shutil
from functools import partial

import pytest

from webref.catalog.builtins import facts as builtins
from webref.catalog.context import Context
from webref.catalog.intrinsics import calls as intrinsic_tests
from webref.catalog.intrinsics import facts as intrinsics
from webref.catalog.intrinsics import selection as intrinsic_selection
from webref.model.facts import Entry, Link, Notice
from webref.model.intrinsics import intrinsic as model
from webref.model.places import Place
from webref.model.source.corpus import Provenance, Unit
from webref.parsing.includes import IncludeGraph
from webref.sources.tblgen import dump_records
from webref.sources.tools import Tblgen
from webref.sources.tree import FolderTree
from webref.tablegen.evaluate import evaluate

TOY_INTRINSICS = "llvm/include/llvm/IR/IntrinsicsToy.td"


class Catalog:
    def __init__(self, root, tblgen):
        tree, folders = FolderTree(root.resolve()), ("llvm/include",)
        roots = {"Intrinsics": "llvm/include/llvm/IR/Intrinsics.td", "Toy": "llvm/lib/Target/Toy/Toy.td"}
        units = tuple(
            Unit(
                name=name,
                root=path,
                include_folders=folders,
                files=IncludeGraph(tree).closure(path, folders),
                target="Toy" if name == "Toy" else None,
            )
            for name, path in roots.items()
        )

        def run(unit):
            return evaluate(unit, tree, partial(dump_records, tblgen))

        provenance = Provenance(llvm_version="19.1.7", tblgen_version="19.1.7")
        self.found = []
        for unit in units:
            context = Context(unit, run(unit), tree, tuple(tree.walk("")), units, provenance, evaluate=run)
            for module in (intrinsics, intrinsic_tests, intrinsic_selection, builtins):
                self.found += module.derive(context)

    def of(self, kind):
        return {found.name: found for found in self.found if isinstance(found, kind)}

    def links(self, relation):
        links = (found for found in self.found if isinstance(found, Link) and found.relation == relation)
        return sorted((link.source, link.target, link.note) for link in links)

    def notices(self):
        return [found.text for found in self.found if isinstance(found, Notice)]


@pytest.fixture(scope="module")
def catalog_of(tool):
    return lambda root: Catalog(root, Tblgen(tool("llvm-tblgen", 19), "19.1.7"))


@pytest.fixture(scope="module")
def toy(catalog_of, fixtures):
    return catalog_of(fixtures / "intrinsics")


@pytest.fixture
def tree(fixtures, tmp_path):
    return shutil.copytree(fixtures / "intrinsics", tmp_path / "tree")


@pytest.mark.parametrize(
    ("name", "declaration"),
    [
        ("llvm.trap", "declare void @llvm.trap()"),
        ("llvm.ctlz", "declare i16 @llvm.ctlz.i16(i16, i1 immarg)"),  # the manual's instance
        ("llvm.toy.fetch", "declare half @llvm.toy.fetch.f16(<4 x i32>, i32)"),  # the test's
        ("llvm.toy.inverse", "declare float @llvm.toy.inverse.f32(float)"),
        ("llvm.toy.spare", "declare void @llvm.toy.spare(ptr addrspace(3))"),
        ("llvm.toy.widen", "declare { <4 x i64>, i1 } @llvm.toy.widen.v4i32(<4 x i32>)"),
    ],
)
def test_declarations(toy, name, declaration):
    assert toy.of(model.Intrinsic)[name].declaration == declaration


def test_an_example_passes_constants_and_named_arguments(toy):
    assert toy.of(model.Intrinsic)["llvm.ctlz"].example.split("\n")[2:4] == [
        "define i16 @example(i16 %number) {",
        "  %result = call i16 @llvm.ctlz.i16(i16 %number, i1 false)",
    ]


def test_comments_follow_a_parameter_list_through_its_class(toy):
    first, *middle, last = toy.of(model.Intrinsic)["llvm.toy.fetch.scaled"].arguments
    assert (first.name, first.note) == ("rsrc", model.Quote("rsrc(uniform)", Place(TOY_INTRINSICS, 7)))
    assert [argument.note for argument in middle] == [None, None]
    assert (last.name, last.note.text) == ("policy", "policy:\n  bit 0 = <b>cached</b>")


def test_inline_comments_and_a_let_are_found(catalog_of, tree):
    with (tree / TOY_INTRINSICS).open("a") as file:
        file.write("let IntrProperties = [IntrNoMem] in\n")
        file.write("def int_odd : Intrinsic<[],\n [word_ty, /*b=*/ word_ty, word_ty /* c */, word_ty]>;\n")
    odd = catalog_of(tree).of(model.Intrinsic)["llvm.odd"]
    assert [argument.name for argument in odd.arguments] == ["", "", "c", ""]
    assert odd.attributes_place == Place(TOY_INTRINSICS, odd.place.line - 1)


def test_a_synopsis_names_only_its_own_intrinsics_arguments(toy):
    facts = toy.of(model.Intrinsic)
    assert facts["llvm.toy.swap"].signature("f") == "i32 f(i32 lane, i32 value)"
    assert facts["llvm.toy.spare"].signature("f") == "void f(ptr addrspace(3))"
    assert [comment.text for comment in facts["llvm.toy.fetch"].comments] == ["Reads through a descriptor."]


def test_attributes_in_words(toy):
    facts = toy.of(model.Intrinsic)
    assert facts["llvm.toy.fetch"].memory.startswith("Reads only memory that its pointer arguments point to")
    assert facts["llvm.trap"].memory == "May read and write any memory."
    assert [attribute.name for attribute in facts["llvm.toy.swap"].attributes] == ["convergent"]
    assert [(each.name, each.is_default) for each in facts["llvm.toy.spare"].attributes] == [
        ("willreturn", True)
    ]
    assert [len(argument.attributes) for argument in facts["llvm.ctlz"].arguments] == [0, 1]


def test_descriptions_are_quoted_with_their_lines(toy):
    facts = toy.of(model.Intrinsic)
    described = {
        name: (fact.description, fact.passages[0].place.line) for name, fact in facts.items() if fact.passages
    }
    assert described == {
        "llvm.ctlz": ("Tallies the clear bits at the top of number.", 4),
        "llvm.toy.fetch": ("Fetches one element.", 8),
        "llvm.toy.fetch.scaled": ("Fetches, with a scale.", 6),
        "llvm.trap": (None, 7),  # a target's remark, and not the neighbour's section
    }
    assert facts["llvm.ctlz"].passages[0].more_html == "<h3>Semantics:</h3><p>Nothing else happens.</p>"


def test_an_entry_has_every_spelling_and_its_target(toy):
    entry = toy.of(Entry)["llvm.toy.fetch"]
    assert entry.aliases == ("int_toy_fetch", "Intrinsic::toy_fetch", "toy_fetch")
    assert (entry.targets, entry.facets["memory"], entry.description) == (
        ("Toy",),
        ("reads",),
        "Fetches one element.",
    )


def test_only_real_calls_are_quoted_from_tests(toy):
    (tested,) = toy.of(model.TestCalls).values()
    assert [(call.text[:36], call.place.line) for call in tested.calls] == [
        ("%x = call half @llvm.toy.fetch.f16(<", 5)
    ]


def test_instructions_leave_out_folds_copies_and_a_neighbours_node(toy):
    assert toy.links(model.SELECTS) == [
        ("llvm.toy.fetch", "FETCH", "C++"),
        ("llvm.toy.fetch.scaled", "FETCH_SCALED", "C++"),
        ("llvm.toy.inverse", "RCP", "pattern"),
        ("llvm.toy.swap", "SWAP", "pattern"),
    ]


def test_without_an_instruction_the_lowering_is_kept(toy):
    lane = toy.of(model.IntrinsicSelection)["llvm.toy.lane"]
    assert (lane.choices, [(case.line, case.last_line) for case in lane.lowering]) == ((), [(15, 16)])
    assert [(each.function, each.line) for each in lane.mentions] == [
        ("ToyLowering::LowerIntrinsic", 15),
        ("ToyLowering::isUniform", 20),
    ]


def test_builtins_lead_to_their_own_intrinsics(toy):
    assert toy.links(model.EMITS) == [
        ("__builtin_toy_fetch", "llvm.toy.fetch", "C++"),
        ("__builtin_toy_fetch_scaled", "llvm.toy.fetch.scaled", "C++"),
        ("__builtin_toy_inversef", "llvm.toy.inverse", "C++"),
        ("__builtin_toy_swap", "llvm.toy.swap", "record"),
        ("__builtin_zeros", "llvm.ctlz", "C++"),
        ("__builtin_zerosl", "llvm.ctlz", "C++"),
    ]


def test_builtins_have_signatures_features_and_lines(toy):
    facts = toy.of(model.Builtin)
    swap = facts["__builtin_toy_swap"]
    assert swap.signature == "unsigned int __builtin_toy_swap(unsigned int, unsigned int)"
    assert (swap.features, swap.constant_arguments, swap.place.line) == ("(v2|v3),(lanes)", (0,), 4)
    assert [feature for feature, _, _ in toy.links(model.GATES)] == ["lanes", "v2", "v3"]
    assert facts["__builtin_zerosl"].signature == "int __builtin_zerosl(unsigned long)"
    assert facts["__builtin_toy_fence"].place.line == 9
    assert not facts.keys() & {"__builtin_idle", "__builtin_toy_retired", "__builtin_toy_absent"}


def test_crlf_and_a_bom_change_nothing(toy, catalog_of, tree):
    for path in filter(lambda path: path.is_file(), tree.rglob("*")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert catalog_of(tree).found == toy.found


def test_a_tree_without_docs_tests_or_clang_keeps_its_intrinsics(toy, catalog_of, tree):
    for folder in ("clang", "llvm/docs", "llvm/test"):
        shutil.rmtree(tree / folder)
    bare = catalog_of(tree)
    assert bare.of(model.Intrinsic).keys() == toy.of(model.Intrinsic).keys()
    assert bare.links(model.SELECTS) == toy.links(model.SELECTS)
    assert ["LangRef.rst" in text for text in bare.notices()] == [True]


def test_an_unknown_type_or_a_broken_list_costs_that_fact_alone(catalog_of, tree):
    with (tree / TOY_INTRINSICS).open("a") as file:
        file.write("def int_odd : Intrinsic<[LLVMType<quaint>]>;\n")
    (tree / "clang/include/clang/Basic/Builtins.td").write_text("def Broken : Missing;\n")
    damaged = catalog_of(tree)
    facts = damaged.of(model.Intrinsic)
    assert [name for name, fact in facts.items() if not fact.declaration] == ["llvm.odd"]
    assert "__builtin_toy_swap" in damaged.of(model.Builtin)
    odd, broken = damaged.notices()
    assert "llvm.odd" in odd and "Builtins.td" in broken


BUILTINS = "clang/include/clang/Basic/Builtins"
NEWER_LIST = """class NamePrefix<string text> { string Spelling = text; }
def Prefix : NamePrefix<"__builtin_toy_">;
class Builtin<string prototype> {
  list<string> Spellings = [NAME];
  string Prototype = prototype;
  NamePrefix RequiredNamePrefix = Prefix;
}
def swap : Builtin<"int(int, _Constant int)">;
let RequiredNamePrefix = ? in def _toy_bare : Builtin<"void()">;
include "clang/Basic/BuiltinsToyExtra.td"
"""


def test_a_td_list_gives_its_prefix_and_the_lists_that_it_includes(catalog_of, tree):
    (tree / f"{BUILTINS}Toy.def").unlink()
    (tree / f"{BUILTINS}Toy.td").write_text(NEWER_LIST)
    (tree / f"{BUILTINS}ToyExtra.td").write_text('\ndef extra : Builtin<"void()">;\n')
    newer = catalog_of(tree)
    assert {name: fact.place for name, fact in newer.of(model.Builtin).items() if "toy" in name} == {
        "__builtin_toy_swap": Place(f"{BUILTINS}Toy.td", 8),
        "_toy_bare": Place(f"{BUILTINS}Toy.td", 9),
        "__builtin_toy_extra": Place(f"{BUILTINS}ToyExtra.td", 2),
    }
    assert ("__builtin_toy_swap", "llvm.toy.swap", "record") in newer.links(model.EMITS)
    assert newer.notices() == []


DOCUMENTED_LIST = """class Category; def DocCatUndocumented : Category; def Moves : Category;
class Documentation<Category category, code text> { Category Category = category; code Content = text; }
def Undocumented : Documentation<DocCatUndocumented, [{No documentation.}]>;
def DocSwap : Documentation<Moves, [{
Swaps ``from`` with a <lane>.
}]>;
class Builtin<string prototype, list<string> names = [], Documentation text = Undocumented> {
  list<string> Spellings = [NAME];
  string Prototype = prototype;
  list<string> ArgNames = names;
  list<Documentation> Documentation = [text];
}
def __builtin_toy_swap : Builtin<"int(int *, unsigned _Constant int)", ["from", "lane"], DocSwap>;
def __builtin_toy_bare : Builtin<"void(_Vector<4, int const *>, int)", ["too_few"]>;
"""


def test_a_td_list_documents_builtins_and_names_their_arguments(catalog_of, tree):
    (tree / f"{BUILTINS}Toy.def").unlink()
    (tree / f"{BUILTINS}Toy.td").write_text(DOCUMENTED_LIST)
    swap, bare = map(catalog_of(tree).of(model.Builtin).get, ("__builtin_toy_swap", "__builtin_toy_bare"))
    assert swap.named_signature == "int __builtin_toy_swap(int *from, unsigned int lane)"
    assert swap.constant_arguments == (1,)
    assert swap.documentation.html == "<p>Swaps <code>from</code> with a &lt;lane&gt;.</p>"
    assert swap.documentation.place == Place(f"{BUILTINS}Toy.td", 4)
    assert (bare.documentation, bare.argument_names, bare.named_signature) == (None, (), "")
    assert bare.signature == "void __builtin_toy_bare(_Vector<4, int> const *, int)"


def test_a_texture_has_its_type(catalog_of, tree):
    (tree / f"{BUILTINS}Toy.def").write_text('BUILTIN(__builtin_toy_x, "fIiQt", "")\n')
    signature = catalog_of(tree).of(model.Builtin)["__builtin_toy_x"].signature
    assert signature == "float __builtin_toy_x(int, __amdgpu_texture_t)"


@pytest.mark.parametrize(
    ("path", "text", "notice"),
    [
        (f"{BUILTINS}Toy.def", 'NEW_BUILTIN(__builtin_toy_x, "v")', "finds no builtin in"),
        (
            f"{BUILTINS}Toy.def",
            'BUILTIN(__builtin_toy_x, "v!", "")',
            "cannot read the type of __builtin_toy_x",
        ),
        ("llvm/docs/LangRef.rst", "<h4>llvm.ctlz</h4>", "finds none in llvm/docs/LangRef.rst"),
        ("llvm/docs/ToyUsage.rst", "Intrinsics\n----------\n\nllvm.toy.fetch: fetches.", "cannot read"),
    ],
)
def test_a_file_of_an_unknown_form_is_a_notice(catalog_of, tree, path, text, notice):
    (tree / path).write_text(text + "\n")
    assert [notice in each for each in catalog_of(tree).notices()] == [True]


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ("| Name | Does |\n|---|---|\n| `llvm.toy.fetch` | Fetches *one*. |", 5),
        (":::{list-table} Ops\n* - llvm.toy.fetch\n  - Fetches *one*.\n:::", 4),
        (
            "```{eval-rst}\n.. table:: Ops\n\n  ============== ====\n  llvm.toy.fetch Fetches *one*.\n"
            "  ============== ====\n```",
            7,
        ),
    ],
)
def test_markdown_manuals_describe_intrinsics(catalog_of, tree, table, line):
    shutil.rmtree(tree / "llvm/docs")
    (tree / "llvm/docs").mkdir()
    (tree / "llvm/docs/ToyUsage.md").write_text(f"# Intrinsics\n\n{table}\n")
    (tree / "llvm/docs/LangRef.md").write_text(
        "#### '`llvm.ctlz.*`' Intrinsic\n\n##### Syntax:\n\n```\n"
        "declare i8 @llvm.ctlz.i8(i8 <bits>, i1 <zero>)\n```\n\n##### Overview:\n\nTallies.\n"
    )
    catalog = catalog_of(tree)
    ctlz, fetch = (catalog.of(model.Intrinsic)[name] for name in ("llvm.ctlz", "llvm.toy.fetch"))
    assert (ctlz.description, ctlz.signature("f")) == ("Tallies.", "T0 f(T0 bits, i1 zero)")
    assert [(each.text, each.target, each.place.line) for each in fetch.passages] == [
        ("Fetches one.", "Toy", line)
    ]
    assert catalog.notices() == []


def test_a_manual_whose_arguments_are_not_the_records_names_none(catalog_of, tree):
    manual = tree / "llvm/docs/LangRef.rst"
    manual.write_text(manual.read_text().replace("i1 <zero is bad>", "<4 x i1> <mask>"))
    ctlz = catalog_of(tree).of(model.Intrinsic)["llvm.ctlz"]
    assert [argument.name for argument in ctlz.arguments] == ["", ""]
