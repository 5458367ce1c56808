"""Real LLVM. The expected values are those of the vendors' ABIs, of LLVM's source and of llc."""

import re
import subprocess

import pytest

pytestmark = pytest.mark.llvm

BAD_MIR = """
---
name: f
tracksRegLiveness: true
body: |
  bb.0:
    %0:vreg_64 = IMPLICIT_DEF
    %1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec
    %2:av_32 = IMPLICIT_DEF
    %3:vgpr_32 = V_ADD_U32_e32 1, %2, implicit $exec
...
"""
MISALIGNED = "*** Bad machine code: Subtarget requires even aligned vector registers ***"


def first(api, snapshot, text):
    entry = api(snapshot, "search", q=text)["entries"][0]
    return entry["kind"], entry["name"]


def sides(api, snapshot, text):
    found = api(snapshot, "search", q=text)["understood"]["mismatches"]
    return [[side["name"] for side in each["sides"]] for each in found]


def tuple_of(first, last):
    return "_".join(f"VGPR{number}" for number in range(first, last + 1))


@pytest.mark.parametrize("which", ["llvm", "older"])
def test_tuples_are_found_whether_or_not_they_have_an_entry(request, api, which):
    snapshot = request.getfixturevalue(which)
    for text, wanted in {
        "v[4:5]": tuple_of(4, 5),
        "$vgpr4_vgpr5": tuple_of(4, 5),
        "v45": "VGPR45",
        "v[8:39]": tuple_of(8, 39),
        f"${tuple_of(0, 15).lower()}": tuple_of(0, 15),
    }.items():
        assert first(api, snapshot, text) == ("register", wanted)
    assert "no such entry" in api(snapshot, "search", q="s[1:2]")["understood"]["notes"][0]
    assert not snapshot.entries.named(tuple_of(8, 39))


def test_show_takes_a_wide_tuple(llvm, webref):
    done = webref("show", "v[0:15]", "--index", llvm.folder.parent)
    assert done.stdout.startswith(f"{tuple_of(0, 15)}  (AMDGPU register tuple)"), done.stderr


def test_dwarf_numbers_are_the_abis(llvm, cpus, api):
    def numbers(snapshot, route):
        return {each["flavour"]: each["number"] for each in api(snapshot, f"register/{route}")["dwarf"]}

    assert numbers(llvm, "AMDGPU/VGPR4") == {"wave64": 2564, "wave32": 1540}
    assert numbers(cpus, "X86/XMM3")["x86-64"] == 20
    assert numbers(cpus, "AArch64/X10") == numbers(cpus, "RISCV/X10") == {"": 10}


def test_registers_of_processors_are_found(cpus, api):
    assert first(api, cpus, "xmm3") == first(api, cpus, "%xmm3") == ("register", "XMM3")
    assert first(api, cpus, "$eflags") == ("register", "EFLAGS")
    assert first(api, cpus, "riscv a0") == ("register", "X10")
    assert {each["unit"] for each in api(cpus, "search", q="x10")["entries"][:2]} == {"AArch64", "RISCV"}
    assert api(cpus, "register/X86/AH")["superregisters"] == ["AX", "EAX", "RAX"]


def test_conventions_are_the_abis(llvm, cpus, api):
    rules = api(cpus, "calling-convention/X86/CC_X86_64_C")["rules"]
    lists = [[span["first"]["text"] for span in rule["registers"]] for rule in rules]
    assert ["rdi", "rsi", "rdx", "rcx", "r8", "r9"] in lists
    saved = set(api(cpus, "calling-convention/X86/CSR_64")["registers"])
    assert saved == {"RBX", "RBP", "R12", "R13", "R14", "R15"}
    spans = api(llvm, "calling-convention/AMDGPU/CSR_AMDGPU")["spans"]
    assert [(span["first"]["text"], span["last"]["text"]) for span in spans[:2]] == [
        ("v40", "v47"),
        ("v56", "v63"),
    ]


