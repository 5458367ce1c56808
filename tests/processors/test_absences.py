"""A reason for an absence must tell the processor from every one that has the opcode."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from webref.model.instructions.instruction import OpcodeFact
from webref.model.processors import Condition, Subtarget, all_of, any_of, has
from webref.queries.instructions.absences import Explainer, Holders
from webref.verify.checks.availability import check_reasons

FEATURES = st.sampled_from("abcde")
TERMS = FEATURES.map(has) | FEATURES.map(lambda name: Condition("not", (has(name),)))
FORMS = st.lists(st.lists(TERMS, min_size=1, max_size=2).map(any_of), min_size=1, max_size=3).map(all_of)


@given(st.lists(st.frozensets(FEATURES), min_size=1, max_size=8), st.lists(FORMS, min_size=1, max_size=4))
def test_a_reason_is_never_false(feature_sets, forms):
    held = {f"p{number}": features for number, features in enumerate(feature_sets)}
    having = [name for name in held if any(form.holds(held[name]) for form in forms)]
    holders = Holders({name: Subtarget("", {"": features}) for name, features in held.items()}, {})
    for name in held.keys() - having:
        needs, ruled_out_by = Explainer(holders, forms, having).reason(name)
        assert not needs or (held[name].isdisjoint(needs) and all(held[p] & set(needs) for p in having))
        assert all(feature in held[name] for feature in ruled_out_by)
        assert all(held[other].isdisjoint(ruled_out_by) for other in having)


def test_of_equally_rare_features_the_one_that_all_forms_ask_for_is_named():
    held = {"new": frozenset({"egpr", "movrs"}), "old": frozenset()}
    holders = Holders({name: Subtarget("", {"": features}) for name, features in held.items()}, {})
    forms = [has("movrs"), all_of([has("movrs"), has("egpr")])]
    assert Explainer(holders, forms, ["new"]).reason("old").needs == ("movrs",)


def reason(page, processor):
    (row,) = (row for row in page["missing"] if processor in row["processors"])
    return row["needs"], row["ruled_out_by"]


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("opcode", "processor", "needs", "ruled_out_by"),
    [
        ("v_pk_add_f16", "gfx803", ["vop3p"], []),
        ("v_pk_add_f16", "gfx600", ["vop3p"], []),
        ("v_sqrt_f16", "gfx700", ["16-bit-insts"], []),
        ("s_barrier", "gfx1200", [], ["gfx12-insts"]),
        ("v_dual_add_f32", "gfx900", ["gfx11-insts"], []),
        ("ds_load_b32", "gfx900", [], []),
    ],
)
def test_a_gpu_lacks_an_opcode_for_a_reason_of_all_its_forms(
    llvm, api, opcode, processor, needs, ruled_out_by
):
    assert reason(api(llvm, f"opcode/AMDGPU/{opcode}"), processor) == (needs, ruled_out_by)


@pytest.mark.llvm
def test_every_reason_holds(llvm, cpus):
    for snapshot, unit in ((llvm, "AMDGPU"), (cpus, "X86"), (cpus, "AArch64"), (cpus, "RISCV")):
        result = check_reasons(snapshot, unit)
        assert result.agreed == result.checked > 1000, result.mismatches


@pytest.mark.llvm
def test_the_check_finds_an_absence_that_no_feature_explains(llvm, monkeypatch):
    fact = llvm.facts.get(OpcodeFact, "AMDGPU", "v_pk_add_f16")
    # gfx1031 has just the features of gfx1032, which keeps the instruction.
    damaged = replace(fact, processors=tuple(name for name in fact.processors if name != "gfx1031"))
    stored = llvm.facts.all
    monkeypatch.setattr(
        llvm.facts, "all", lambda kind, unit: [damaged] if kind is OpcodeFact else stored(kind, unit)
    )
    assert check_reasons(llvm, "AMDGPU").has_failed


@pytest.mark.llvm
def test_aarch64_names_real_features_and_each_form_its_own(cpus, api, client_of):
    assert reason(api(cpus, "opcode/AArch64/casal"), "cortex-a53") == (["lse"], [])
    assert "/feature/AArch64/all" not in client_of(cpus).get(f"/{cpus.name}/opcode/AArch64/casal").text
    assert "casal" in api(cpus, "feature/AArch64/lse")["feature"]["opcodes"]
    needs = {row["text"].split()[1]: row["needs"] for row in api(cpus, "opcode/AArch64/pmull")["syntaxes"]}
    assert (needs["$Rd.1q,"]["feature"], needs["$Rd.8h,"]["feature"]) == ("aes", "neon")


@pytest.mark.llvm
def test_an_alias_is_not_counted_as_one_more_opcode(llvm, api):
    _, more = api(llvm, "processor/AMDGPU/gfx90a", compare="gfx942")["comparison"]
    assert (len(more["opcodes"]), len(more["aliases"])) == (47, 18)
    assert more["aliases"]["v_smfmac_f32_16x16x32f16"] == "v_smfmac_f32_16x16x32_f16"
    assert set(more["aliases"].values()) <= set(more["opcodes"])
