"""Code to start from. Its files are in samples/."""

from pathlib import Path

from msgspec import Struct

from webref.model.errors import BadInputError
from webref.queries.compiling.request import Choices, CompileRequest

_FOLDER = Path(__file__).with_name("samples")


class Sample(Struct, frozen=True):
    file: str
    title: str
    target: str = ""  # empty for portable code
    cpus: tuple[str, ...] = ()


_SAMPLES = (
    Sample("matmul.hip", "a tiled matrix multiply with MFMA", "AMDGPU", ("gfx90a", "gfx942")),
    Sample("reduce.hip", "a reduction in HIP", "AMDGPU"),
    Sample("sigmoid.cl", "an OpenCL kernel", "AMDGPU"),
    Sample("dot.c", "a dot product with AVX2", "X86", ("haswell", "znver4")),
    Sample("saxpy.c", "a loop in C"),
    Sample("average.ll", "a function in IR"),
)


def samples_for(choices: Choices) -> list[Sample]:
    return [each for each in _SAMPLES if each.target in ("", choices.platform.known.name)]


def sample_request(choices: Choices, file: str) -> CompileRequest:
    samples = {each.file: each for each in samples_for(choices)}
    if file not in samples:
        raise BadInputError(f"there is no example {file[:60]!r}; choose from {', '.join(samples)}")
    cpus = tuple(name for name in samples[file].cpus if name in choices.processors)
    return CompileRequest((_FOLDER / file).read_text(encoding="utf-8"), cpus=cpus)
