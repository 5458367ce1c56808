"""Pastes of the kinds that bug reports hold. The texts are llvm-objdump's for these bytes."""

import pytest

pytestmark = [pytest.mark.llvm, pytest.mark.usefixtures("machine_tools")]

UMR = """\
    pgm[2@0x7f0000001000 + 0x8  ] = 0xbe8000ff\t\ts_mov_b32 s0, 0x1234
    pgm[2@0x7f0000001000 + 0xc  ] = 0x00001234\t;;
 *  pgm[2@0x7f0000001000 + 0x10 ] = 0x7e020302  v_mov_b32_e32 v1, v2"""
SPIKE = """\
core   0: 0x000000008000000e (0x00001141) c.addi  sp, -16
core   0: 0x0000000080000010 (0x00b50533) add a0, a0, a1
core   0: exception trap_load_access_fault, epc 0x0000000080000014
core   0:           tval 0x0000000000000000"""
GDB = """\
Dump of assembler code for function f:
f.c:
10
11\t{
   0x0000000000001129 <+0>:\t{}push   %rbp
12\t\tint add;
--Type <RET> for more, q to quit, c to continue without paging--
=> 0x000000000000112a <+1>:\t{}ret
End of assembler dump."""
DECODECODE = """\
All code
========
   0:\t48 89 e5             \tmov    %rsp,%rbp
   3:*\t0f 0b                \tud2\t\t<-- trapping instruction

Code starting with the faulting instruction
===========================================
   0:\t0f 0b                \tud2"""


def decode(api, snapshot, unit, pasted, **query):
    return api(snapshot, f"decode/{unit}", bytes=pasted, **query)


def shown(page, *keys):
    return [tuple(each[key] for key in keys) if keys else each["assembly"] for each in page["instructions"]]


@pytest.mark.parametrize(
    ("pasted", "texts"),
    [
        ("v_mul_f32_e32 v3, v1, v2 ; 0a060501", ["v_mul_f32_e32 v3, v1, v2"]),
        ("BB0:\n v_subrev_f32_e32 v3, v1, v2 ; 0A060501", ["v_subrev_f32_e32 v3, v1, v2"]),
        ("v_cmp_lt_f32_e32 vcc, v1, v2 ; 7c220501", ["v_cmp_lt_f32_e32 vcc, v1, v2"]),
        (UMR, ["s_mov_b32 s0, 0x1234", "v_mov_b32_e32 v1, v2"]),
        ("cannot translate: opcode=0x25 raw=[0x7e064b02], on gfx1030", ["v_exp_f32_e32 v3, v2"]),
        ('.amdgcn_target "amdgpu9.42-amd-amdhsa"\n0: 02000501', ["v_add_f32_e32 v0, v1, v2"]),
    ],
)
def test_gpus(llvm, api, pasted, texts):
    page = decode(api, llvm, "AMDGPU", pasted)
    assert (shown(page), "assembly" in page["read_as"]) == (texts, False)


def test_a_word_in_a_comment_is_on_the_processors_that_print_its_text(llvm, api):
    pasted = "v_mul_f32_e32 v3, v1, v2 ; 0a060501"
    having = decode(api, llvm, "AMDGPU", pasted)["instructions"][0]["readings"][0]["processors"]
    assert ("gfx900" in having, "gfx1200" in having) == (True, False)
    assert [each["command"] for each in api(llvm, "search", q=pasted)["decoders"]] == ["decode"]


def test_a_trace_keeps_its_addresses_and_its_short_instructions(cpus, api):
    assert shown(decode(api, cpus, "RISCV", SPIKE), "address", "assembly") == [
        (0x8000000E, "addi sp, sp, -0x10"),
        (0x80000010, "add a0, a0, a1"),
    ]


def test_source_lines_and_prompts_are_passed_over(cpus, api):
    page = decode(api, cpus, "X86", GDB.replace("{}", "55\t", 1).replace("{}", "c3\t"))
    assert shown(page, "assembly", "is_marked") == [("pushq %rbp", False), ("retq", True)]
    assert page["notices"] == []


def test_a_listing_without_bytes_says_that_they_were_assembled(cpus, api):
    page = decode(api, cpus, "X86", GDB.replace("{}", ""))
    assert (shown(page, "address", "bytes"), page["errors"]) == ([(0x1129, "55"), (0x112A, "c3")], [])
    assert "/r" in page["notices"][0]


