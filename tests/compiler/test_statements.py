"""The statement of inline assembly on an opcode's page."""

import pytest
from msgspec.structs import replace

from webref.compiler.statements.facts import inline_assembly
from webref.compiler.statements.targets import RULES
from webref.model.encodings.formats import OpcodeExamples
from webref.model.instructions.inline_assembly import STATEMENT_TARGETS, InlineAssembly
from webref.verify.bench import Bench
from webref.verify.checks.inline_assembly import check_compiling

pytestmark = pytest.mark.llvm

# Pieces of each statement; none where the opcode must not get one.
ON_CPUS = {
    "X86": {
        "popcnt": ['"popcntl %1, %0" : "=r"(dst) : "r"(src1) : "cc"'],
        "addps": ['"+x"(dst)'],
        "rdtsc": ['"=a"(rax)', '"=d"(rdx)'],
        "movnti": ['"+m"(dst)', '"memory"'],
        "enclu": None,
        "ret": None,
    },
    "AArch64": {
        "adcs": ["%w0, %w1, %w2", '"cc"'],
        "stxr": ['"=&r"(Ws)', "[%x2]"],
        "fmla": ['"+w"('],
        "casp": None,
    },
    "RISCV": {"lw": ['"lw %0, %1(%2)"', '"memory"'], "fmadd.s": ['"=f"(rd)'], "vwadd.vv": None, "jalr": None},
}


def test_each_target_that_offers_statements_has_rules():
    assert RULES.keys() == STATEMENT_TARGETS


@pytest.mark.parametrize(
    ("mnemonic", "pieces"),
    [
        (
            "v_add_f32",
            ["float vdst, src0, src1;", '"v_add_f32 %0, %1, %2" : "=v"(vdst) : "v"(src0), "v"(src1))'],
        ),
        ("v_fmac_f32", ['"+v"(vdst)']),
        ("s_add_u32", ['"=s"(sdst)', ': "scc")']),
        ("s_cmov_b32", ['"+s"(sdst)']),
        ("v_readfirstlane_b32", ['"=s"(vdst) : "v"(src0)']),
        ("v_cmp_lt_f32", ["unsigned long long sdst;", '"=s"(sdst)']),
        ("global_load_dword", ["void *vaddr;", '%1, off"', '"memory"']),
        ("v_mfma_f32_32x32x8_f16", ['"=&a"(vdst)', "float __attribute__((vector_size(64))) vdst, src2;"]),
    ],
)
def test_the_constraints_follow_the_operands(llvm, api, mnemonic, pieces):
    code = api(llvm, f"opcode/AMDGPU/{mnemonic}")["inline_assembly"]["code"]
    assert [piece for piece in pieces if piece not in code] == []


@pytest.mark.parametrize(
    ("mnemonic", "caution"),
    [
        ("v_add_f32", None),
        ("ds_write_b32", None),  # which reads M0 only before GFX9
        ("ds_read_b32", "does not wait"),
        ("ds_bpermute_b32", "does not wait"),  # though it touches no memory
        ("s_addc_u32", "reads SCC"),
        ("v_cmpx_lt_f32", "changes EXEC"),
        ("v_mfma_f32_32x32x8_f16", "wait states"),
    ],
)
def test_what_no_constraint_says_is_a_caution(llvm, api, mnemonic, caution):
    cautions = api(llvm, f"opcode/AMDGPU/{mnemonic}")["inline_assembly"]["cautions"]
    assert [caution in each for each in cautions] == ([True] if caution else [])


@pytest.mark.parametrize("mnemonic", ["s_branch", "s_endpgm", "v_movrels_b32", "v_dual_mul_f32"])
def test_none_is_offered_where_constraints_cannot_be_right(llvm, api, mnemonic):
    page = api(llvm, f"opcode/AMDGPU/{mnemonic}")
    assert (page["inline_assembly"], page["inline_assembly_absent"]) == (None, "")


def test_most_opcodes_with_an_example_have_one(llvm):
    examples = {each.name for each in llvm.facts.all(OpcodeExamples, "AMDGPU")}
    offered = {each.name for each in llvm.facts.all(InlineAssembly, "AMDGPU")}
    assert len(examples & offered) >= 0.8 * len(examples) > 1000


def test_the_page_and_the_terminal_show_it(llvm, client_of, webref):
    page = client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/v_add_f32").text
    assert "asm volatile(&#34;v_add_f32 %0, %1, %2&#34;" in page
    where = "--index", llvm.folder.parent, "--snapshot", llvm.name
    assert (
        'asm volatile("v_add_f32'
        in webref("show", "v_add_f32", "--section", "inline-assembly", *where).stdout
    )


def test_verify_notices_a_wrong_statement(llvm, tmp_path):
    fact = llvm.facts.get(InlineAssembly, "AMDGPU", "v_add_f32")
    wrong = (fact.statement.replace('"=v"', '"=s"'), fact.statement.replace("v_add", "v_mul"))
    bench, unit = Bench(llvm, tmp_path, print), llvm.unit("AMDGPU")
    results = [
        check_compiling(bench, unit, [replace(fact, statement=each)]) for each in (fact.statement, *wrong)
    ]
    assert [result.has_failed for result in results] == [False, True, True]


@pytest.mark.parametrize("unit", ON_CPUS)
def test_the_cpu_targets_get_statements_that_compile(cpus, workshop_of, clang, tmp_path, unit):
    wanted = ON_CPUS[unit]
    found = {each.name: each for each in inline_assembly(workshop_of(cpus, unit, wanted, clang=clang))}
    assert found.keys() == {name for name, pieces in wanted.items() if pieces}
    for name, fact in found.items():
        assert [piece for piece in wanted[name] if piece not in fact.statement] == [], fact.statement
    assert (
        check_compiling(Bench(cpus, tmp_path, print), cpus.unit(unit), list(found.values())).verdict == "ok"
    )
