"""Assembly to bits. The bytes are those that `llvm-mc --show-encoding` gives."""

import json

import pytest

from webref.decode.llvm.assembler import Assembler
from webref.decode.llvm.setup import Setup
from webref.decode.llvm.statements import Source
from webref.decode.llvm.tools import Tools
from webref.decode.vocabulary import Vocabulary
from webref.queries.encodings.requests import machine_of, tools_for

pytestmark = [pytest.mark.llvm, pytest.mark.usefixtures("machine_tools")]


def encode(api, snapshot, unit, text, **query):
    return api(snapshot, f"encode/{unit}", text=text, **query)


def listed(page):
    return [each["bytes"] for each in page["instructions"]]


@pytest.mark.parametrize(
    ("cpu", "text", "field", "value", "parts"),
    [
        ("gfx942", "s_waitcnt vmcnt(4) lgkmcnt(0)", "simm16", 0x74, {"vmcnt": 4, "expcnt": 7, "lgkmcnt": 0}),
        (
            "gfx1100",
            "s_waitcnt vmcnt(4) lgkmcnt(0)",
            "simm16",
            0x1007,
            {"vmcnt": 4, "expcnt": 7, "lgkmcnt": 0},
        ),
        ("gfx942", "v_mov_b32_dpp v0, v1 row_shr:1", "dpp_ctrl", 0x111, {"amount": 1, "operation": 0x11}),
        (
            "gfx900",
            "s_getreg_b32 s0, hwreg(HW_REG_MODE, 2, 4)",
            "simm16",
            0x1881,
            {"id": 1, "offset": 2, "size - 1": 3},
        ),
        (
            "gfx900",
            "ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,1)",
            "offset",
            0x41F,
            {"and": 31, "or": 0, "xor": 1},
        ),
        ("gfx1200", "global_load_b32 v0, v[0:1], off scope:SCOPE_DEV", "cpol", 0x10, {"th": 0, "scope": 2}),
    ],
)
def test_packed_immediates(llvm, api, cpu, text, field, value, parts):
    (found,) = encode(api, llvm, "AMDGPU", text, cpu=cpu)["instructions"]
    (packed,) = found["packed"]
    assert (packed["field"], packed["value"], found["fields"][field]) == (field, value, value)
    assert {part["name"]: part["value"] for part in packed["parts"]} == parts


@pytest.mark.parametrize(
    ("route", "position"),
    [
        ("builtin/__builtin_amdgcn_s_waitcnt", 0),
        ("builtin/__builtin_amdgcn_raw_buffer_store_b64", 4),
        ("builtin/__builtin_amdgcn_s_getreg", 0),
        ("intrinsic/llvm.amdgcn.update.dpp", 2),
        ("intrinsic/llvm.amdgcn.ds.swizzle", 1),
        ("intrinsic/llvm.amdgcn.s.sendmsg", 0),
        ("intrinsic/llvm.amdgcn.s.sendmsg.rtn", 0),
    ],
)
def test_a_packed_argument_leads_to_a_line_that_shows_its_value(llvm, api, client_of, route, position):
    argument = api(llvm, route)["packed_argument"]
    assert argument["position"] == position
    assert f"/{llvm.name}/encode/AMDGPU?text=" in client_of(llvm).get(f"/{llvm.name}/{route}").text
    page = encode(api, llvm, "AMDGPU", argument["example"], cpu="gfx1100")
    assert argument["field"] in [each["field"] for each in page["instructions"][0]["packed"]]


def test_without_a_processor_each_encoding_and_refusal_is_shown(llvm, api):
    (compared,) = encode(api, llvm, "AMDGPU", "v_fmac_f32 v0, v1, v2")["compared"]
    by_cpu = {cpu: each["bytes"] for each in compared["encodings"] for cpu in each["processors"]}
    assert (by_cpu["gfx942"], by_cpu["gfx1100"]) == ("01 05 00 76", "01 05 00 56")
    records = {each["bytes"]: each["records"] for each in compared["encodings"]}
    assert records["01 05 00 56"] == [f"V_FMAC_F32_e32_gfx{generation}" for generation in (12, 11, 10)]
    assert [each["message"] for each in compared["refusals"] if "gfx900" in each["processors"]] == [
        "instruction not supported on this GPU"
    ]


