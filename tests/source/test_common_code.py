"""From a target into the common code and the tests, and back."""

import pytest

from webref.cpp.analysis import analyse_program
from webref.queries.instructions.constants import enumerator_value

HAZARDS = "llvm/lib/Target/Toy/ToyHazards.cpp"
HEADER = "llvm/include/llvm/CodeGen/Graph.h"
TESTS = "llvm/test/CodeGen/Toy"


def places(found):
    return [(place["path"], place["line"]) for place in found]


@pytest.mark.parametrize(
    ("line", "name", "definition"),
    [
        (3, "Graph", (HEADER, 8)),
        (5, "getNode", ("llvm/lib/CodeGen/Graph.cpp", 3)),
        (5, "getOpcode", (HEADER, 5)),  # of the value that getNode gives
        (7, "getOpcode", (HEADER, 3)),  # of the node behind its operator->
    ],
)
def test_a_name_leads_into_the_common_code(api, full, whole_tree, line, name, definition):
    column = (whole_tree / HAZARDS).read_text().split("\n")[line - 1].index(name) + 1
    found = api(full, f"definition/{HAZARDS}", line=line, column=column)
    assert (places(found["definitions"]), found["by_name"]) == ([definition], False)


def test_the_common_code_leads_back(api, full):
    own = "llvm/lib/Target/Toy/ToyInstrInfo.h"
    assert places(api(full, "symbol/Visitor")["derived"]) == [(own, 10)]
    assert places(api(full, "symbol/Visitor::visit")["overrides"]) == [(own, 14)]
    assert api(full, "search", q="Graph::getNode")["entries"][0]["name"] == "Graph::getNode"


def test_uses_are_grouped_by_folder_with_the_target_first(api, full):
    folders = [(folder["path"], folder["total"]) for folder in api(full, "symbol/Value")["folders"]]
    assert folders == [("llvm/lib/Target/Toy", 2), ("llvm/include/llvm/CodeGen", 2), ("llvm/lib/CodeGen", 1)]
    narrowed = api(full, "symbol/Value", folder="llvm/lib/CodeGen")
    assert places(narrowed["references"]) == [("llvm/lib/CodeGen/Graph.cpp", 3)]


def test_a_file_sees_only_the_headers_that_it_includes():
    texts = {
        "outer.h": "struct Twin {};",
        "inner.h": "namespace inner { struct Twin {}; struct Far {}; }",
        "via.h": '#include "outer.h"',
        "user.cpp": '#include "via.h"\nnamespace inner { Twin a; Far b; }',
    }
    *_, user = analyse_program(texts, [], texts, is_complete=True)
    references = [
        (at.keys[0].partition(":")[0], at.by_name) for at in user.occurrences if at.role == "reference"
    ]
    assert references == [("outer.h", False), ("inner.h", True)]


def test_an_opcode_lists_its_tests_with_the_dedicated_first(api, full, client_of):
    found = api(full, "opcode/Toy/t_matmul")
    expected = [
        ("llvm/test/MC/Toy/t_matmul.s", 2),
        (f"{TESTS}/matmul-hazards.mir", 6),
        (f"{TESTS}/a-mixture.ll", 5),
    ]
    assert (places(found["tests"]), found["dedicated_tests"]) == (expected, 1)
    assert places(api(full, "opcode/Toy/t_swap")["tests"]) == [(f"{TESTS}/a-mixture.ll", 6)]
    assert api(full, "tests/opcode/Toy/t_matmul")["tests"][2]["text"] == "; CHECK: t_matmul r1"
    for route in ("opcode/Toy/t_matmul", "tests/opcode/Toy/t_matmul"):
        assert f"xref/{TESTS}/a-mixture.ll#L5" in client_of(full).get(f"/{full.name}/{route}").text


