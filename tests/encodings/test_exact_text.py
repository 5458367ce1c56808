"""The decoder with llvm-objdump and llvm-mc. Texts are what llvm-objdump prints for these bytes."""

import pytest

from webref.verify.bench import Bench
from webref.verify.checks import machine_code

pytestmark = [pytest.mark.llvm, pytest.mark.usefixtures("machine_tools")]


def decode(api, snapshot, unit, pasted, **query):
    return api(snapshot, f"decode/{unit}", bytes=pasted, **query)["instructions"]


@pytest.mark.parametrize(
    ("unit", "query", "texts"),
    [
        (
            "AArch64",
            {"bytes": "1e2f1009 0e023c00 d503201f"},
            ["fmov s9, #1.50000000", "umov w0, v0.h[0]", "nop"],
        ),
        ("RISCV", {"bytes": "da002573 04c5950b"}, ["csrr a0, scountovf", "th.addsl a0, a1, a2, 0x2"]),
        ("RISCV", {"bytes": "000000003002a073"}, ["csrs mstatus, t0"]),
        ("RISCV", {"bytes": "tval: 0x0000000000008082"}, ["ret"]),
        ("X86", {"bytes": "4889e5"}, ["movq %rsp, %rbp"]),
        ("X86", {"bytes": "48 89 e5", "mode": "32", "syntax": "Intel"}, ["dec eax", "mov ebp, esp"]),
        ("X86", {"bytes": "b8 01 00 06", "mode": "16-bit"}, ["movw $0x1, %ax", "pushw %es"]),
        (
            "X86",
            {"bytes": "0x0 <+0>:\t55\tpush %ebp\n0x1 <+1>:\t40\tinc %eax"},
            ["pushl %ebp", "incl %eax"],
        ),
        ("X86", {"bytes": "7c00:\t8b 07 \tmov    (%bx),%ax"}, ["movw (%bx), %ax"]),
        ("X86", {"bytes": "EIP: f+0x4/0x10\nCode: 48 <55>"}, ["decl %eax", "pushl %ebp"]),
        ("X86", {"bytes": "0:\t67 48 8b 03 \tmov    (%ebx),%rax"}, ["movq (%ebx), %rax"]),
        ("X86", {"bytes": "[1.0] Code: e8 00 <0f> 0b c3"}, [None, None, "ud2", "retq"]),
    ],
)
def test_texts(cpus, api, unit, query, texts):
    assert [found["assembly"] for found in api(cpus, f"decode/{unit}", **query)["instructions"]] == texts


def test_the_records_own_form_is_kept(cpus, api):
    (found,) = decode(api, cpus, "AArch64", "d503203f")
    assert (found["assembly"], found["text"], found["fields"]) == ("yield", "hint #1", {"imm": 1})


def test_a_header_gives_the_target_and_the_mode(cpus, api, fixtures):
    page = api(cpus, "decode/X86", bytes=(fixtures / "pastes" / "llvm-objdump.txt").read_text())
    assert (page["unit"], page["mode"], page["instructions"][1]["mnemonic"]) == ("RISCV", "rv32", "c.fswsp")


def test_a_listing_keeps_its_addresses_and_shows_targets(cpus, api, fixtures):
    found = decode(api, cpus, "X86", (fixtures / "pastes" / "gdb.txt").read_text())
    assert [each["address"] for each in found if each["is_marked"]] == [0x55555555512D]
    assert [each["target"] for each in found if each["target"]] == [0x55555555514C, 0x555555555151]


def test_a_branch_to_before_the_paste_has_its_target(llvm, api):
    (found,) = decode(api, llvm, "AMDGPU", "s_branch 65533 // 000000001A04: BF82FFFD", cpu="gfx900")
    assert (found["address"], found["target"]) == (0x1A04, 0x19FC)


def test_a_listing_without_bytes_is_assembled(cpus, api):
    found = decode(api, cpus, "AArch64", "10: add x0, x1, x2\n14: b 0x10 <f>")
    assert [(each["address"], each["bytes"]) for each in found] == [(16, "20 00 02 8b"), (20, "00 00 00 14")]
    assert found[1]["fixups"][0]["value"] == "0x10"