@pytest.mark.parametrize(
    ("unit", "text", "cpus_tried"),
    [
        (
            "AArch64",
            "casal x0, x1, [x2]\nmovprfx z0, z1",
            ["a64fx", "cortex-a53", "neoverse-n1", "neoverse-v2"],
        ),
        ("RISCV", "addi sp, sp, -16\nsh1add a0, a1, a2", ["sifive-p670", "rocket-rv64", "sifive-u74"]),
    ],
)
def test_switching_processors_in_one_run_gives_what_separate_runs_do(cpus, unit, text, cpus_tried):
    machine = machine_of(cpus, unit)
    assembler = Assembler(machine, tools_for(cpus), Vocabulary(cpus, unit), set())
    setups = [Setup(cpu, machine.dialect.modes[0]) for cpu in cpus_tried]
    statements = Source(text, machine.dialect.toolchain).statements
    assert assembler.for_each(setups, statements) == assembler.assemble([(s, statements) for s in setups])


def test_a_needed_feature_is_turned_on_and_named(cpus, api):
    page = encode(api, cpus, "RISCV", "th.addsl a0, a1, a2, 2")
    assert (listed(page), page["enabled"]) == (["0b 95 c5 04"], ["xtheadba"])
    assert page["copies"] == {"bytes": "0b 95 c5 04", "words": "0x04c5950b", "directives": ".long 0x04c5950b"}
    assert (
        "XTHeadBa"
        in encode(api, cpus, "RISCV", "th.addsl a0, a1, a2, 2", cpu="sifive-u74")["errors"][0]["message"]
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("amocas.w a0, a1, (a2)", "2f 25 b6 28"),
        ("amoadd.b a0, a1, (a2)", "2f 05 b6 00"),
        ("vaesdf.vv v1, v2", "f7 a0 20 a2"),
        (".insn r 0x0b, 1, 2, a0, a1, a2", "0b 95 c5 04"),
    ],
)
def test_riscvs_lines_that_need_more_than_their_record_says(cpus, api, text, expected):
    assert listed(encode(api, cpus, "RISCV", text)) == [expected]
    assert listed(api(cpus, "decode/RISCV", bytes=text)) == [expected]


def test_the_first_answer_takes_one_run_of_the_assembler(llvm, api, client_of, monkeypatch):
    names, run = [], Tools.run
    monkeypatch.setattr(
        Tools, "run", lambda tools, name, *rest: names.append(name) or run(tools, name, *rest)
    )
    html = client_of(llvm).get(f"/{llvm.name}/encode/AMDGPU?text=v_fmac_f32+v0,v1,v2").text
    assert (names, "01 05 00 56" in html) == (["llvm-mc", "llvm-objdump"], True)


@pytest.mark.browser
def test_the_page_loads_the_comparison_and_follows_your_processor(llvm, serve, page):
    address = f"{serve(llvm)}/encode/AMDGPU?text=v_fmac_f32+v0,v1,v2"
    page.goto(address)
    page.locator("#compared", has_text="01 05 00 76").wait_for()
    page.evaluate("localStorage.setItem('webref.processor.AMDGPU', 'gfx942')")
    page.goto(address)
    page.locator(".decoded .bytes", has_text="01 05 00 76").wait_for()
    page.goto(f"{address}&cpu=")
    assert page.input_value("#cpu") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mov rbp, rsp", ["48 89 e5"]),
        ("mov %rsp, %rbp", ["48 89 e5"]),
        ("push 1\nadd RAX, 1", ["6a 01", "48 83 c0 01"]),
        ("lock; incl (%rax)", ["f0 ff 00"]),
        ("push %ebp", ["55"]),
    ],
)
def test_x86s_syntax_is_told_from_the_text(cpus, api, text, expected):
    assert listed(encode(api, cpus, "X86", text)) == expected


def test_a_line_in_either_syntax_shows_both(cpus, api):
    encodings = encode(api, cpus, "X86", "push 1")["compared"][0]["encodings"]
    assert {each["syntax"]: each["bytes"] for each in encodings} == {
        "att": "ff 34 25 01 00 00 00",
        "intel": "6a 01",
    }


