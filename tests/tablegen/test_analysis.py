"""What the source pages are given for a TableGen file."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.model.records.record import RecordSet
from webref.model.source.corpus import Unit
from webref.model.source.symbols import Diagnostic, Include
from webref.parsing.lexer import tokenize
from webref.sources.tblgen import dump_records
from webref.sources.tools import Tblgen
from webref.sources.tree import FolderTree
from webref.tablegen.analysis import analyse_file, analyse_unit
from webref.tablegen.evaluate import evaluate

BASE = """class Op;
class Op { int size = 0; }
multiclass Pair { def _lo : Op; }
defm shared : Pair;
defvar ops = [shared_lo];
"""
ROOT = """include "Base.td"
class
  Wide : Op { let size = ops[0].size; }
def : Wide { dag d = (shared_lo $x); }
#ifdef OFF
include "Off.td" // unused
#endif
"""


@pytest.fixture(scope="module")
def analyse(tmp_path_factory, tool):
    folder = tmp_path_factory.mktemp("unit").resolve()
    files = {"Root.td": ROOT, "Base.td": BASE, "Off.td": "def off;"}
    for name, text in files.items():
        (folder / name).write_text(text)
    unit = Unit(name="U", root="Root.td", include_folders=("",), files=tuple(files))
    tree = FolderTree(folder)
    records = evaluate(unit, tree, partial(dump_records, Tblgen(tool("llvm-tblgen", 19), "19.1.7")))
    return lambda paths=None: {found.path: found for found in analyse_unit(unit, tree, records, paths)}


def spelled(text, span):
    return text.split("\n")[span.line - 1][span.column - 1 :][: span.length]


def test_occurrences_have_roles_keys_and_scopes(analyse):
    found = [(spelled(ROOT, at), at.role, *at.keys, at.scope) for at in analyse()["Root.td"].occurrences]
    assert found == [
        ("Wide", "definition", "Root.td:3:3", ""),
        ("Op", "base", "Base.td:2:7", "Wide"),
        ("size", "assignment", "Base.td:2:16", "Wide"),
        ("ops", "reference", "Base.td:5:8", "Wide"),
        ("size", "reference", "Base.td:2:16", "Wide"),
        ("def", "definition", "Root.td:4:1", ""),
        ("Wide", "instantiation", "Root.td:3:3", ""),
        ("d", "definition", "Root.td:4:18", ""),
        ("shared_lo", "reference", "record:U:shared_lo", ""),
    ]


def test_a_symbol_spans_its_statement_and_a_forward_class_is_a_declaration(analyse):
    files = analyse()
    wide = files["Root.td"].symbols[0]
    assert (wide.kind, wide.line, wide.first_line, wide.last_line) == ("class", 3, 2, 3)
    assert wide.bases == ("Base.td:2:7",)
    assert [at.role for at in files["Base.td"].occurrences[:2]] == ["declaration", "definition"]


def test_inactive_text_is_coloured_and_its_includes_are_links(analyse):
    files = analyse()
    assert [(spelled(ROOT, at), at.style) for at in files["Root.td"].highlights if at.line in (5, 6)] == [
        ("#ifdef OFF", "directive"),
        ("include", "keyword"),
        ('"Off.td"', "string"),
        ("// unused", "comment"),
    ]
    assert files["Root.td"].includes == [Include(1, 9, 9, "Base.td"), Include(6, 9, 8, "Off.td")]
    assert [symbol.name for symbol in files["Off.td"].symbols] == ["off"]


def test_asking_for_fewer_files_changes_none_of_them(analyse):
    assert analyse(["Root.td"]) == {"Root.td": analyse()["Root.td"]}


def test_a_lone_file_with_an_error_is_still_linked():
    text = 'include "b/B.td"\nclass A { int x = ; int y; }\ndef a : A, Elsewhere { let y = 1; }'
    found = analyse_file("top/lib/A.td", text, ["top/include/b/B.td"])
    assert found.diagnostics == [Diagnostic(2, 19, "expected a value, found ';'")]
    assert found.includes == [Include(1, 9, 8, "top/include/b/B.td")]
    assert [(spelled(text, at), at.keys) for at in found.occurrences if at.line == 3] == [
        ("a", ("top/lib/A.td:3:5",)),
        ("A", ("top/lib/A.td:2:7",)),
        ("Elsewhere", ()),
        ("y", ("top/lib/A.td:2:25",)),
    ]


def test_lists_nested_by_a_chain_of_variables_exhaust_nothing():
    chain = "".join(f"defvar v{n + 1} = [v{n}];" for n in range(2000))
    found = analyse_file("A.td", f"def v0; {chain} defvar both = [v2000, v2000];")
    assert all(at.keys for at in found.occurrences)


WORDS = [token.space + token.text for token in tokenize(BASE + ROOT + "let size = !foreach(x, ops, x) in")]
MUTATIONS = st.lists(st.tuples(st.integers(0, len(WORDS) - 1), st.sampled_from(["", *WORDS])), max_size=8)


@given(MUTATIONS)
def test_damaged_text_gives_only_names_that_are_there(mutations):
    text = "".join(dict(mutations).get(at, word) for at, word in enumerate(WORDS))
    found = analyse_file("A.td", text)
    assert all(len(spelled(text, at)) == at.length for at in found.occurrences)
    assert {key for at in found.occurrences for key in at.keys} == {symbol.key for symbol in found.symbols}


@pytest.mark.llvm
@pytest.mark.parametrize("name", ["Intrinsics", "OpenCL", "AMDGPU", "R600"])
def test_every_name_in_llvm_resolves(llvm, name):
    unit = llvm.unit(name)
    own = unit.files if name == "Intrinsics" else set(unit.files) - set(llvm.unit("Intrinsics").files)
    words = {token.text for path in own for token in tokenize(llvm.files.read(path).decode())}
    stored = llvm.records.many("Intrinsics", words) | llvm.records.many(name, words)
    files = analyse_unit(unit, llvm.files, RecordSet([], stored, {}, {}), own)
    uses = [(file.path, at) for file in files for at in file.occurrences if at.role != "definition"]
    assert len(uses) > 4000
    assert [(path, at.line) for path, at in uses if not at.keys] == []