@pytest.mark.parametrize(("which", "major"), [("llvm", 22), ("older", 19)])
def test_all_that_the_verifier_prints_is_explained(request, api, tool, which, major):
    options = ["-mtriple=amdgcn", "-mcpu=gfx90a", "-x=mir", "-run-pass=none", "-verify-machineinstrs"]
    done = subprocess.run([tool("llc", major), *options], input=BAD_MIR, capture_output=True, text=True)
    wanted = [["VReg_64_Align2", "VReg_64"], ["VGPR_32", "AV_32"]]
    assert sides(api, request.getfixturevalue(which), done.stderr) == wanted


@pytest.mark.parametrize(
    ("operands", "wanted"),
    [
        ("%1:vreg_128 = GLOBAL_LOAD_DWORDX4 %0:vreg_64_align2, 0, 0", [["VReg_128_Align2", "VReg_128"]]),
        ("$vgpr1_vgpr2 = GLOBAL_LOAD_DWORDX2 $vgpr4_vgpr5, 0, 0", [["VReg_64_Align2", "VGPR1_VGPR2"]]),
        ("%1:vgpr_32 = GLOBAL_LOAD_DWORD %0.sub1_sub2:vreg_128_align2, 0, 0", [["VReg_128_Align2"]]),
        ("%1:vgpr_32 = GLOBAL_LOAD_DWORD %0.sub2_sub3:vreg_128_align2, 0, 0", []),
    ],
)
def test_the_misaligned_operand_is_named(llvm, api, operands, wanted):
    assert (
        sides(api, llvm, f"{MISALIGNED}\n- function: f\n- instruction: {operands}, implicit $exec") == wanted
    )


def test_the_message_alone_names_the_aligned_class(llvm, api):
    assert sides(api, llvm, MISALIGNED.strip("* ").partition(": ")[2]) == [["VReg_64_Align2", "VReg_64"]]


def test_a_class_of_hardware_modes_says_where_it_is_aligned(llvm, api):
    aligned, plain = api(llvm, "register-class/AMDGPU/VReg_64_AlignTarget")["choices"]
    assert (aligned["register_class"], plain["register_class"]) == ("VReg_64_Align2", "VReg_64")
    assert "gfx942" in aligned["processors"] and "gfx908" not in aligned["processors"]


@pytest.mark.parametrize(
    ("code", "cpu"), [("v", "gfx900"), ("v", "gfx942"), ("a", "gfx908"), ("s", "gfx1200")]
)
def test_a_constraint_gives_the_class_that_llc_gives_a_real_value(llvm, api, tool, code, cpu):
    source = f'define i64 @f() {{\n  %x = call i64 asm "; $0", "={code}"()\n  ret i64 %x\n}}\n'
    options = ["-mtriple=amdgcn", f"-mcpu={cpu}", "-stop-after=finalize-isel"]
    mir = subprocess.run([tool("llc"), *options], input=source, capture_output=True, text=True).stdout
    rows = api(llvm, f"constraint/AMDGPU/{code}")["gives"]
    (given,) = (row["register_class"] for row in rows if "i64" in row["types"] and cpu in row["processors"])
    assert given == re.search(r"regdef:(\w+)", mir)[1]
    assert code in api(llvm, f"register-class/AMDGPU/{given}")["constraints"]


def test_what_llc_refuses_or_prints(llvm, api):
    assert "gfx900" not in {
        cpu for row in api(llvm, "constraint/AMDGPU/a")["gives"] for cpu in row["processors"]
    }
    assert api(llvm, "constraint/AMDGPU/I")["gives"] == []
    assert ("42", "-42") in [
        (row["plain"], row["modified"]) for row in api(llvm, "modifier/AMDGPU/n")["prints"]
    ]


def test_codes_are_found_by_their_words_and_in_errors(llvm, cpus, api):
    assert first(api, llvm, "error: couldn't allocate output register for constraint 'a'") == (
        "constraint",
        "a",
    )
    assert first(api, llvm, "v constraint") == first(api, llvm, '"=v"') == ("constraint", "v")
    assert first(api, llvm, "callee saved registers")[0] == "calling-convention"
    assert (
        first(api, cpus, "aarch64 modifier w")
        == first(api, cpus, "${0:w} target:aarch64")
        == ("modifier", "w")
    )
    assert api(cpus, "constraint/X86/I")["description"] == "An immediate integer between 0 and 31."