@pytest.mark.parametrize(
    "pasted",
    [
        "<f>:\nbad:\treturn;\n 0:\tjle 70 <f+0x63> (File Offset: 0xb0)\n 2:\tret",
        "<f>:\n\tjle <f+0x63>\n\tret",
    ],
)
def test_a_branch_of_a_listing_without_bytes(cpus, api, pasted):
    page = decode(api, cpus, "X86", pasted)
    assert (shown(page, "bytes"), page["errors"]) == ([("7e 00",), ("c3",)], [])


def test_decodecode(cpus, api):
    assert shown(decode(api, cpus, "X86", DECODECODE), "run", "assembly", "is_marked") == [
        *((0, "movq %rsp, %rbp", False), (0, "ud2", True), (1, "ud2", False))
    ]


def test_each_code_line_is_a_run_with_its_own_fault(cpus, api, client_of):
    oops = "[ 1.5] Code: eb 01 <c3>\n[ 1.6] RSP: 0018:ffff\n> [ 1.7] Code: 90 90 90\n> 90 <0f> 0b"
    found = shown(decode(api, cpus, "X86", oops), "run", "address", "is_marked")
    assert found == [(0, 0, False), (0, 2, True), *((1, at, at == 4) for at in range(5))]
    html = client_of(cpus).get(f"/{cpus.name}/decode/X86", query_string={"bytes": oops}).text
    assert ("Run 2" in html, 'href="#at-' in html) == (True, False)


@pytest.mark.parametrize(
    ("unit", "pasted", "texts"),
    [
        ("RISCV", "0: b882 \tcm.push {ra, s0-s3}, -48", ["cm.push {ra, s0-s3}, -48"]),
        ("RISCV", "0: b882 \tfsd ft0, 0x70(sp)", ["fsd ft0, 0x70(sp)"]),
        ("RISCV", "0: 20b59553 \tfneg.s\ta0,a1", ["fneg.s a0, a1"]),
        ("RISCV", "0: 20b59553 \tfneg.s\tfa0,fa1", ["fneg.s fa0, fa1"]),
        ("X86", "0: 48 89 e5 \tmov rbp,rsp\n3: c3 \tret", ["mov rbp, rsp", "ret"]),
    ],
)
def test_the_listed_text_chooses_the_features_and_the_syntax(cpus, api, unit, pasted, texts):
    assert shown(decode(api, cpus, unit, pasted)) == texts


def test_other_readings_are_printed_by_llvm(cpus, llvm, api):
    (found,) = decode(api, cpus, "RISCV", "b882")["instructions"]
    assert "cm.push {ra, s0-s3}, -48" in [each["text"] for each in found["readings"]]
    (found,) = decode(api, llvm, "AMDGPU", "bf900001")["instructions"]
    texts = [each["text"] for each in found["readings"] if "gfx900" in each["processors"]]
    assert texts == ["s_sendmsg sendmsg(MSG_INTERRUPT)"]


def test_the_nearest_instruction_is_of_the_same_format(llvm, api):
    (found,) = decode(api, llvm, "AMDGPU", "f0800f09 00820004", cpu="gfx1030")["instructions"]
    assert (found["nearest"]["mnemonic"], found["nearest"]["off_bits"]) == ("image_sample", [0])


@pytest.mark.parametrize(
    ("pasted", "meanings"),
    [
        ("48 89 fe", {"reg": "rdi", "r/m": "rsi"}),
        ("66 0f 6e 0c 8e", {"reg": "xmm1", "index": "rcx", "base": "rsi"}),
        ("66 0f 6e c9", {"reg": "register 1", "r/m": "register 1"}),
        ("88 f4", {"reg": "dh", "r/m": "ah"}),
    ],
)
def test_x86s_fields_name_their_registers(cpus, api, pasted, meanings):
    (found,) = decode(api, cpus, "X86", pasted)["instructions"]
    ours = {field["name"]: field["meaning"] for part in found["byte_parts"] for field in part["fields"]}
    assert {name: ours[name] for name in meanings} == meanings


def test_padding_is_folded_on_the_page_and_whole_in_the_json(cpus, api, client_of):
    pasted = "c3" + "cc" * 15 + "50" * 5
    html = client_of(cpus).get(f"/{cpus.name}/decode/X86?bytes={pasted}").text
    assert (html.count('<details class="decoded'), "15 times" in html) == (7, True)
    assert len(decode(api, cpus, "X86", pasted)["instructions"]) == 21
