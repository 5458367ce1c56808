"""The checks of compiled code fail on a wrong fact."""

import pytest
from msgspec.structs import replace

from webref.model.intrinsics.compiled import Compiled, CompilerUse
from webref.queries.instructions.target import target_of
from webref.verify.bench import Bench
from webref.verify.checks import compiled

pytestmark = pytest.mark.llvm


def test_each_check_tells_a_sound_fact_from_a_damaged_one(llvm, tmp_path):
    bench, target = Bench(llvm, tmp_path, print), target_of(llvm, "AMDGPU")
    use = llvm.facts.get(CompilerUse, "AMDGPU", "llc")
    fact = llvm.facts.get(Compiled, "AMDGPU", "intrinsic/llvm.amdgcn.mfma.f32.32x32x8f16")
    good = next(each for each in fact.compilations if each.cpu == "gfx942")
    other = replace(good.instructions[0], text="v_perm_b32 v0, v0, v0, v0", mnemonic="v_perm_b32", record="")

    def failed(compilation=good, processors=("gfx9-4-generic",)):
        facts = [replace(fact, compilations=(compilation,), processors=processors)]
        results = (
            compiled.check_opcodes(bench, target, facts),
            compiled.check_patterns(bench, "AMDGPU", facts),
            compiled.check_alone(bench, "AMDGPU", facts),
            compiled.check_inferred_processors(bench, use, facts),
        )
        return [result.check for result in results if result.has_failed]

    assert failed() == []
    assert failed(replace(good, cpu="gfx1100")) == ["compiled opcodes"]
    assert failed(replace(good, instructions=(other,))) == ["compiled patterns", "compiled alone"]
    assert failed(processors=("gfx1101",)) == ["processors of intrinsics"]
