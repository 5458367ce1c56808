"""Each GPU's limits, from the comments that llc prints for kernels which only claim registers or LDS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding, Notice
from webref.model.occupancy import (
    LARGEST_GROUP,
    GpuLimits,
    Limits,
    Rung,
    Sharing,
    after_padding,
    waves_of_groups,
)

_NAMEABLE = 256  # inline assembly names no VGPR or AGPR beyond these
_SGPRS = range(1, 107)  # up to the most that any GPU has
_STEP = 4  # every GPU allocates VGPRs in multiples of this
_WIDER_FILE = re.compile(r"(\d+)-addressable-vgprs")
_CU_MODE = "cumode"
_FIXED_SGPRS = "sgpr-init-bug"  # every kernel gets 96, so llc never reports a full SIMD
_UNEVEN_GROUPS = (704, 768, 832, LARGEST_GROUP)  # these leave slots for waves empty

_REPORT = re.compile(r"^; Kernel info:\n((?:;.*\n)+)", re.MULTILINE)
_FIGURE = re.compile(r"^; (\w+): (\d+)", re.MULTILINE)
_LIMIT = re.compile(r"(scalar registers|local memory)\b.* exceeds limit \((\d+)\)")


@dataclass(frozen=True)
class _Kernel:
    clobbers: tuple[str, ...] = ()
    lds: int = 0
    group: tuple[int, int] = (1, 1)  # a group of one wave needs no barrier, so it limits nothing
    most_waves: int = 0  # makes llc pad the kernel's VGPRs to the fewest that leave so many

    def text(self, name: str) -> str:
        attributes = {
            "flat-work-group-size": "{},{}".format(*self.group),
            "lds-size": self.lds,
            "waves-per-eu": self.most_waves and f"1,{self.most_waves}",
        }
        listed = " ".join(f'"amdgpu-{key}"="{value}"' for key, value in attributes.items() if value)
        clobbers = ",".join(f"~{{{register}}}" for register in self.clobbers)
        body = f'call void asm sideeffect "", "{clobbers}"()\n  ret void'
        return f"define amdgpu_kernel void @{name}() {listed} {{\n  {body}\n}}\n"


# Processors that answer these alike are taken to be alike, which `verify` checks.
_SURVEY = (
    _Kernel((f"v{_NAMEABLE - 1}", f"a{_NAMEABLE - 1}")),
    _Kernel((f"s{_SGPRS[-1] - 1}",)),
    _Kernel(lds=1 << 24),
    _Kernel(),
    _Kernel(("v96",)),
    _Kernel(("s80",)),
    _Kernel(lds=13_000),
    _Kernel(lds=20_000, group=(256, 256)),
    _Kernel(group=(128, 128)),
)


@dataclass(frozen=True)
class _Survey:
    mode: str
    agprs: int
    has_one_file: bool
    sgprs: int
    lds: int
    waves: tuple[int, ...]


def gpu_limits(workshop: Workshop) -> Iterator[Finding]:
    machine, backend = workshop.machine, workshop.backend
    measured: dict[_Survey, Limits | None] = {}
    by_features: dict[object, tuple[Limits, ...]] = {}
    for cpu, processor in machine.processors.items():
        if not processor.family:
            continue
        if (features := tuple(processor.modes.items())) not in by_features:
            usual, modes = backend.setup(cpu), []
            for setup in (usual, *backend.other_modes(usual)):
                if survey := _survey(workshop, setup):
                    if survey not in measured:
                        measured[survey] = _limits(workshop, setup, survey)
                    modes.append(measured[survey])
            by_features[features] = tuple(filter(None, modes)) if all(modes) else ()
        if by_features[features]:
            yield GpuLimits(unit=workshop.unit.name, name=cpu, modes=by_features[features])
    if not any(by_features.values()):
        yield Notice(workshop.unit.name, "GPUs have no occupancy: webref cannot read it from llc's comments.")


def _reports(
    workshop: Workshop, setup: Setup, kernels: Sequence[_Kernel]
) -> tuple[list[dict[str, int]], str]:
    """Each kernel's figures, and llc's errors. It goes on after a kernel that is over a limit."""
    source = "".join(kernel.text(f"k{at}") for at, kernel in enumerate(kernels))
    run = workshop.llc.ask([*setup.llc_arguments, "-O0"], source)
    reports = [
        {key: int(value) for key, value in _FIGURE.findall(each)} for each in _REPORT.findall(run.stdout)
    ]
    is_whole = len(reports) == len(kernels) and all("Occupancy" in each for each in reports)
    return reports if is_whole and "not a recognized processor" not in run.stderr else [], run.stderr


def _survey(workshop: Workshop, setup: Setup) -> _Survey | None:
    reports, errors = _reports(workshop, setup, _SURVEY)
    limits = {what: int(limit) for what, limit in _LIMIT.findall(errors)}
    if not reports or "local memory" not in limits:
        return None
    return _Survey(
        mode="wave32" if "wavefrontsize32" in workshop.features(setup) else "wave64",
        agprs=reports[0].get("NumAgprs", 0),
        has_one_file=reports[0].get("TotalNumVgprs", 0) > _NAMEABLE,
        sgprs=limits.get("scalar registers", _SGPRS[-1]),
        lds=limits["local memory"],
        waves=tuple(each["Occupancy"] for each in reports),
    )


def _limits(workshop: Workshop, setup: Setup, survey: _Survey) -> Limits | None:
    wider = filter(None, map(_WIDER_FILE.fullmatch, workshop.features(setup)))
    vgprs = next((int(found[1]) for found in wider), _NAMEABLE)
    firsts = range(0, _NAMEABLE, _STEP)
    vector = [_Kernel((f"v{first}",)) for first in firsts]
    vector += [_Kernel((f"v{_NAMEABLE - 1}", f"a{first}")) for first in firsts if survey.has_one_file]
    vector += [_Kernel(most_waves=waves) for waves in range(1, 9) if vgprs > _NAMEABLE]
    reports, _ = _reports(workshop, setup, vector)
    by_vgprs = _ladder(reports, "NumVGPRsForWavesPerEU", vgprs + survey.agprs * survey.has_one_file)
    by_sgprs = _sgpr_ladder(workshop, setup, survey)
    # Ladders that start apart have missed a rung, or have measured something other than their registers.
    if not by_vgprs or not by_sgprs or by_vgprs[0].waves != by_sgprs[0].waves:
        return None
    sharing = in_cu_mode = _sharing(workshop, setup, survey)
    if _CU_MODE in workshop.machine.features and len(workshop.machine.processors[setup.cpu].modes) > 1:
        in_cu_mode = _sharing(workshop, replace(setup, switches=(*setup.switches, _CU_MODE)), survey)
    if not sharing or not in_cu_mode:  # one mode's rule would be taken for the other's
        sharing = in_cu_mode = None
    return Limits(
        mode=survey.mode,
        by_vgprs=by_vgprs,
        by_sgprs=by_sgprs if by_sgprs[1:] else (),
        vgprs=vgprs,
        agprs=survey.agprs,
        has_one_file=survey.has_one_file,
        sgprs=survey.sgprs,
        lds=survey.lds,
        sharing=sharing,
        sharing_in_cu_mode=in_cu_mode if in_cu_mode != sharing else None,
    )


def _sgpr_ladder(workshop: Workshop, setup: Setup, survey: _Survey) -> tuple[Rung, ...]:
    kernels = [_Kernel((f"s{count - 1}",)) for count in _SGPRS if count <= survey.sgprs]
    reports, _ = _reports(workshop, setup, kernels)
    key = "NumSGPRsForWavesPerEU"
    return _ladder(reports, key, reports[-1][key]) if reports else ()


def _ladder(reports: Sequence[dict[str, int]], key: str, most: int) -> tuple[Rung, ...]:
    """The kernels hold the first count of each rung, so a rung ends just before the next one's first."""
    firsts: dict[int, int] = {}
    for count, waves in sorted((each[key], each["Occupancy"]) for each in reports):
        firsts.setdefault(waves, count)
    ends = [first - 1 for first in firsts.values()][1:]
    return tuple(map(Rung, firsts, [*ends, most]))


