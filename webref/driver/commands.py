"""The arguments of clang and llc. A reader's choices reach them only as values that have been checked."""

from pathlib import Path

from webref.driver.job import GPU_LANGUAGES, Job

HEADERS = Path(__file__).resolve().with_name("include")

_DIALECTS = {
    "c": ("-xc",),
    "cpp": ("-xc++", "-std=gnu++20"),
    "opencl": ("-xcl", "-cl-std=CL2.0"),
    "hip": ("-xhip", "-std=gnu++20", "--cuda-device-only", "-nogpuinc", "-nogpulib"),
    "cuda": (
        "-xcuda",
        "-std=gnu++20",
        "--cuda-device-only",
        "-nogpuinc",
        "-nogpulib",
        "-Wno-unknown-cuda-version",
    ),
}
_SELECTING = {"": (), "dag": ("-global-isel=0", "-fast-isel=0"), "global": ("-global-isel=1",)}
_TO_IR = (
    "-emit-llvm",
    *("-Xclang", "-emit-llvm-uselists"),  # the order of a value's uses sways the back end
    "-fno-discard-value-names",
    "-fdebug-compilation-dir=.",
    "-fno-caret-diagnostics",
    "-fno-crash-diagnostics",
    "-fintegrated-cc1",
)


def clang_arguments(job: Job) -> list[str]:
    """With these, clang alone makes the same code of the source."""
    selecting = (word for option in _SELECTING[job.selector] for word in ("-mllvm", option))
    return [*_front_end(job), *selecting, "-S", "-o", "-", "-"]


def without_folders(arguments: list[str], job: Job) -> list[str]:
    """For a reader on another machine, who has no use for this one's paths."""
    names = {str(HEADERS): "webref/driver/include"}
    names |= {str(job.library.path): job.library.path.name} if job.library else {}
    return [names.get(word, word) for word in arguments]


def arguments_for_ir(job: Job) -> list[str]:
    return [*_front_end(job), *_TO_IR, "-S", "-o", "-", "-"]


def llc_arguments(job: Job) -> list[str]:
    """After clang, they are what it would have told its own back end, and the module has the triple."""
    is_ir = job.language == "ir"
    return [
        *[f"-mtriple={job.triple}"] * is_ir,
        *[f"-mcpu={job.cpu}"] * bool(job.cpu),
        *[f"-mattr={','.join(job.features)}"] * bool(job.features),
        *[f"-O{job.level}"] * (job.level not in "2s"),
        *_SELECTING[job.selector],
        *["--amdhsa-code-object-version=6"] * (is_ir and job.cpu.endswith("-generic")),
        *["-relocation-model=pic"] * (not is_ir and job.is_relocatable),
        *["-fp-contract=fast"] * job.fast_math,
    ]


def _front_end(job: Job) -> list[str]:
    is_hip = job.language == "hip"
    target = [f"--target={job.triple}", *job.processor_options]
    if job.language in GPU_LANGUAGES:
        target = [f"--offload-arch={job.cpu}"]
    fast_math = "-cl-fast-relaxed-math" if job.language == "opencl" else "-ffast-math"
    return [
        *target,
        *(word for feature in job.features for word in _feature(feature)),
        *_DIALECTS[job.language],
        f"-O{job.level}",
        *[fast_math] * job.fast_math,
        *["-fomit-frame-pointer"] * (job.level != "0"),
        *["-fno-pic"] * (not job.is_relocatable),
        "-gline-directives-only",
        "-nostdlibinc",
        *["-idirafter", str(HEADERS)] * (is_hip or "include" in job.source),
        *["-include", "hip/hip_runtime.h", f"-D__WEBREF_WAVE_SIZE={job.mode.removeprefix('wave') or 64}"]
        * is_hip,
        *(f"-I{folder}" for folder in job.include_folders),
        *(job.library.options if job.library else ()),
    ]


def _feature(feature: str) -> tuple[str, ...]:
    """The driver must know the wave size, as it defines macros by it."""
    if feature == "+wavefrontsize64":
        return ("-mwavefrontsize64",)
    return "-Xclang", "-target-feature", "-Xclang", feature