def test_intrinsics_and_builtins_list_their_tests(api, full, quick, client_of):
    assert places(api(full, "intrinsic/llvm.toy.swap")["named_in_tests"]) == [(f"{TESTS}/a-mixture.ll", 9)]
    builtin = "builtin/__builtin_toy_swap"
    assert places(api(full, builtin)["tests"]) == [("clang/test/CodeGen/builtins-toy.c", 3)]
    assert api(quick, builtin)["tests"] == []
    assert "has no tests" in client_of(quick).get(f"/{quick.name}/{builtin}").text
    api(full, "tests/record/Toy/RET", 404)


def test_an_opcode_leads_to_the_code_that_asks_about_it(api, full, webref):
    def checks(mnemonic):
        found = api(full, f"opcode/Toy/{mnemonic}")["cpp"]["checks"]
        return {check["name"]: [at for at in places(check["files"]) if at[0] == HAZARDS] for check in found}

    assert checks("t_matmul") == {"IsMatrix": [(HAZARDS, 4)], "SlowTable": [(HAZARDS, 6)]}
    assert checks("t_swap") == {}
    assert places(api(full, "opcode/Toy/t_matmul")["cpp"]["references"]) == [(HAZARDS, 8)]
    shown = webref("show", "t_matmul", "--index", full.folder.parent).stdout
    assert "ToyHazards.cpp:4" in shown
    assert "t_matmul.s:2" in shown


@pytest.mark.parametrize(("name", "value"), [("MatrixShift", 2), ("IsMatrix", 4), ("IsScalar", 2)])
def test_an_enumerator_s_value(full, name, value):
    assert enumerator_value(full, *full.symbols.named(name)) == value


@pytest.mark.llvm
def test_an_mfma_leads_to_the_hazard_recognizer_and_its_tests(api, llvm):
    checks = api(llvm, "opcode/AMDGPU/v_mfma_f32_4x4x1f32")["cpp"]["checks"]
    (flag,) = (check for check in checks if check["name"] == "IsMAI")
    assert "llvm/lib/Target/AMDGPU/GCNHazardRecognizer.cpp" in [file["path"] for file in flag["files"]]
    assert "IsMAI" not in [check["name"] for check in api(llvm, "opcode/AMDGPU/v_perm_b32")["cpp"]["checks"]]
    tests = {path for path, _ in places(api(llvm, "opcode/AMDGPU/v_perm_b32")["tests"])}
    assert len(tests) >= 100
    assert all(b"v_perm_b32" in llvm.files.read(path).lower() for path in tests)


@pytest.mark.llvm
def test_an_opencl_builtin_leads_through_libclc_to_its_instruction(api, llvm):
    found = api(llvm, "opencl/native_sin")
    assert [path for path, _ in places(found["implementations"])] == [
        "libclc/opencl/lib/generic/math/native_sin.cl",
        "libclc/clc/lib/generic/math/clc_native_sin.cl",
    ]
    (called,) = found["libclc"][1]["intrinsics"]  # through __builtin_elementwise_sin
    assert (called["name"], ["AMDGPU", "v_sin_f32"] in called["opcodes"]) == ("llvm.sin", True)
    of_abs = [each["name"] for own in api(llvm, "opencl/abs")["libclc"] for each in own["intrinsics"]]
    assert of_abs == ["llvm.abs"]  # its builtin can emit llvm.fabs too
    by_variant = {own["variant"]: own for own in api(llvm, "opencl/get_local_id")["libclc"]}
    assert sorted(by_variant) == ["amdgcn", "r600"]
    assert "__builtin_amdgcn_workitem_id_x" in by_variant["amdgcn"]["builtins"]


def test_a_pointer_to_a_member_hides_nothing_after_it():
    text = "struct F { static L F::*list(B *) { return &F::l; }\nint next(int r); };"
    (analysis,) = analyse_program({"F.h": text}, [], [])
    assert ("F", "next") in [(symbol.scope, symbol.name) for symbol in analysis.symbols]