def _sharing(workshop: Workshop, setup: Setup, survey: _Survey) -> Sharing | None:
    """llc prints none of these figures. They are the first that explain all of its answers."""
    if _FIXED_SGPRS in workshop.features(setup):
        setup = replace(setup, options=(*setup.options, f"-mattr=-{_FIXED_SGPRS}"))
    if not (by_sgprs := _sgpr_ladder(workshop, setup, survey)):
        return None
    wave_size, pools = int(survey.mode.removeprefix("wave")), (survey.lds, 2 * survey.lds)
    shares = (pool // groups for pool in pools for groups in (3, 5, 9, 13, 17, 21))
    amounts = sorted({share // unit * unit for share in shares for unit in (1, 256, 512, 1024)})
    kernels = [
        *(_Kernel(lds=lds) for lds in amounts),
        *(_Kernel(lds=lds, group=(256, 256)) for lds in (survey.lds, survey.lds * 2 // 3, survey.lds // 5)),
        *(_Kernel(group=(size, size)) for size in (2 * wave_size, 3 * wave_size, *_UNEVEN_GROUPS)),
        *(_Kernel(group=(1, size)) for size in _UNEVEN_GROUPS),
    ]
    reports, _ = _reports(workshop, setup, kernels)
    answers = [
        (kernel.lds, [-(-size // wave_size) for size in kernel.group], report["Occupancy"])
        for kernel, report in zip(kernels, reports, strict=False)
    ]
    granules = (1, *range(256, 4097, 256))
    for granule, simds, pool, barriers, tries in product(
        granules, (4, 2), pools, (16, 32, 64), (True, False)
    ):
        rule = Sharing(
            simds=simds,
            slots=by_sgprs[0].waves,
            lds=pool,
            lds_granule=granule,
            barriers=barriers,
            tries_smaller_groups=tries,
        )
        if answers and all(
            after_padding(waves_of_groups(rule, lds, *sizes), by_sgprs) == waves
            for lds, sizes, waves in answers
        ):
            return rule
    return None
