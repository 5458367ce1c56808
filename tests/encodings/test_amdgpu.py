import subprocess

import pytest
from msgspec.structs import replace

from webref.model.encodings.formats import ByteSamples, DecodingTable, OpcodeExamples
from webref.queries.encodings.requests import machine_of
from webref.queries.instructions.examples import opcode_examples
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot
from webref.verify import own_bytes
from webref.verify.bench import Bench
from webref.verify.checks import decoding

pytestmark = pytest.mark.llvm


def decode(api, llvm, pasted, **query):
    return api(llvm, "decode/AMDGPU", bytes=pasted, **query)["instructions"]


@pytest.mark.parametrize(
    ("cpu", "source"),
    [
        ("gfx942", "v_mfma_f32_16x16x16_f16 v[10:13], a[2:3], v[4:5], v[6:9]"),
        ("gfx900", "s_waitcnt vmcnt(37) lgkmcnt(2); v_mov_b32 v7, 0x13572468; s_nop 2"),
        ("gfx900", "v_fma_f64 v[2:3], -|s[4:5]|, 0.5, -3"),
        ("gfx1030", "image_sample v[4:6], [v9, v3], s[8:15], s[20:23] dmask:0xb dim:2D; s_nop 2"),
        ("gfx1030", "v_cmp_lt_f32 vcc_lo, s3, v9"),
        ("gfx1100", "s_waitcnt vmcnt(3) expcnt(1); s_mov_b32 m0, null"),
        ("gfx1100", "v_add_f32 v9, v3, v4 dpp8:[1,0,3,2,5,4,7,6]"),
        ("gfx1200", "global_load_b64 v[6:7], v3, s[10:11] offset:-24 th:TH_LOAD_NT scope:SCOPE_DEV"),
        (
            "gfx950",
            "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[4:7], v[12:17], a[20:23], v24, v25 cbsz:4 blgp:2",
        ),
        ("gfx1250", "v_dual_cndmask_b32 v5, v1, v2, s4 :: v_dual_sub_f32 v7, v2, v3"),
        ("gfx1250", "global_load_b32 v1, v2, s[2:3] scale_offset nv; s_mov_b64 s[0:1], lit64(0x7b)"),
    ],
)
def test_text_is_that_of_llvm_mc(llvm, api, tool, cpu, source):
    command = [tool("llvm-mc"), "--triple=amdgcn", f"--mcpu={cpu}", "--show-encoding"]
    output = subprocess.check_output(command, input=source.replace("; ", "\n"), text=True)
    lines = [line for line in output.split("\n") if "encoding:" in line]
    expected = [" ".join(line.partition(";")[0].split()) for line in lines]
    assert [found["text"] for found in decode(api, llvm, "\n".join(lines), cpu=cpu)] == expected


def test_without_a_processor_each_reading_is_listed(llvm, api):
    (found,) = decode(api, llvm, "D3CD000A 0C1A0902")
    readings = {reading["record"]: reading["processors"] for reading in found["readings"]}
    assert readings["V_MFMA_F32_16X16X16F16_vi"] == ["gfx908"]
    assert readings["V_MFMA_F32_16X16X16F16_gfx940_vcd"] == ["gfx942", "gfx950", "gfx9-4-generic"]


def test_a_record_of_gfx9_is_on_no_later_generation(llvm, api):
    (found, *_) = decode(api, llvm, "D3A34000 1C0E0501", cpu="gfx1100")
    assert (found["record"], found["assembly"]) == (None, None)
    assert decode(api, llvm, "D3A34000 1C0E0501", cpu="gfx906")[0]["record"] == "V_DOT2_F32_F16_vi"


def test_verify_finds_a_record_on_a_processor_that_cannot_read_it(llvm, tmp_path, monkeypatch):
    machine, target = machine_of(llvm, "AMDGPU"), target_of(llvm, "AMDGPU")
    monkeypatch.setattr(own_bytes, "_alike", lambda *_: [["gfx1100"]])

    def mismatches():
        (result,) = own_bytes.check(Bench(llvm, tmp_path, print), machine, None)
        return [each.partition(",")[0] for each in result.mismatches]

    assert mismatches() == []
    misplaced = replace(target.forms["V_DOT2_F32_F16_vi"], gate=target.forms["V_DOT2_F32_F16_gfx11"].gate)
    monkeypatch.setitem(target.forms, "V_DOT2_F32_F16_vi", misplaced)
    assert mismatches() == ["V_DOT2_F32_F16_vi on gfx1100"]


def test_a_missing_literal_is_said_to_be_missing(llvm, api):
    (found,) = decode(api, llvm, "7E0E02FF", cpu="gfx900")
    assert (found["size"], found["raw_operands"]) == (4, ["src0"])
    assert "bytes end" in found["warning"]


def test_examples_decode_to_their_opcode(llvm, api):
    assert len(llvm.facts.all(OpcodeExamples, "AMDGPU")) >= 1400
    examples = opcode_examples(llvm, "AMDGPU", "v_fmac_f32")
    decoded = [decode(api, llvm, e.bytes, cpu=e.cpu, mode=e.mode)[0]["mnemonic"] for e in examples]
    assert decoded == ["v_fmac_f32"] * 6


def failed_checks(llvm, scratch, damage):
    """Runs the check on one processor's samples, with `damage` done to each row of the stored table."""
    samples, table = (llvm.facts.get(kind, "AMDGPU", "") for kind in (ByteSamples, DecodingTable))
    samples.groups = [max(samples.groups, key=lambda group: len(group[1]))]
    table.rows = list(map(damage, table.rows))
    snapshot = Snapshot(llvm.folder)
    snapshot.facts.all = lambda *key: [samples] if key == (ByteSamples,) else llvm.facts.all(*key)
    snapshot.facts.get = lambda kind, *key: table if kind is DecodingTable else llvm.facts.get(kind, *key)
    return {result.check for result in decoding.run(Bench(snapshot, scratch, print)) if result.has_failed}


def test_verify_fails_only_on_a_damaged_table(llvm, tmp_path):
    assert failed_checks(llvm, tmp_path, lambda row: row) == set()
    flipped = failed_checks(llvm, tmp_path, lambda row: replace(row, bits=f"{int(row.bits, 16) ^ 1 << 18:x}"))
    assert flipped >= {"decoded candidates", "decoded mnemonic"}