def test_x86s_suffixes_and_conditions_count_as_assembly(cpus, api):
    found = decode(api, cpus, "X86", "0: pushq %rbp\n1: cmovnel %eax, %ebx\n4: sete %al")
    assert [each["bytes"] for each in found] == ["55", "0f 45 d8", "0f 94 c0"]


def test_stray_bits_give_the_nearest_instruction(older, api):
    found, after = decode(api, older, "AMDGPU", "D761000B 042D4001 BF810000", cpu="gfx1030")
    near = found["nearest"]
    assert (found["record"], near["mnemonic"], near["unused_fields"]) == (None, "v_writelane_b32", ["src2"])
    assert (near["off_bits"], after["assembly"]) == ([58, 53, 51, 50], "s_endpgm")


@pytest.mark.parametrize(
    ("pasted", "parts"),
    [
        (
            "66 41 c7 44 24 08 34 12",
            "Prefix 66|REX 41|Opcode c7|ModRM 44|SIB 24|Displacement 08|Immediate 34 12",
        ),
        ("c5 f9 70 c1 1b", "VEX c5 f9|Opcode 70|ModRM c1|Immediate 1b"),
        ("8f e8 78 c0 c1 03", "XOP 8f e8 78|Opcode c0|ModRM c1|Immediate 03"),
        ("62 f2 75 48 50 44 98 01", "EVEX 62 f2 75 48|Opcode 50|ModRM 44|SIB 98|Displacement 01"),
        ("d5 18 01 c8", "REX2 d5 18|Opcode 01|ModRM c8"),
        (
            "66 0f 3a 0f 05 01 00 00 00 04",
            "Prefix 66|Map 0f 3a|Opcode 0f|ModRM 05|Displacement 01 00 00 00|Immediate 04",
        ),
        ("0f 0f c1 9e", "Map 0f 0f|ModRM c1|Opcode 9e"),
        ("c8 10 00 01", "Opcode c8|Immediate 10 00|Immediate 01"),
    ],
)
def test_x86_is_drawn_byte_by_byte(cpus, api, pasted, parts):
    (found,) = decode(api, cpus, "X86", pasted)
    assert "|".join(f"{part['title']} {part['bytes']}" for part in found["byte_parts"]) == parts


def test_without_tools_the_records_answer_and_say_so(cpus, api, client_of, monkeypatch):
    monkeypatch.setenv("WEBREF_NO_TOOLS", "1")
    monkeypatch.setattr("subprocess.Popen", None)
    page = api(cpus, "decode/AArch64", bytes="d503201f")
    assert [(each["assembly"], each["text"]) for each in page["instructions"]] == [(None, "hint #0")]
    assert "turned off" in page["notices"][0]
    assert "turned off" in api(cpus, "decode/X86", bytes="c3")["notices"][0]
    assert "turned off" in api(cpus, "encode/X86", 400, text="ret")["error"]
    response = client_of(cpus).get(f"/{cpus.name}/decode/AArch64?bytes=d503201f")
    assert "by the records alone" in response.text
    assert "ETag" not in response.headers


def test_features_stand_in_for_a_processor_on_an_encoding_page(cpus, api):
    def custom(features):
        slots = api(cpus, "encoding/RISCV/RVInstRBase", features=features)["opcode_map"]["slots"]
        return [
            (slot["state"], slot["last"] - slot["first"] + 1) for slot in slots if slot["name"] == "custom-0"
        ]

    assert custom("+m") == [("free", 8)]
    assert custom("+m,+xtheadba") == [("free", 1), ("used", 1), ("free", 6)]


def test_verify_compares_whole_functions_and_can_fail(llvm, tmp_path, monkeypatch):
    def failed():
        results = machine_code._whole_functions(Bench(llvm, tmp_path, print), machine)
        assert all(result.checked > 50 for result in results)
        return [result.check for result in results if result.has_failed]

    machine = machine_code.machine_of(llvm, "AMDGPU")
    assert failed() == []
    monkeypatch.setattr("webref.decode.match.field_values", lambda pieces, word: {p.name: 1 for p in pieces})
    monkeypatch.setattr("webref.decode.llvm.disassembler.Line.text", "s_nop 0")
    assert failed() == ["listed text", "bytes from fields"]