def test_x86s_refusals_come_from_the_records(cpus, api):
    line = "vpdpbusd zmm0, zmm1, zmm2"
    assert "avx512vnni" in encode(api, cpus, "X86", line, cpu="haswell")["errors"][0]["message"]
    having = encode(api, cpus, "X86", line)["compared"][0]["encodings"][0]["processors"]
    assert ("cascadelake" in having, "skylake-avx512" in having) == (True, False)


def test_labels_and_comments_are_skipped_and_a_branch_shows_its_fixup(cpus, api):
    page = encode(
        api, cpus, "AArch64", "\n// start\r\n.LBB0_1: /* a\nb */ nop // 1\r\n1: b .LBB0_1\ncbz x0, 1b"
    )
    assert [(each["line"], each["bytes"]) for each in page["instructions"]] == [
        *((4, "1f 20 03 d5"), (5, "00 00 00 14"), (6, "00 00 00 b4"))
    ]
    branch = page["instructions"][1]
    assert (branch["fixups"][0]["value"], branch["open_bits"], page["errors"]) == (
        ".LBB0_1",
        [*range(25, -1, -1)],
        [],
    )


def test_a_register_taken_for_a_symbol_is_an_error_and_a_crash_costs_one_line(older, cpus, api):
    page = encode(
        api, older, "AMDGPU", "s_nop 0\nv_add_u32 v5, v1, V2\nv_mov_b32 v0, V1\ns_endpgm", cpu="gfx942"
    )
    assert listed(page) == ["00 00 80 bf", "00 00 81 bf"]
    assert [(error["line"], error["message"][:20]) for error in page["errors"]] == [
        *((2, "V2 spells a register"), (3, "V1 spells a register"))
    ]
    assert "rbx spells a register" in encode(api, cpus, "X86", "movq %rax, rbx")["errors"][0]["message"]


def test_features_that_conflict_are_named(cpus, api):
    errors = encode(api, cpus, "RISCV", "nop\nret", features="+f,+zfinx")["errors"]
    assert ["incompatible" in error["message"] for error in errors] == [True, True]


def test_the_command_agrees_with_the_api_and_tells_a_refusal(cpus, api, webref):
    text = "c.li a0, 1\n.word 1\n"
    arguments = (
        "--target",
        "RISCV",
        "--cpu",
        "sifive-u74",
        "--snapshot",
        cpus.name,
        "--index",
        cpus.folder.parent,
    )
    done = webref("encode", "-", "--json", *arguments, input=text)
    page = encode(api, cpus, "RISCV", text, cpu="sifive-u74")
    assert (done.returncode, json.loads(done.stdout)["instructions"]) == (1, page["instructions"])
    assert (listed(page), page["errors"][0]["line"]) == (["05 45"], 2)


@pytest.mark.parametrize(
    ("query", "command", "preview"),
    [
        ("s_waitcnt vmcnt(4) lgkmcnt(0) gfx942", "encode", ["74 00 8c bf"]),
        ("s_mov_b32 s0, 0x12345678 on gfx900", "encode", ["ff 00 80 be 78 56 34 12"]),
        ("illegal instruction 0xBF810000 gfx900", "decode", ["s_endpgm"]),
    ],
)
def test_the_search_box_offers_them(llvm, api, query, command, preview):
    assert [(each["command"], each["preview"]) for each in api(llvm, "search", q=query)["decoders"]] == [
        (command, preview)
    ]


def test_words_of_a_search_are_no_assembly(llvm, api):
    assert api(llvm, "search", q="s_waitcnt latency")["decoders"] == []


@pytest.mark.browser
def test_editing_an_opcodes_example_marks_the_changed_bits(llvm, serve, page):
    page.goto(f"{serve(llvm)}/opcode/AMDGPU/s_nop")
    page.fill(".try-it [name=text]", "s_nop 4")
    page.locator("#tried .text", has_text="s_nop 4").wait_for()
    page.fill(".try-it [name=text]", "s_nop 7")
    page.locator("#tried .text", has_text="s_nop 7").wait_for()
    assert page.locator("#tried ins").all_inner_texts() == ["1", "1"]
    page.get_by_role("button", name="bytes", exact=True).click()
    assert page.evaluate("navigator.clipboard.readText()") == "07 00 80 bf"
