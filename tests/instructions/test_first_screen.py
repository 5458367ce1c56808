"""What an instruction's page leads with, in LLVM 22. Expected values are read from the source."""

import re

import pytest

pytestmark = pytest.mark.llvm


def line_at(snapshot, place):
    return snapshot.files.lines(snapshot.files.get(place["path"]), place["line"], place["line"])[0]


def forms(page):
    return [row["text"] for row in page["written"]]


def test_syntax_is_what_a_person_writes(llvm, cpus, api):
    assert forms(api(llvm, "opcode/AMDGPU/v_fmac_f32"))[:2] == [
        "v_fmac_f32_e32 vdst:f32, src0:f32, src1:f32",
        "v_fmac_f32_e64 vdst:f32, src0:f32, src1:f32 [clamp] [mul:2|mul:4|div:2]",
    ]
    assert forms(api(llvm, "opcode/AMDGPU/ds_read_b64")) == [
        "ds_read_b64 vdst:vgpr[2], addr:vgpr [offset:N] [gds]"
    ]
    assert "[offset:N]" in forms(api(llvm, "opcode/AMDGPU/global_load_dword"))[0]
    assert forms(api(cpus, "opcode/X86/vaddps"))[0] == "vaddps dst:xmm, src1:xmm, src2:xmm"
    assert forms(api(cpus, "opcode/RISCV/vadd.vv")) == ["vadd.vv vd:VR, vs2:VR, vs1:VR[, v0.t]"]


@pytest.mark.parametrize(
    ("opcode", "form"),
    [
        ("RISCV/amoadd.w", "amoadd.w rd:GPR, rs2:GPR, (rs1)"),
        ("RISCV/fcvtmod.w.d", "fcvtmod.w.d rd:GPR, rs1:FPR64, frm:rtzarg"),
        ("AArch64/ins", "ins Rd.b[idx], Rn:GPR32"),
        ("AArch64/sdot", "sdot Rd.4s, Rn.16b, Rm.4b[idx]"),  # not in Apple's dialect
        ("AArch64/bic", "bic Zdn.b, Pg/m, Zdn.b, Zm.b"),
        ("AArch64/ld2", "ld2 {Vt.8b, Vt2.8b}, [Rn:GPR64sp]"),
        ("AArch64/movk", "movk Rd:GPR32, imm:movimm32_imm, shift:movimm32_shift"),
    ],
)
def test_syntax_has_what_an_operands_printer_adds(cpus, api, opcode, form):
    assert form in forms(api(cpus, f"opcode/{opcode}"))


def test_a_diagram_is_headed_as_a_person_writes(cpus, api):
    (layout,) = api(cpus, "opcode/RISCV/amoadd.w")["encodings"]["layouts"]
    heading = "".join(part["text"] for part in layout["encoding"]["diagram"]["syntax"])
    assert heading == "amoadd.w $rd, $rs2, ($rs1)"


def test_implicit_registers_stand_under_the_record_that_has_them(cpus, client_of):
    html = client_of(cpus).get(f"/{cpus.name}/opcode/X86/imul").text  # only its 8-bit form uses AL
    assert html.index('id="operands"') < html.index("Implicit uses")


def test_only_the_records_page_has_the_raw_string(llvm, client_of):
    client = client_of(llvm)
    assert "$cbsz" in client.get(f"/{llvm.name}/record/AMDGPU/V_MFMA_F32_32X32X8F16_vi").text
    opcode = client.get(f"/{llvm.name}/opcode/AMDGPU/v_mfma_f32_32x32x8f16").text
    assert "$cbsz" not in opcode.partition('id="patterns"')[0]


def test_an_mfma_shows_its_vgpr_form(llvm, api):
    page = api(llvm, "opcode/AMDGPU/v_mfma_f32_32x32x8_f16")
    assert sorted(text.split()[1] for text in forms(page)) == ["vdst:agpr<v16f32>,", "vdst:vgpr<v16f32>,"]
    result = page["signature"]["operands"][0]
    assert result["register_class"] == "AReg_512_AlignTarget"
    assert [other["register_class"] for other in result["other_classes"]] == ["VReg_512_AlignTarget"]


def test_generations_with_one_syntax_share_a_row(llvm, client_of):
    html = client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/s_waitcnt").text
    table, _, notes = html.partition('id="operand-syntax"')[2].partition('class="operand-note')
    # The docs call the operand `simm16` on GFX12, and `waitcnt` on all eight others.
    assert re.findall(r"popovertarget[^>]*>(\w+)<", table) == ["simm16", "waitcnt"]
    assert "on GFX11" in notes and "GFX7" in notes  # each generation's bits are still told


@pytest.mark.parametrize(
    ("record", "syntax", "operands"),
    [
        ("AMDGPU/DS_READ_B32_vi", '" $vdst, $addr$offset$gds"', "(outs"),
        ("AMDGPU/S_WAITCNT_vi", '"$simm16"', "SWaitCnt:$simm16"),
        ("X86/POPCNT32rr", '"popcnt"', "(outs"),
        ("RISCV/ADDI", '"addi"', "(outs GPR:$rd)"),
        ("AArch64/CASALW", '"cas" # order', "(outs RC:$out)"),
    ],
)
def test_a_link_leads_to_the_line_that_gives_the_value(llvm, cpus, api, record, syntax, operands):
    snapshot = llvm if record.startswith("AMDGPU") else cpus
    details = api(snapshot, f"record/{record}")["instruction"]
    assert syntax in line_at(snapshot, details["syntax"]["place"])
    assert any(operands in line_at(snapshot, place) for place in details["signature"]["places"])


def test_an_opcode_byte_leads_to_its_defm(cpus, api):
    facts = api(cpus, "record/X86/VADDPSrr")["instruction"]["encoding"]["byte_facts"]
    (place,) = (fact["place"] for fact in facts if fact["title"] == "Opcode byte")
    assert "0x58" in line_at(cpus, place)


def test_bits_are_numbers_and_target_flags_have_names(llvm, cpus, api, webref):
    fields = api(cpus, "record/X86/VADDPSrr")["fields"]
    assert (fields["Opcode"]["value"], fields["Opcode"]["number"]) == (
        "{ 0, 1, 0, 1, 1, 0, 0, 0 }",
        "88 (0x58)",
    )
    assert {"Opcode = 88", "hasVEX_4V"} <= {name for name, _ in fields["TSFlags"]["parts"]}
    shown = webref(
        "show", "S_ADD_I32", "--kind", "record", "--snapshot", llvm.name, "--index", llvm.folder.parent
    )
    assert "0x80000000009: SALU, SOP2, maybeAtomic" in shown.stdout


def test_throughput_is_stated_and_a_misleading_latency_is_not(llvm, cpus, api, client_of):
    models = api(cpus, "record/X86/VADDPSrr")["instruction"]["latencies"]["models"]
    (skylake,) = (model["rows"][0]["cases"][0] for model in models if "skylake" in model["processors"])
    assert (skylake["cycles"], skylake["throughput"]) == (4, 0.5)
    waiting = client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/s_waitcnt").text
    assert 'href="#latency">1' not in waiting and "do not say how long it takes" in waiting
    assert "100 cycles" not in client_of(cpus).get(f"/{cpus.name}/opcode/X86/rdmsr").text


def test_usual_attributes_are_folded(llvm, client_of):
    html = client_of(llvm).get(f"/{llvm.name}/intrinsic/llvm.amdgcn.readlane").text
    shown, _, folded = html.partition("<dt>Attributes</dt>")[2].partition("</dd>")[0].partition("<details")
    assert "convergent" in shown and "nocallback" not in shown
    assert "never calls back" in folded
