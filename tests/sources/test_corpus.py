"""Which units and files a folder gives."""

import pickle
import shutil
from functools import partial

import pytest

from webref.model.errors import WebrefError
from webref.model.source.corpus import Generated
from webref.parsing.includes import include_spans
from webref.sources.tblgen import dump_records
from webref.sources.tree import MAX_FILE_BYTES
from webref.tablegen.evaluate import evaluate

TOY = "llvm/lib/Target/Toy"


def test_units_follow_cmake(plan, project):
    corpus = pickle.loads(pickle.dumps(plan(project)))
    intrinsics, opencl, toy = corpus.units
    assert (intrinsics.name, opencl.name, toy.name, toy.target) == ("Intrinsics", "OpenCL", "TY", "Toy")
    assert toy.files == (f"{TOY}/TYGISel.td", f"{TOY}/TY.td", "llvm/include/llvm/IR/Intrinsics.td")
    assert toy.generated == (
        Generated("gen/lib/Target/Toy/TYGenInstrInfo.inc", f"{TOY}/TY.td", ("--gen-instr-info", "--extra=1")),
    )
    assert [output.path for output in intrinsics.generated] == [
        "gen/include/llvm/IR/IntrinsicEnums.inc",
        "gen/include/llvm/IR/IntrinsicsTY.h",
    ]
    assert set(corpus.files) - {*toy.files, *opencl.files} == {
        "clang/include/clang/Basic/BuiltinsTY.def",
        f"{TOY}/MC/Émitter (old).cpp",
    }


@pytest.mark.parametrize("targets", [("toy",), (" TOY/ ", "Toy"), ("ty",), ("all",), ("toy,ty",)])
def test_a_target_as_people_type_it(plan, project, targets):
    assert plan(project, targets=targets).fingerprint == plan(project).fingerprint


def test_the_llvm_folder_gives_the_same_paths(plan, project, tmp_path):
    assert plan(project / "llvm").digests == plan(project).digests
    alone = plan(shutil.copytree(project / "llvm", tmp_path / "llvm-19.1.7.src"))
    assert alone.files == tuple(path for path in plan(project).files if path.startswith("llvm/"))
    assert [unit.name for unit in alone.units] == ["Intrinsics", "TY"]
    assert "OpenCL's builtins are left out" in alone.notices[0]


def test_the_name_follows_the_content(plan, project, tmp_path):
    before = plan(project)
    assert len(before.name) == 12
    assert plan(shutil.copytree(project, tmp_path / "copy")).name == before.name
    (project / "llvm/test/MC/Toy/add.s").write_text("add r1\n")
    assert plan(project).fingerprint != before.fingerprint
    (project / TOY / "TY.td").write_text("def SUB;\n")
    assert plan(project).name != before.name


