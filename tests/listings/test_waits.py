"""Which accesses a wait is for, and which wait states an `s_nop` serves."""

import re

import pytest

from webref.listings.amdgpu.counters import Generation, events_of
from webref.model.instructions.instruction import OpcodeFact

pytestmark = pytest.mark.llvm

LOAD, STORE = "global_load_dword v0, v[2:3], off", "global_store_dword v[2:3], v1, off"
READ, SCALAR, FLAT = "ds_read_b32 v4, v5", "s_load_dword s0, s[2:3], 0x0", "flat_load_dword v6, v[2:3]"
ATOMIC = "global_atomic_add v0, v[2:3], v1, off"


@pytest.mark.parametrize(
    ("cpu", "code", "waits", "words"),
    [
        ("gfx900", [LOAD, LOAD, LOAD, "s_waitcnt vmcnt(1)", "s_waitcnt vmcnt(0)"], {4: (1, 2), 5: (3,)}, ""),
        ("gfx900", [LOAD, STORE, "s_waitcnt vmcnt(1)"], {3: (1,)}, "Up to 1 more"),
        ("gfx1030", [LOAD, STORE, "s_waitcnt vmcnt(1)"], {}, "does not tell"),
        (
            "gfx1030",
            [ATOMIC, f"{ATOMIC} glc", "s_waitcnt vmcnt(0)", "s_waitcnt_vscnt null, 0x0"],
            {3: (2,), 4: (1,)},
            "",
        ),
        ("gfx900", [SCALAR, SCALAR, "s_waitcnt lgkmcnt(1)"], {}, "out of order"),
        ("gfx900", [READ, SCALAR, "s_waitcnt lgkmcnt(1)"], {}, "out of order"),
        ("gfx900", [READ, SCALAR, READ, "s_waitcnt lgkmcnt(1)"], {4: (1,)}, "out of order"),
        ("gfx900", [FLAT, FLAT, "s_waitcnt vmcnt(1)"], {}, "out of order"),
        ("gfx803", [FLAT, FLAT, "s_waitcnt vmcnt(1)"], {3: (1,)}, "reaches LDS"),
        ("gfx1030", [FLAT, FLAT, "s_waitcnt vmcnt(1) lgkmcnt(1)"], {3: (1,)}, ""),
        ("gfx900", [LOAD, ".LBB0_1:", "s_waitcnt vmcnt(0)"], {}, "does not tell"),
        ("gfx900", [LOAD, ".Ltmp1:", "s_waitcnt vmcnt(0)"], {3: (1,)}, ""),
        ("gfx900", [LOAD, "s_swappc_b64 s[30:31], s[4:5]", "s_waitcnt vmcnt(0)"], {}, "does not tell"),
        ("gfx900", [LOAD, ".if 0", LOAD, ".endif", "s_waitcnt vmcnt(1)"], {}, "does not tell"),
        ("gfx900", [".set N, 1", LOAD, LOAD, "s_waitcnt vmcnt(N)", ".set N, 0"], {}, "its count"),
        ("gfx900", [".macro LD", LOAD, ".endm", LOAD, "LD", "s_waitcnt vmcnt(1)"], {}, "does not tell"),
        ("gfx900", [LOAD, READ, "s_waitcnt 0xc07f"], {3: (2,)}, ""),
        ("gfx900", [LOAD.upper(), READ, "S_WAITCNT VMCNT(0) & LGKMCNT(0)"], {3: (1, 2)}, ""),
        ("gfx1100", [LOAD, READ, "s_waitcnt 0x3f7"], {3: (1,)}, ""),
        (
            "gfx900",
            [".set N, 1", LOAD, LOAD, "s_waitcnt vmcnt(N)", "s_waitcnt vmcnt(M)"],
            {4: (2,)},
            "its count",
        ),
        ("gfx1200", [LOAD, LOAD, READ, "s_wait_loadcnt_dscnt 0x100"], {4: (1, 3)}, ""),
        ("gfx1200", [SCALAR, READ, STORE, "s_wait_kmcnt 0x0", "s_wait_storecnt 0x0"], {4: (1,), 5: (3,)}, ""),
        ("gfx1200", ["image_sample v0, v0, s[0:7], s[8:11]", LOAD, "s_wait_samplecnt 0x0"], {3: (1,)}, ""),
        ("gfx1250", [LOAD, "s_wait_xcnt 0x0"], {}, "line 1 may be overwritten"),
        (
            "gfx1250",
            ["global_load_async_to_lds_b32 v1, v[2:3], off", "s_wait_loadcnt 0x0", "s_wait_asynccnt 0x0"],
            {3: (1,)},
            "",
        ),
        (
            "gfx600",
            ["buffer_store_dword v0, off, s[0:3], 0", "s_waitcnt expcnt(0)"],
            {},
            "may be overwritten",
        ),
        ("", [LOAD, LOAD, "s_waitcnt vmcnt(1)"], {3: (1,)}, ""),
        ("", [LOAD, STORE, "s_waitcnt vmcnt(0)"], {}, "depends on the processor"),
    ],
)
def test_a_wait_is_paired_with_what_its_count_finishes(explained, cpu, code, waits, words):
    (function,) = explained("\n".join(code), cpu=cpu).functions
    assert {line.line: line.waits_for for line in function.lines if line.waits_for} == waits
    assert words in function.lines[-1].note


def test_what_is_counted_has_the_counters_flag_in_its_record(llvm):
    opcodes = [each for each in llvm.facts.all(OpcodeFact, "AMDGPU") if not each.name.startswith("v_")]
    opcodes = [each for each in opcodes if {"gfx942", "gfx1250"} & set(each.processors)]
    records = llvm.records.several("AMDGPU", [each.leading[0] for each in opcodes])
    flags = {"vmcnt": "VM_CNT", "lgkmcnt": "LGKM_CNT", "asynccnt": "ASYNC_CNT", "tensorcnt": "TENSOR_CNT"}
    wrong = []
    for opcode in opcodes:
        record = records[opcode.leading[0]]
        if record.flag("SALU") and not record.flag("SMRD"):  # messages have no flag
            continue
        counted = {flags.get(event.counter) for event in events_of(opcode.name, Generation(9))} - {None}
        flagged = {flag for flag in flags.values() if record.flag(flag)}
        if re.match("(global|scratch)_load_lds", opcode.name):  # LLVM 23 has corrected this
            flagged.discard("LGKM_CNT")
        is_left_out = not counted and re.fullmatch("buffer_inv|tensor_(save|stop)", opcode.name)
        wrong += [(opcode.name, counted, flagged)] * (counted != flagged and not is_left_out)
    assert len(opcodes) > 1000
    assert wrong == []


def test_a_nop_names_the_wait_states_that_llc_put_it_there_for(explained):
    """llc keeps 7 on gfx942 before the VALU reads this result, and 11 on gfx90a."""
    code = """v_mfma_f32_16x16x16f16 v[0:3], v[4:5], v[6:7], v[0:3]
        s_cbranch_scc0 .LBB0_2
        s_endpgm
    .LBB0_2:
        s_nop 5
        v_add_f32_e32 v8, v9, v2
        s_nop 1
        v_add_f32_e32 v8, v9, v9"""
    notes = {cpu: explained(code, cpu=cpu).functions[0].lines for cpu in ("gfx942", "gfx90a")}
    assert notes["gfx942"][3].note == (
        "6 wait states. After line 1, LLVM keeps 7 before a VALU instruction reads its result (line 6); "
        "other instructions give 1."
    )
    assert "LLVM keeps 11" in notes["gfx90a"][3].note
    assert notes["gfx942"][5].note == "2 wait states."
