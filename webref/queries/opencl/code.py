"""What an OpenCL builtin compiles to, and with whose library."""

from msgspec.structs import replace

from webref.model.intrinsics.compiled import Compilation
from webref.model.intrinsics.opencl import LibraryUse, OpenclCode
from webref.queries.compiled.code import CompilesTo, PageCode
from webref.queries.compiled.lacking import why_lacking
from webref.queries.compiled.samples import sample_code
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot


def opencl_code(snapshot: Snapshot, name: str) -> tuple[PageCode, str]:
    """With a sentence about the library."""
    gpus = [unit.name for unit in snapshot.manifest.units if unit.known_target.is_gpu]
    facts = filter(None, (snapshot.facts.get(OpenclCode, unit, name) for unit in gpus))
    compilations = [each for fact in facts for each in _in_order(snapshot, fact)]
    code = sample_code(snapshot, compilations, "clang")
    used = (snapshot.facts.get(LibraryUse, unit, "libclc") for unit in gpus)
    library = next((f"libclc {use.version}" for use in used if use), "")
    if code.compiled:
        return code, (
            f"This is the code of LLVM's own library, {library}. A vendor's OpenCL, such as ROCm's, "
            "has a library of its own, whose code can differ."
        )
    if library:
        why = f"LLVM's {library} lacks it for the indexed GPUs, or clang refuses it there."
    elif gpus:
        why = why_lacking(snapshot, LibraryUse, gpus[0], "clang", "code of OpenCL's builtins")
    else:
        why = "No GPU is indexed. `webref index --target AMDGPU` adds the code of OpenCL's builtins."
    return replace(code, compiles_to=CompilesTo(absent=why)), ""


def _in_order(snapshot: Snapshot, fact: OpenclCode) -> list[Compilation]:
    """The overloads as they are stored, and each one's processors from the oldest."""
    instances = list(dict.fromkeys(each.instance for each in fact.compilations))
    processors = list(target_of(snapshot, fact.unit).processors)
    return sorted(
        fact.compilations, key=lambda each: (instances.index(each.instance), processors.index(each.cpu))
    )