def test_a_link_cannot_lead_outside(plan, project, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/Secret.td").write_text("def Secret;\n")
    (project / TOY / "Leak.td").symlink_to(tmp_path / "private/Secret.td")
    (project / TOY / "leaks").symlink_to(tmp_path / "private")
    (project / TOY / "loop").symlink_to(".")
    (project / TOY / "Alias.td").symlink_to("TY.td")
    corpus = plan(project)
    assert [path for path in corpus.files if path.endswith(".td") and path.startswith(TOY)] == [
        f"{TOY}/Alias.td",
        f"{TOY}/TY.td",
        f"{TOY}/TYGISel.td",
    ]
    for name in (
        "Leak.td",
        "leaks/Secret.td",
        "../../../../../private/Secret.td",
        tmp_path / "private/Secret.td",
    ):
        (project / TOY / "TY.td").write_text(f'include "{name}"\n')
        corpus = plan(project)
        with pytest.raises(WebrefError, match="must lie inside SOURCE"):
            evaluate(corpus.units[-1], corpus.tree, partial(dump_records, corpus.tblgen))


def test_td_takes_paths_from_source(plan, project):
    corpus = plan(project / "llvm", td=("Mine=./lib/Target/Toy/TY.td",), include_dirs=("include/",))
    (unit,) = corpus.units
    assert (unit.name, unit.include_folders, unit.generated) == ("Mine", ("lib/Target/Toy", "include"), ())
    assert corpus.files == (
        "include/llvm/IR/Intrinsics.td",
        "lib/Target/Toy/MC/Émitter (old).cpp",
        "lib/Target/Toy/TY.td",
        "lib/Target/Toy/TYGISel.td",
    )
    assert corpus.provenance.llvm_version == "19.1.7"


@pytest.mark.parametrize(
    ("folder", "options", "message"),
    [
        ("clang", {}, "is not an LLVM tree.*--td"),
        (f"{TOY}/TY.td", {}, "cannot be one file; give `.*Toy --td TY.td`"),
        ("nowhere", {}, "no folder, tarball or release number"),
        (".", {"targets": ("Vax",)}, "no target 'Vax'; give --target one of Toy, all"),
        (".", {"td": (f"{TOY}/TY.td", f"ty={TOY}/TYGISel.td")}, "both the unit ty; name one with --td UNIT="),
        (".", {"td": ("Gone.td",)}, "no such file"),
        ("clang", {"td": (f"../{TOY}/TY.td",)}, "outside SOURCE"),
        (".", {"td": (f"{TOY}/TY.td",), "include_dirs": ("gone",)}, "-I gone: SOURCE has no such folder"),
        (".", {"td": (f"{TOY}/TY.td",), "targets": ("Toy",)}, "exclude each other"),
        (".", {"include_dirs": ("llvm",)}, "-I only goes with --td"),
    ],
)
def test_a_wrong_request_names_its_cause(plan, project, folder, options, message):
    with pytest.raises(WebrefError, match=message):
        plan(project / folder, **options)


def test_an_endless_include_is_refused(plan, project):
    (project / TOY / "TY.td").write_text('include "TYGISel.td"\n')
    with pytest.raises(WebrefError, match="includes itself"):
        plan(project)


def test_a_huge_file_is_refused(plan, project):
    with (project / TOY / "Huge.h").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(WebrefError, match=r"Huge\.h is over the limit of 64 MB"):
        plan(project)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('include "a" include\n/* x */ // y\n"b"', ["a", "b"]),
        ('// include "a"\n/* /* include "b" */ include "c" */ include "d"', ["d"]),
        ('def X { code C = [{ #include "a" }]; string S = "include " "b"; }', []),
        ('def no_include : C<$include, "a">; def include2 "b"; "/*" include "c"', ["c"]),
    ],
)
def test_finds_includes(text, expected):
    assert [text[start:end] for start, end in include_spans(text)] == expected


@pytest.mark.llvm
def test_real_targets(plan):
    units = {unit.name: unit for unit in plan("19", targets=("all",)).units}
    assert len(units) == 2 + 26
    assert units["RISCV"].root == "llvm/lib/Target/RISCV/RISCVGISel.td"
    assert (units["PPC"].target, units["R600"].target) == ("PowerPC", "AMDGPU")
    with_tables = {name for name, unit in units.items() if unit.generated_by("--gen-searchable-tables")}
    assert with_tables == {"AArch64", "AMDGPU", "ARM", "RISCV", "SPIRV", "Sparc"}


@pytest.mark.llvm
def test_an_mlir_dialect(plan):
    mlir = plan("19", targets=("BPF",)).tree.root / "mlir"
    corpus = plan(mlir, td=("include/mlir/Dialect/Arith/IR/ArithOps.td",), include_dirs=("include",))
    records = evaluate(corpus.units[0], corpus.tree, partial(dump_records, corpus.tblgen))
    assert records.chains_complete
    assert records["Arith_AddIOp"].string("opName") == "addi"
    assert records["Arith_AddIOp"].field("opName").path == "include/mlir/IR/OpBase.td"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_wide_encoding_is_named(plan, project, encoding):
    name = encoding[:6].upper()
    (project / "llvm/lib/Target/Toy/Wide.h").write_text("int x;\n", encoding)
    assert any(f"Wide.h is saved as {name}" in notice for notice in plan(project).notices)
    (project / "llvm/lib/Target/Toy/TY.td").write_text("def ADD;\n", encoding)
    with pytest.raises(WebrefError, match=f"TY.td is saved as {name}.*save it as UTF-8"):
        plan(project)
