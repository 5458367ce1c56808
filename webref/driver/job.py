"""What is to be compiled, for one processor."""

from dataclasses import dataclass
from pathlib import Path

from webref.tools.libclc import Libclc

LANGUAGES = {"ir": "LLVM IR", "c": "C", "cpp": "C++", "opencl": "OpenCL C", "hip": "HIP", "cuda": "CUDA"}
GPU_LANGUAGES = {"hip": "AMDGPU", "cuda": "NVPTX"}  # each for one target alone
LEVELS = ("0", "1", "2", "3", "s")
SELECTORS = {"dag": "SelectionDAG", "global": "GlobalISel"}


@dataclass(frozen=True, kw_only=True)
class Job:
    source: str
    language: str
    triple: str
    cpu: str
    processor_options: tuple[str, ...]  # how clang is told the processor
    mode: str = ""  # such as wave64, also where it is the processor's own
    features: tuple[str, ...] = ()  # each after its + or -
    is_relocatable: bool = False  # its triple allows no other code
    level: str = "2"
    fast_math: bool = False
    selector: str = ""  # empty for the target's own choice
    library: Libclc | None = None
    include_folders: tuple[Path, ...] = ()
    shows_ir: bool = False  # for IR, which is otherwise not printed again
    traces_lines: bool = False  # likewise, as that takes a second run
