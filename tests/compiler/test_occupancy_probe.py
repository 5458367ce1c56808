"""The probe on an llc that reckons as LLVM 23's does, where a trap handler's SGPRs count against a wave."""

import re
from types import SimpleNamespace

import pytest

from webref.compiler.gpus.occupancy import gpu_limits
from webref.compiler.targets.backend import Setup
from webref.model.facts import Notice

GFX7, GFX9 = (512, 8), (800, 16)  # a SIMD's SGPRs, and their granule
TRAP = 16


def rounded(number, granule):
    return -(-number // granule) * granule


def report(kernel, total, granule):
    def number(pattern):
        return int(found[1]) if (found := re.search(pattern, kernel)) else 0

    fitting = 65536 // max(rounded(number(r'lds-size"="(\d+)'), 512), 1)
    fewest, most = (rounded(number(each), 64) // 64 for each in (r'group-size"="(\d+)', r',(\d+)"'))
    sizes = {size: min(fitting, 40 // size, 16 if size > 1 else 40) for size in (fewest, most)}
    room = max(rounded(max(size * groups for size, groups in sizes.items()), 4) // 4, 1)
    padded = min((total // (room + 1) - TRAP) // granule * granule + 1, 102) if room < 10 else 0
    vgprs, sgprs = number(r"\{v(\d+)") + 1, max(number(r"\{s(\d+)") + 1, padded)
    waves = min(room, 256 // rounded(vgprs, 4), total // (rounded(sgprs, granule) + TRAP))
    figures = {"NumVGPRsForWavesPerEU": vgprs, "NumSGPRsForWavesPerEU": sgprs, "Occupancy": waves}
    return "; Kernel info:\n" + "".join(f"; {key}: {value}\n" for key, value in figures.items()) + "\n"


def probe(total, granule):
    def ask(_arguments, source):
        reports = (report(kernel, total, granule) for kernel in source.split("define ")[1:])
        return SimpleNamespace(stdout="".join(reports), stderr="local memory (1) exceeds limit (65536)")

    processor = SimpleNamespace(family="GCN", modes={"wave64": ()})
    workshop = SimpleNamespace(
        unit=SimpleNamespace(name="AMDGPU"),
        machine=SimpleNamespace(processors={"gpu": processor}, features=()),
        backend=SimpleNamespace(setup=lambda cpu: Setup("amdgcn-amd-amdhsa", cpu), other_modes=lambda _: []),
        features=lambda _: frozenset(),
        llc=SimpleNamespace(ask=ask),
    )
    (finding,) = gpu_limits(workshop)
    return finding


def test_the_first_wave_can_be_lost_at_few_sgprs():
    (limits,) = probe(*GFX7).modes
    assert [limits.waves_with_sgprs(count) for count in (1, 32, 33, 41)] == [10, 10, 9, 8]


@pytest.mark.parametrize(("sgprs", "waves"), [(GFX7, 9), (GFX9, 8)])
def test_padded_sgprs_cost_a_wave_where_their_ladder_skips_one(sgprs, waves):
    (limits,) = probe(*sgprs).modes
    assert [limits.waves_with_lds(lds, 256, 256) for lds in (6144, 7168, 8192)] == [10, waves, 8]


def test_nothing_is_stored_where_the_probe_misses_a_rung(monkeypatch):
    monkeypatch.setattr("webref.compiler.gpus.occupancy._SGPRS", range(40, 107))
    assert isinstance(probe(*GFX7), Notice)
